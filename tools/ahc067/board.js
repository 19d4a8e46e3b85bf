// The drawing of a replay. On the board a cell is one unit wide, with its centre at (column, row).

const PALETTE = REPORT.palette;
const LEAST_TEXT = 10; // CSS pixels, for the number on a door or a switch.
const TRAIL = 40; // The most steps that the hero's trail covers.

const bitColour = (bit) => PALETTE.bits[bit % PALETTE.bits.length];

/** The colour of a cell that is walked `share` (0..1) as often as the busiest. */
function heatColour(share) {
  const channel = (at) => {
    const [low, high] = PALETTE.heat.map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(low + (high - low) * share);
  };
  return `rgb(${[1, 3, 5].map(channel).join()})`;
}

/** Give a canvas as many pixels as it covers on the screen, and return its context. */
function sharpen(canvas) {
  canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  return canvas.getContext("2d");
}

class Board {
  /** Draws the floor once; `draw` adds what changes. */
  constructor(canvas, plan, route, withCounts) {
    Object.assign(this, { canvas, plan, route, size: plan.rows.length, pen: sharpen(canvas) });
    this.scale = canvas.width / this.size;
    this.leastText = (LEAST_TEXT * this.size) / Math.max(canvas.clientWidth, 1); // In cells.
    this.drawFloor(withCounts);
    this.floor = make("canvas", { width: canvas.width, height: canvas.height });
    this.floor.getContext("2d").drawImage(canvas, 0, 0);
  }

  /** Show the state at a time, which may lie between two actions. */
  draw(time) {
    const done = Math.floor(time);
    this.pen.drawImage(this.floor, 0, 0);
    const [from, to] = [done, Math.min(done + 1, this.route.length)].map((at) => this.centre(this.route.cell(at)));
    const hero = from.map((start, axis) => start + (to[axis] - start) * (time - done));
    this.drawTrail(done, hero);
    for (const door of this.plan.doors) this.drawDoor(door, this.route.mask(done));
    for (const [row, column, kind] of this.plan.switches) {
      this.disc(column, row, 0.29, bitColour(kind), "#fff", 0.04);
      this.label(column, row, kind, Math.max(0.38, this.leastText), "#fff");
    }
    this.disc(...hero, 0.35, "#facc15", "#111827", 0.08);
    for (const side of [-0.11, 0.11]) this.disc(hero[0] + side, hero[1] - 0.05, 0.03, "#111827", "#111827", 0.05);
  }

  drawFloor(withCounts) {
    const { pen, size, route: { visits } } = this;
    const busiest = Math.max(2, most(visits));
    pen.fillStyle = PALETTE.wall;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    visits.forEach((times, cell) => {
      const [x, y] = this.centre(cell);
      if (this.plan.rows[y][x] === "#") return;
      const [left, top, right, bottom] = [x, y, x + 1, y + 1].map((edge) => Math.round(edge * this.scale));
      pen.fillStyle = times ? heatColour((times - 1) / (busiest - 1)) : PALETTE.unwalked;
      pen.fillRect(left, top, right - left, bottom - top);
      const isThrone = cell === size * size - 1; // It is entered once, so it needs no count.
      if (withCounts && times && !isThrone) this.label(x, y, times, 0.3, "#57534e", "normal");
    });
    this.label(size - 1, size - 1, "♛", Math.max(0.7, this.leastText), PALETTE.wall);
  }

  /** The trail starts at the last press, so it never crosses a door that is now shut. */
  drawTrail(done, hero) {
    let head = hero;
    for (let age = 0; age < TRAIL && age <= done; age++) {
      if (this.route.mask(done - age) !== this.route.mask(done)) break;
      const tail = this.centre(this.route.cell(done - age));
      this.line(head, tail, 0.22 - age / TRAIL / 8, `rgba(17, 24, 39, ${0.55 * (1 - age / TRAIL)})`, "butt");
      head = tail;
    }
  }

  /** A shut door is a bar across its edge. An open one leaves only its two posts. */
  drawDoor([direction, row, column, type], mask) {
    const [x, y] = [column + direction / 2, row + (1 - direction) / 2];
    const along = (offset) => (direction ? [x, y + offset] : [x + offset, y]);
    const colour = bitColour(type >> 1);
    if (isOpen(type, mask)) {
      for (const end of [-0.39, 0.39]) this.disc(...along(end), 0.09, "#fff", colour, 0.07);
    } else {
      this.line(along(-0.35), along(0.35), 0.3, colour, "round");
      const height = Math.max(0.29, this.leastText);
      if (height > 0.3) this.disc(x, y, height * 0.54, colour, colour, 0.01); // Too tall for the bar.
      this.label(x, y, type >> 1, height, "#fff");
    }
  }

  /** What lies under the pointer, in words. */
  describe({ offsetX, offsetY }) {
    const [x, y] = [offsetX, offsetY].map((at) => (at / this.canvas.clientWidth) * this.size - 0.5);
    const [column, row] = [Math.round(x), Math.round(y)];
    const door = this.plan.doors.find(([d, i, j]) =>
      Math.abs(j + d / 2 - x) < (d ? 0.2 : 0.45) && Math.abs(i + (1 - d) / 2 - y) < (d ? 0.45 : 0.2));
    if (door) return `door ${door.join(" ")}\nopen while bit ${door[3] >> 1} is ${door[3] & 1}`;
    if (this.plan.rows[row]?.[column] !== ".") return null;
    const kind = this.plan.switches.find(([i, j]) => i === row && j === column)?.[2];
    const walked = `times walked: ${show(this.route.visits[row * this.size + column])}`;
    return `(${row}, ${column})${kind === undefined ? "" : `, switch ${kind}`}\n${walked}`;
  }

  centre(cell) {
    return [cell % this.size, Math.floor(cell / this.size)];
  }

  pixels(x, y) {
    return [(x + 0.5) * this.scale, (y + 0.5) * this.scale];
  }

  line(from, to, width, strokeStyle, lineCap) {
    const pen = Object.assign(this.pen, { strokeStyle, lineCap, lineWidth: width * this.scale });
    pen.beginPath();
    pen.moveTo(...this.pixels(...from));
    pen.lineTo(...this.pixels(...to));
    pen.stroke();
  }

  disc(x, y, radius, fillStyle, strokeStyle, rim) {
    const pen = Object.assign(this.pen, { fillStyle, strokeStyle, lineWidth: rim * this.scale });
    pen.beginPath();
    pen.arc(...this.pixels(x, y), radius * this.scale, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  label(x, y, text, height, fillStyle, weight = "bold") {
    const font = `${weight} ${height * this.scale}px system-ui, sans-serif`;
    const pen = Object.assign(this.pen, { fillStyle, font, textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, ...this.pixels(x, y + 0.02));
  }
}

/** A lane for each bit, bit 0 on top, shaded by the share of the time that the bit is 1. */
function drawTimeline(canvas, route) {
  const pen = sharpen(canvas);
  const lane = canvas.height / route.kinds;
  const perPixel = (route.length + 1) / canvas.width;
  route.pressesOf.forEach((presses, bit) => {
    pen.fillStyle = bitColour(bit);
    for (let press = 0; press < presses.length; press += 2) { // From each press that sets it.
      const [set, cleared] = [presses[press], presses[press + 1] ?? route.length + 1];
      pen.fillRect(set / perPixel, bit * lane, (cleared - set) / perPixel, lane * 0.8);
    }
  });
}

// Charts in SVG. A layer of points is one path, so ten thousand seeds stay quick.
//
// A point is {x, y, tip()}. A y of null stands for a failed case, drawn at the foot, where each
// layer of them has a lane of its own.
// A point that is off the scale is drawn as an arrowhead at the edge.
// A layer is {points, className, shape}, where the shape is "dot", "bar", "cross" or "line".
// A line is {from: [x, y], to: [x, y], className}; an x of null is the chart's edge.

const MARGIN = { left: 62, right: 12, top: 8, bottom: 20 };
const LANE = 12;
const REACH = 30; // The pointer picks a point within this many pixels.

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** At most about `count` round numbers in low..high, no closer than `finest`. */
function roundNumbers(low, high, count, finest = 0) {
  const rough = Math.max((high - low) / count, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return { step, values: Array.from({ length }, (_, index) => (first + index) * step) };
}

/** Ticks like "12.65 M": in one unit, with just the digits that tell them apart. */
function numberTicks(low, high, count, finest = 0) {
  const { step, values } = roundNumbers(low, high, count, finest);
  const largest = Math.max(-low, high);
  const units = [[1e12, " T"], [1e9, " G"], [1e6, " M"], [1e3, " k"]];
  const [unit, suffix] = units.find(([size]) => largest >= Math.max(size, 1e4)) ?? [1, ""];
  const digits = Math.max(0, Math.ceil(-Math.log10(step / unit) - 1e-9));
  const plain = largest < 1e15 && digits <= 12;
  const label = (v) => (plain ? (v / unit).toFixed(digits) + suffix : v.toPrecision(3));
  return values.map((value) => [value, value === 0 ? "0" : label(value)]);
}

/** The span of some values with room around it; never empty. */
function padded(values, share) {
  const [low, high] = values.length ? [least(values), most(values)] : [0, 1];
  const flat = high - low <= Math.abs(high) * 1e-12;
  const room = flat ? Math.abs(high) * 0.05 || 1 : (high - low) * share;
  return [low - room, high + room];
}

/** A test for the few far-off values that would flatten a chart; as in harness/plots/outliers.py. */
function outlierTest(values) {
  const ordered = Float64Array.from(values).sort();
  const tail = Math.floor(ordered.length / 20);
  const [low, high] = [ordered[tail], ordered.at(-1 - tail)];
  const reach = tail && 4 * (high - low);
  return (value) => reach > 0 && (value < low - reach || value > high + reach);
}

/** An axis that spaces names evenly. `first` is the first name's place. */
function rankAxis(names, first = 0) {
  const places = new Map(names.map((name, rank) => [name, first + rank]));
  const room = Math.max(0.6, names.length / 80);
  const last = first + names.length - 1;
  const label = (name) => (name.length > 20 ? `${name.slice(0, 19)}…` : name);
  const widest = 7 * most(names.map((name) => label(name).length)) + 24;
  return {
    span: [first - room, last + room],
    place: (name) => places.get(name),
    ticks: (width) => roundNumbers(first, last, Math.max(1, width / widest), 1).values
      .map((place) => [place, label(names[place - first])]),
  };
}

/** An axis of numbers. Asking for five ticks gives at least two. */
function numberAxis(values) {
  const span = padded(values, 0.04);
  const finest = values.every(Number.isInteger) ? 1 : 0;
  return { span, place: (x) => x, ticks: (width) => numberTicks(...span, Math.max(5, width / 70), finest) };
}

/** The least-squares line through points, with Pearson's r; null if they do not define it. */
function trend(points) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const xx = sum(xs.map((x) => (x - meanX) ** 2));
  const yy = sum(ys.map((y) => (y - meanY) ** 2));
  const xy = sum(xs.map((x, index) => (x - meanX) * (ys[index] - meanY)));
  const r = xy / Math.sqrt(xx * yy);
  if (points.length < 3 || !Number.isFinite(r)) return null;
  const at = (x) => [x, meanY + (xy / xx) * (x - meanX)];
  return { from: at(least(xs)), to: at(most(xs)), r };
}

class Chart {
  /** `onPick(point)` is called when a point is clicked. */
  constructor(figure, height, onPick) {
    Object.assign(this, { figure, height, spots: [] });
    figure.onpointermove = (event) => {
      const spot = this.nearest(event);
      figure.style.cursor = spot && onPick ? "pointer" : "";
      showTip(event, spot?.point.tip());
    };
    figure.onpointerleave = (event) => showTip(event, null);
    figure.onclick = (event) => {
      const spot = this.nearest(event);
      if (spot) onPick?.(spot.point);
    };
  }

  /** Draw anew. The caption is a list of [text, className]. */
  draw({ caption, axis, layers, lines, isOutlier = () => false, yTicks = numberTicks }) {
    const width = Math.max(this.figure.clientWidth, 200);
    const lanes = layers.filter(({ points }) => points[0]?.y === null);
    const [left, right, ground] = [MARGIN.left, width - MARGIN.right, this.height - MARGIN.bottom];
    const foot = ground - lanes.length * LANE;
    const heights = layers.flatMap(({ points }) => points.map(({ y }) => y)).filter((y) => y !== null);
    const ends = lines.flatMap((line) => [line.from[1], line.to[1]]);
    const [low, high] = padded([...heights.filter((y) => !isOutlier(y)), ...ends], 0.1);
    const [start, end] = axis.span;
    const toX = (x) => left + ((x - start) / (end - start)) * (right - left);
    const share = (y) => Math.min(1, Math.max(0, (y - low) / (high - low)));
    const toY = (y) => foot - share(y) * (foot - MARGIN.top);
    const barWidth = Math.min(7, 0.8 * (toX(1) - toX(0)));
    const arrowOf = (y) => y !== null && isOutlier(y) && (y < (low + high) / 2 ? "down" : "up");

    this.picture = svg("svg", { width, height: this.height, role: "img", "aria-label": caption[0][0] });
    for (const [value, text] of yTicks(low, high, this.height / 26)) {
      const y = toY(value);
      this.picture.append(
        svg("path", { class: "grid", d: `M${left} ${y}H${right}` }),
        svg("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, text));
    }
    for (const [value, text] of axis.ticks(right - left)) {
      const x = Math.min(toX(value), width - 3.6 * text.length);
      this.picture.append(svg("text", { x, y: ground + 15, "text-anchor": "middle" }, text));
    }
    this.spots = layers.flatMap((layer) => {
      const { points, className } = layer;
      const shape = layer.shape === "bar" && barWidth < 1 ? "dot" : layer.shape; // Thinner bars fade away.
      const lane = foot + (lanes.indexOf(layer) + 0.6) * LANE;
      const spots = points.map((point) =>
        ({ point, x: toX(point.x), y: point.y === null ? lane : toY(point.y), shape: arrowOf(point.y) || shape }));
      for (const kind of new Set(spots.map((spot) => spot.shape))) {
        const alike = spots.filter((spot) => spot.shape === kind);
        this.picture.append(Chart.marks(alike, className, kind, toY(0), heights.length + 1, barWidth));
      }
      return spots;
    });
    for (const { from, to, className } of lines) {
      const [x1, x2] = from[0] === null ? [left, right] : [toX(from[0]), toX(to[0])];
      this.picture.append(svg("path", { class: className, d: `M${x1} ${toY(from[1])}L${x2} ${toY(to[1])}` }));
    }
    this.rings = this.picture.appendChild(svg("g", {}));
    const outliers = heights.filter(isOutlier).length;
    const remark = outliers ? [[`${show(outliers)} off the scale`]] : [];
    const words = [...caption, ...remark].map(([text, className = ""]) => make("span", { className }, text));
    this.figure.replaceChildren(make("figcaption", {}, ...words), this.picture);
  }

  /** One path for a layer's marks, smaller the more there are on the chart. */
  static marks(spots, className, shape, zero, crowd, barWidth) {
    const size = Math.min(7, Math.max(1.8, 19 / crowd ** 0.25));
    const [stroke, thickness] = {
      dot: ["h0", size],
      line: ["h0", 1.6],
      bar: [`V${zero}`, barWidth],
      cross: ["m-4 -4l8 8m0 -8l-8 8", 2.2],
      down: ["m-4 -5h8l-4 6z", 3],
      up: ["m-4 5h8l-4 -6z", 3],
    }[shape];
    const d = spots.map(({ x, y }, index) => `${shape === "line" && index ? "L" : "M"}${Math.round(x * 100) / 100} ${Math.round(y * 10) / 10}${stroke}`).join("");
    return svg("path", { class: `${className} ${shape}`, d, "stroke-width": thickness });
  }

  /** Ring the points that pass a test. */
  highlight(isChosen) {
    const spots = this.spots.filter((spot) => isChosen(spot.point));
    this.rings?.replaceChildren(...spots.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 6.5 })));
  }

  nearest(event) {
    const box = this.picture?.getBoundingClientRect();
    let [best, shortest] = [null, REACH];
    for (const spot of this.spots) {
      const distance = Math.hypot(box.left + spot.x - event.clientX, box.top + spot.y - event.clientY);
      if (distance <= shortest) [best, shortest] = [spot, distance];
    }
    return best;
  }
}

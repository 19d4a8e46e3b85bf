// The replay's controls.

const SPEEDS = [3, 10, 30, 100, 300, 1000, 3000, 10000, 30000]; // Actions a second.
const USUAL_SPEED = 30;
const KEY = "Bar: shut door. Posts: open. Disc: switch. Digit: bit. Orange: walked most. Grey: never.";

class Player {
  keys = [
    ["Space", "Play or pause"],
    ["+, −", "Faster or slower"],
    ["→, ←", "One action on or back"],
    ["N, P", "The next or the previous press"],
  ];

  /** `onTurn(actions)` is called when the reader has gone to a time. */
  constructor(root, onTurn) {
    Object.assign(this, { root, onTurn, time: 0, frame: null });
    const button = (id, text, title, onclick) => make("button", { id, title, onclick }, text);
    this.canvas = make("canvas", {
      id: "board",
      onpointermove: (event) => this.point(event),
      onpointerleave: () => this.point(null),
    });
    this.playButton = button("play", "Play", "Play or pause (Space)", () => this.toggle());
    this.speed = make("select", { id: "speed", title: "Actions a second (+ and -)" },
      ...SPEEDS.map((speed) => new Option(`${show(speed)}/s`, speed, false, speed === USUAL_SPEED)));
    this.counts = make("input", { id: "counts", type: "checkbox", onchange: () => this.layOut() });
    this.slider = make("input", {
      id: "slider", type: "range", ariaLabel: "Actions done", oninput: () => this.seek(this.slider.valueAsNumber),
      onpointerdown: () => this.hold(),
    });
    this.timeline = make("canvas", {
      id: "timeline",
      title: "When each bit is 1, with bit 0 on top",
      onclick: ({ offsetX }) => this.seek(Math.round((offsetX / this.timeline.clientWidth) * this.route.length)),
    });
    this.clock = make("span", { id: "clock" });
    this.lamps = make("span", { id: "mask" });
    this.cursor = make("i");
    root.append(
      this.canvas,
      make("p", { id: "key" }, KEY),
      make("div", { className: "controls" },
        this.playButton,
        this.speed,
        button("back", "−1", "One action back (←)", () => this.step(-1)),
        button("forward", "+1", "One action on (→)", () => this.step(1)),
        button("previous-press", "‹ Press", "Back to the previous press (P)", () => this.jump(this.route.presses, -1)),
        button("next-press", "Press ›", "On to the next press (N)", () => this.jump(this.route.presses, 1)),
        make("label", { title: "Write in each cell how often it is walked" }, this.counts, "counts")),
      this.slider,
      make("div", { className: "lanes" }, this.timeline, this.cursor),
      make("div", { className: "controls" }, make("span", { className: "muted" }, "mask"), this.lamps, this.clock));
    new ResizeObserver(() => this.plan && this.layOut()).observe(this.canvas);
  }

  /** Show a maze and plan at a time, or nothing if there is none. Another plan for the same seed plays on. */
  load(plan, isSameSeed = false, time = 0) {
    if (!isSameSeed || !plan) this.pause();
    this.plan = plan;
    this.root.hidden = !plan;
    if (this.frame === null) this.time = time;
    if (!plan) return this.point(null);
    this.route = new Route(plan);
    this.slider.max = this.route.length;
    keepingFocus(this.lamps, this.route.pressesOf.map((_, bit) => this.lamp(bit)).reverse());
    for (const control of this.root.querySelectorAll("button, #slider")) control.disabled = !this.route.length;
    this.layOut();
    if (this.pointer) this.point(this.pointer);
  }

  /** Describe what is under the pointer; null if it has left the board. */
  point(event) {
    const { offsetX, offsetY, clientX, clientY } = event ?? {};
    this.pointer = event && { offsetX, offsetY, clientX, clientY };
    showTip(this.pointer, this.pointer && this.board.describe(this.pointer));
  }

  /** Stand still while the slider is held. */
  hold() {
    if (this.frame === null) return;
    this.pause();
    const held = new AbortController();
    const letGo = () => {
      held.abort();
      if (this.frame === null && this.time < this.route.length) this.play();
    };
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, letGo, { signal: held.signal });
  }

  lamp(bit) {
    const presses = this.route.pressesOf[bit];
    const lamp = make("button", {
      title: `Bit ${bit}, presses: ${show(presses.length)}. Click for its next press, Shift-click for the previous.`,
      onclick: (event) => this.jump(presses, event.shiftKey ? -1 : 1),
    }, make("small", {}, bit), make("b"));
    lamp.dataset.bit = bit;
    lamp.style.setProperty("--bit", bitColour(bit));
    return lamp;
  }

  layOut() {
    this.board = new Board(this.canvas, this.plan, this.route, this.counts.checked);
    drawTimeline(this.timeline, this.route);
    this.draw(this.time);
  }

  seek(time) {
    this.draw(time);
    if (this.frame === null) this.onTurn(Math.floor(this.time));
  }

  draw(time) {
    const { route } = this;
    this.time = Math.min(Math.max(time, 0), route.length);
    const done = Math.floor(this.time);
    this.board.draw(this.time);
    this.slider.value = done;
    this.cursor.style.translate = `${(100 * done) / (route.length || 1)}%`;
    this.clock.textContent = route.length ? `${show(done)} / ${show(route.length)}` : "The throne cannot be reached";
    for (const lamp of this.lamps.children) {
      const value = String((route.mask(done) >> lamp.dataset.bit) & 1);
      if (lamp.lastChild.textContent === value) continue;
      lamp.lastChild.textContent = value;
      lamp.classList.toggle("on", value === "1");
    }
  }

  step(actions) {
    this.pause();
    this.seek(Math.floor(this.time) + actions);
  }

  /** Go to the next (1) or previous (-1) of some times; past the last, to the route's end. */
  jump(times, direction) {
    this.pause();
    const now = Math.floor(this.time);
    this.seek(direction > 0
      ? times.find((time) => time > now) ?? this.route.length
      : times.findLast((time) => time < now) ?? 0);
  }

  toggle() {
    if (this.frame !== null) this.step(0);
    else if (this.route.length) this.play();
  }

  play() {
    if (this.time >= this.route.length) this.time = 0;
    this.playButton.textContent = "Pause";
    let before;
    const advance = (now) => {
      const elapsed = Math.min(now - (before ?? now), 250) / 1000; // A hidden tab does not run on.
      before = now;
      this.seek(this.time + elapsed * this.speed.value);
      if (this.time < this.route.length) this.frame = requestAnimationFrame(advance);
      else this.step(0);
    };
    this.frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.playButton.textContent = "Play";
  }

  changeSpeed(notches) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + notches, 0), SPEEDS.length - 1);
  }

  /** Act on a key, and say whether it meant anything. */
  handleKey(key) {
    const action = this.plan && {
      " ": () => this.toggle(),
      arrowleft: () => this.step(-1),
      arrowright: () => this.step(1),
      n: () => this.jump(this.route.presses, 1),
      p: () => this.jump(this.route.presses, -1),
      "+": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    }[key.toLowerCase()];
    action?.();
    return Boolean(action);
  }
}

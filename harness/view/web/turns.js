// Earlier turns of the shown pictures, which the server has the contest's visualiser draw.

const TURNS = {
  dwell: 500, // Milliseconds on a seed, after which its turns are looked for.
  frame: 120, // The shortest time for which Play shows a picture.
  frames: 100, // The most pictures in one playing; a longer case skips turns.
};

class TurnPlayer {
  keys = [["Space", "Play or pause the turns"], ["→, ←", "One turn on or back"]];
  sides = []; // {run, row, figure}, and once they are found, `turns`.
  queue = Promise.resolve();
  slider = byId("turn-slider");

  /** `onTurn(turn)` is called when the reader has gone to a turn. */
  constructor(onTurn) {
    this.onTurn = onTurn;
    byId("turn-play").onclick = () => this.toggle();
    this.slider.oninput = () => this.moveTo(this.slider.valueAsNumber);
  }

  /** Take over new figures, which show the end, and go to `turn` if there is one. */
  load(sides, turn) {
    clearTimeout(this.timer);
    this.setPlaying(false);
    Object.assign(this, { sides, turn: undefined, shown: undefined, finding: undefined, drawing: undefined, last: undefined, timer: undefined });
    Object.assign(this.slider, { disabled: true, min: 0, max: 1, value: 1 });
    byId("turns").hidden = !sides.length;
    byId("turn-play").ariaDisabled = "false";
    byId("turn-clock").textContent = "the end";
    this.say("");
    if (turn === undefined) this.findSoon();
    else this.find().then((found) => found && this.seek(turn));
  }

  /** Looking starts the visualiser a dozen times, which a run that is going would feel. */
  findSoon() {
    if (!this.sides.length || this.finding || this.timer) return;
    if (source.runs.some((run) => run.going)) this.say("The slider waits until no run is going. To use it now, press Play or an arrow key.");
    else this.timer = setTimeout(() => this.find(), TURNS.dwell);
  }

  say(text) {
    Object.assign(byId("turn-note"), { hidden: !text, textContent: text });
  }

  /** Ask once for the turns, one seed at a time; gives whether there are any, and the figures are still the same. */
  async find() {
    const { sides } = this;
    const ask = async (side) => { side.turns = await source.ask(`turns/${side.run.key}/${side.row.seed}`); };
    if (!this.finding) this.say("Looking for earlier turns…");
    this.finding ??= this.queue = this.queue
      .then(() => sides === this.sides && Promise.all(sides.map(ask)))
      .then(() => sides === this.sides && this.offer());
    await this.finding;
    return sides === this.sides && this.last !== undefined;
  }

  offer() {
    const found = this.sides.map(({ turns }) => turns).filter(({ error }) => !error);
    this.sides.forEach(({ turns }) => retryIfLost(turns));
    if (!found.length) {
      byId("turn-play").ariaDisabled = "true";
      this.say(`No earlier turns: ${this.sides[0].turns.error}`);
      return;
    }
    [this.first, this.last] = [least(found.map(({ first }) => first)), most(found.map(({ last }) => last))];
    Object.assign(this.slider, { disabled: false, min: this.first, max: this.last, value: this.last });
    const stops = this.sides.filter(({ turns }) => turns.stop).map(({ run, turns }) => `Run ${run.run}: ${turns.stop}`);
    this.say([...new Set(found.map(({ explanation }) => explanation)), ...stops].join(" "));
  }

  moveTo(turn) {
    this.setPlaying(false);
    this.seek(turn);
    this.onTurn(this.turn);
  }

  /** Go to a turn. While one is being drawn, only the latest wish is kept. */
  seek(turn) {
    this.slider.value = this.turn = Math.min(Math.max(turn, this.first), this.last);
    const { sides } = this;
    this.drawing ??= (async () => {
      do await this.show(sides, this.turn); while (sides === this.sides && this.shown !== this.turn);
      if (sides === this.sides) this.drawing = undefined;
    })();
    return this.drawing;
  }

  /** All figures change at one moment, when their new pictures have loaded. */
  async show(sides, turn) {
    const swaps = await Promise.all(sides.map((side) => this.prepare(side, turn)));
    if (sides !== this.sides) return;
    changeCase(() => swaps.forEach((swap) => swap()));
    this.shown = turn;
    byId("turn-clock").textContent = `turn ${show(turn)}`;
  }

  /** Load one figure's picture out of sight; gives the function that shows it. A shorter case stays at its end. */
  async prepare({ run, row, figure, turns }, wanted) {
    const turn = turns.isCounted ? Math.min(wanted, turns.last) : wanted;
    const { picture, said, error } = turns.error ? turns : await source.ask(`turn/${run.key}/${row.seed}/${turn}`);
    const element = picture ? pictureFrame(picture, `Seed ${row.seed} of run ${run.run}, turn ${turn}`)
      : make("p", { className: "muted" }, `No picture of turn ${turn}: ${error}`);
    if (picture && figure.isConnected) {
      element.classList.add("loading");
      await new Promise((resolve) => { element.onload = resolve; figure.append(element); });
    }
    return () => {
      const [caption, ...rest] = figure.children;
      const link = make("a", { href: fileAddress(run, row, "picture", { turn }), target: "_blank" }, "full size");
      const words = `, turn ${show(turn)}${turns.isCounted ? ` of ${show(turns.last)}` : ""}`;
      caption.firstChild.textContent = `run ${run.run}${picture ? words : ""}`;
      caption.replaceChildren(caption.firstChild, picture ? link : "");
      for (const old of rest) if (old !== element) old.remove();
      element.classList.remove("loading");
      if (!picture) figure.append(element);
      if (said) figure.append(make("small", { className: "muted" }, `The visualiser says: ${said}`));
    };
  }

  setPlaying(isPlaying) {
    this.playing = isPlaying && {};
    byId("turn-play").textContent = isPlaying ? "Pause" : "Play";
  }

  async toggle() {
    this.setPlaying(!this.playing);
    const { playing } = this;
    if (!playing) return this.onTurn(this.turn);
    if (await this.find()) {
      const stride = Math.ceil((this.last - this.first) / TURNS.frames);
      for (let turn = this.turn < this.last ? this.turn + stride : this.first; this.playing === playing; turn += stride) {
        await Promise.all([this.seek(turn), new Promise((resolve) => { setTimeout(resolve, TURNS.frame); })]);
        if (turn >= this.last || document.hidden) break;
      }
    }
    if (this.playing === playing) this.toggle();
  }

  /** Act on a key, and say whether it meant anything. */
  handleKey(key) {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!this.sides.length || byId("turn-play").ariaDisabled === "true" || (!offset && key !== " ")) return false;
    if (offset) this.find().then((found) => found && this.moveTo((this.turn ?? this.last) + offset));
    else this.toggle();
    return true;
  }
}

// Where the figures come from: the file itself, or the server. Both have
//
//   runs                        every run of the contest, oldest first
//   canOpen(run)                whether its cases can be had
//   watch(then)                 calls back at once or soon, and whenever the runs have changed
//   listing(choices, then)      {figures, warning}, as `ahc list`
//   view(choices, then)         {scale, features, by, runs: [base?, run], comparison}
//   details(run, row, then)     {stderr, files}
//   drawing(run, row, then, isWanted)   {picture}, {replay} or {note}
//
// Any answer of the server may be {error} instead.

class FileSource {
  runs = REPORT.runs;

  canOpen(run) {
    return Boolean(run.cases);
  }

  watch(then) {
    then();
  }

  listing(_, then) {
    then(REPORT.listing);
  }

  view({ run, base }, then) {
    const runs = [base, run].filter(Boolean).map((id) => this.runs.find((each) => each.run === id));
    const refusal = `This comparison is left out to keep the file small. For it: ahc report ${base} ${run}`;
    then({ ...REPORT, runs, comparison: base && (REPORT.comparisons[`${base} ${run}`] ?? { refusal }) });
  }

  details(_, row, then) {
    then(row);
  }

  drawing(run, row, then) {
    const leftOut = `The ${player ? "replay" : "picture"} is left out of this file. `
      + `For it: ahc show ${row.seed} --run ${run.run}`;
    const note = run.note ?? REPORT.note ?? leftOut;
    then(row.picture || row.replay || row.note ? row : { note });
  }
}

const POLL = { least: 1000, most: 10_000, rest: 6 }; // Milliseconds; `rest` is the pause as a multiple of the work.
const KEPT_DRAWINGS = 12;

class ServerSource {
  runs = [];
  version = "";
  drawings = new Map();
  making = 0; // How many drawings the server is making.
  pending = new Set(); // Views and listings that have not been answered yet.

  canOpen() {
    return true;
  }

  ask(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const answer = fetch(`/api/${path}?${new URLSearchParams(given)}`)
      .then((response) => (response.ok ? response.json() : { error: `The server failed (${response.status}).` }))
      .catch(() => ({ error: "The server does not answer. Is `ahc serve` still running?", isLost: true }))
      .finally(() => this.pending.delete(answer));
    if (path === "view" || path === "listing") this.pending.add(answer);
    return answer;
  }

  /** Asks less often when answers are costly, since solvers that are being timed need the cores. */
  async watch(then) {
    for (let failed = false; ;) {
      const started = performance.now();
      if (!document.hidden || !this.version) {
        const { error, runs, version } = await this.ask("runs", { version: this.version });
        if (runs) Object.assign(this, { runs, version });
        if (error || runs || failed) then(error);
        failed = Boolean(error);
        for (let round = 0; runs && round < 2; round++) await Promise.all(this.pending); // The view, then the list.
      }
      const wait = Math.min(Math.max(POLL.rest * (performance.now() - started), POLL.least), POLL.most);
      await new Promise((resolve) => { setTimeout(resolve, wait); });
    }
  }

  listing({ where, scoring }, then) {
    this.ask("listing", { where, scoring }).then(then);
  }

  view({ run, base, where, scoring }, then) {
    this.ask("view", { run, base, where, scoring }).then(then);
  }

  details(run, row, then) {
    this.ask(`case/${run.run}/${row.seed}`).then(then);
  }

  /** At most two are drawn at once, and those no longer wanted are skipped, as when a key is held down. */
  async drawing(run, row, then, isWanted) {
    const key = `${run.run}/${row.seed}`;
    if (!this.drawings.has(key)) {
      while (this.making >= 2) await new Promise((resolve) => { setTimeout(resolve, 30); });
      if (!isWanted()) return;
      this.making++;
      const answer = await this.ask(`drawing/${key}`);
      this.making--;
      if (!answer.picture && !answer.replay) return then(answer);
      this.drawings.set(key, answer);
      if (this.drawings.size > KEPT_DRAWINGS) this.drawings.delete(this.drawings.keys().next().value);
    }
    then(this.drawings.get(key));
  }

  diff(base, run, then) {
    this.ask(`diff/${base.run}/${run.run}`).then(then);
  }
}

const source = REPORT.live ? new ServerSource() : new FileSource();

// What is on the screen. `run` and `base` (or none) have their cases; `other` says that the chosen
// seed is shown as the base played it.
const view = { run: undefined, base: undefined, seed: undefined, other: false, features: [] };

const isScaled = () => view.scale.name !== "absolute";
const scoreOf = (row) => (accepted(row) ? row.score : undefined);
const valueOf = (row) => (isScaled() ? row.value : scoreOf(row));
const showChange = (value) => (value > 0 ? "+" : "") + showValue(value);

/** A value on the scale; one that its decimals would hide gets two digits. */
function showValue(value) {
  if (value === undefined || !isScaled()) return show(value);
  const { decimals, unit } = view.scale;
  return (value && Math.abs(value) < 10 ** -decimals ? value.toPrecision(2) : value.toFixed(decimals)) + unit;
}

/** The harness's difference from the base run on a row's seed. */
const change = (row) => view.comparison?.differences?.[row.seed];

// Where the figures come from: the file itself, or the server. Both have
//
//   runs                        every run of the contest, oldest first
//   canOpen(run)                whether its cases can be had
//   watch(then)                 calls back at once or soon, and whenever the runs have changed
//   listing(choices, then)      {figures, matches, warning}, as `ahc list`
//   view(choices, then)         {scale, features, by, runs: [base?, run], comparison}
//   standings(choices, then)    the table of three or more runs
//   details(run, row, then)     {stderr, files, curves, web}
//   drawing(run, row, then, isWanted)   {picture}, {replay} or {note}
//
// Two runs that met come as they played in their match; a run's `key` names those cases.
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
    const compared = REPORT.comparisons[`${base} ${run}`];
    const sides = [...this.runs, ...REPORT.playedAgain];
    const runs = (compared?.keys ?? [base, run].filter(Boolean)).map((key) => sides.find((each) => each.key === key));
    const refusal = `This comparison is left out to keep the file small. For it: ahc report ${base} ${run}`;
    then({ ...REPORT, runs, comparison: base && (compared?.verdict ? compared : { refusal, ...compared }) });
  }

  standings({ by }, then) {
    const features = REPORT.standings.map((each) => each.by).filter(Boolean);
    then({ ...REPORT.standings.find((each) => each.by === by) ?? REPORT.standings[0], features });
  }

  details(_, row, then) {
    then(row);
  }

  drawing(run, row, then) {
    const leftOut = `The ${player ? "replay" : "picture"} is left out of this file. `
      + `For it: ${isReplay(run) ? "ahc serve" : `ahc show ${row.seed} --run ${run.run}`}`;
    const note = run.note ?? REPORT.note ?? leftOut;
    then(row.picture || row.replay || row.note ? row : { note });
  }
}

const POLL = { least: 1000, most: 10_000, rest: 6 }; // Milliseconds; `rest` is the pause as a multiple of the work.
const KEPT_DRAWINGS = 12;

/** Every request names the page's contest, so that a run of another one changes nothing here. */
function serverAddress(path, query = {}) {
  const kind = REPORT.objective ? { contest: REPORT.contest, objective: REPORT.objective } : {};
  return `/${path}?${new URLSearchParams(Object.entries({ ...query, ...kind }).filter(([, value]) => value !== undefined))}`;
}

class ServerSource {
  runs = [];
  version = "";
  drawings = new Map();
  hasMissed = false; // Whether a request went unanswered, so that the page must ask for it again.
  making = 0; // How many drawings the server is making.
  pending = new Set(); // Views and listings that have not been answered yet.

  canOpen() {
    return true;
  }

  ask(path, query = {}) {
    const answer = fetch(serverAddress(`api/${path}`, query))
      .then((response) => (response.ok ? response.json() : { error: `The server failed (${response.status}).` }))
      .catch(() => {
        this.hasMissed = true;
        return { error: "The server does not answer. Is `ahc serve` still running?", isLost: true };
      })
      .finally(() => this.pending.delete(answer));
    if (["view", "listing", "standings"].includes(path)) this.pending.add(answer);
    return answer;
  }

  /** Asks less often when answers are costly, since solvers that are being timed need the cores. */
  async watch(then) {
    for (let failed = false; ;) {
      const started = performance.now();
      if (!document.hidden || !this.version) {
        const known = this.hasMissed ? undefined : this.version;
        this.hasMissed = false;
        const { error, runs, version, other } = await this.ask("runs", { version: known });
        if (runs) Object.assign(this, { runs, version, other });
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

  standings({ runs, by, where, scoring }, then) {
    this.ask("standings", { runs, by, where, scoring }).then(then);
  }

  details(run, row, then) {
    this.ask(`case/${run.key}/${row.seed}`).then(then);
  }

  /** At most two are drawn at once, and those no longer wanted are skipped, as when a key is held down. */
  async drawing(run, row, then, isWanted) {
    const key = caseKey(run, row);
    if (!this.drawings.has(key)) {
      while (this.making >= 2) await new Promise((resolve) => { setTimeout(resolve, 30); });
      if (!isWanted()) return;
      this.making++;
      const answer = await this.ask(`drawing/${run.key}/${row.seed}`);
      this.making--;
      if (!answer.picture && !answer.replay) return then(answer);
      this.drawings.set(key, answer);
      if (this.drawings.size > KEPT_DRAWINGS) this.drawings.delete(this.drawings.keys().next().value);
    }
    then(this.drawings.get(key));
  }

  diff(base, run, then) {
    this.ask(`diff/${base.key}/${run.key}`).then(then);
  }
}

const source = REPORT.live ? new ServerSource() : new FileSource();

const isReplay = (run) => run.key < 0;
const stateOf = (run) => source.runs.find((each) => each.run === run.run);

/** Names that change when a run's number is used again in a new store, or when a case loses its files. */
const runKey = (run) => [run.key, run.started, run.source_hash].join(" ");
const caseKey = (run, row) => [runKey(run), run.freed, row.seed, row.score, row.seconds].join(" ");

// What is on the screen. `run` and `base` (or none) have their cases; `other` says that the chosen
// seed is shown as the base played it.
const view = { run: undefined, base: undefined, seed: undefined, other: false, features: [] };

const colourOf = (run) => (run.run === view.base?.run ? "base" : "shown");
const isScaled = () => view.scale.name !== "absolute";
const counts = (run) => (row) => !run.checks.includes(row.seed); // Known failures count in no mean.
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

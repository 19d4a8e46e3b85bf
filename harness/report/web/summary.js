// The top of the page: notices, progress, tiles, and the comparison of the two runs.

const TONES = { better: "good", worse: "bad" };
const notices = new Map();

/** Set or clear a notice. */
function notify(topic, text) {
  if (notices.get(topic) === text) return;
  notices.set(topic, text);
  const texts = [...new Set(notices.values())].filter(Boolean);
  byId("notices").replaceChildren(...texts.map((each) => make("p", { className: "card bad" }, each)));
}

const doneAtFirst = new Map(); // By run, when the page was opened.

/** A line for the last run if it is unfinished, and for the newest that gained cases meanwhile. */
function drawProgress(isFirst) {
  if (isFirst) for (const run of source.runs) doneAtFirst.set(run.run, run.done);
  const isNews = (run) => doneAtFirst.get(run.run) !== run.done || (run.state === "unfinished" && run === source.runs.at(-1));
  const wanted = source.runs.filter(isNews).slice(-2);
  const lines = byId("progress");
  if ([...lines.children].map((line) => line.dataset.run).join() !== wanted.map((run) => run.run).join()) {
    lines.replaceChildren(...wanted.map(({ run }) => {
      const line = make("div", { className: "card" }, make("span"), make("progress"),
        make("button", { onclick: () => chooseRun(run, view.run?.run) }, "Show"));
      line.dataset.run = run;
      return line;
    }));
  }
  wanted.forEach((run, index) => {
    const [words, bar, button] = lines.children[index].children;
    const state = run.state === "unfinished" ? "" : `, ${run.state}`;
    words.textContent = `Run ${run.run}: ${show(run.done)} of ${show(run.planned)} cases${state}`;
    Object.assign(bar, { max: run.planned || 1, value: run.done });
    button.style.visibility = run.run === view.run?.run ? "hidden" : "";
  });
}

function drawTiles() {
  const { cases, time_limit: limit, state, meanText } = view.run;
  const scores = cases.filter(accepted).map(scoreOf);
  const failed = cases.length - scores.length;
  const [worst] = cases;
  const ofAccepted = `${failed ? "AC " : ""}score ${show(mean(scores))}`;
  const tiles = [
    [`Mean, ${view.scale.name}`, meanText || "–",
      scores.length && (failed || isScaled()) ? ofAccepted : `total ${show(sum(scores))}`],
    ["Accepted", `${show(scores.length)} of ${show(cases.length)}`,
      failed ? `${show(failed)} failed` : state, failed ? "bad" : "good"],
  ];
  if (worst) {
    const worth = accepted(worst) ? showValue(valueOf(worst)) : worst.verdict;
    tiles.push(
      ["Worst seed", worst.seed, worth, "", () => pickSeed(worst.seed)],
      ["Longest", seconds(most(cases.map((row) => row.seconds))), limit ? `limit ${limit} s` : "no limit"]);
  }
  const against = view.comparison;
  if (against?.verdict) {
    tiles.push([`Against run ${view.base.run}`, against.mean,
      `${show(against.wins)} better, ${show(against.losses)} worse`, TONES[against.verdict] ?? ""]);
  }
  keepingFocus(byId("tiles"), tiles.map(([name, value, detail, className = "", onclick]) =>
    make(onclick ? "button" : "div", { className: "card", onclick },
      make("small", {}, name), make("b", { className }, value), make("small", {}, detail))));
}

function drawComparison() {
  const against = view.comparison;
  byId("comparison").hidden = !against;
  if (!against) return;
  const { refusal, sentence, verdict, interval, pairs, leftOut, cautions = [] } = against;
  const basis = `${show(pairs)} shared seed${pairs === 1 ? "" : "s"}, ${view.scale.name} scale`
    + `${interval ? `; 95% interval ${interval}` : ""}.${leftOut ? ` Left out: ${leftOut}.` : ""}`;
  const remarks = refusal ? [] : [basis, ...cautions];
  byId("verdict").replaceChildren(
    make("b", { className: refusal ? "muted" : TONES[verdict] ?? "" }, refusal ?? sentence),
    make("p", { className: "muted" }, remarks.join(" ")));
  drawBreakdown();
  byId("diff").hidden = !source.diff;
  drawDiff();
}

function drawBreakdown() {
  const groups = new Map(view.comparison?.groups);
  const name = [choices.by, view.by, ...groups.keys()].find((each) => groups.has(each));
  byId("breakdown").hidden = name === undefined;
  fillMenu(byId("by"), [...groups.keys()].map((each) => [each, each]), name);
  byId("groups").replaceChildren(...(groups.get(name) ?? []).map(([label, count, verdict, mean, interval]) =>
    make("div", { className: TONES[verdict] ?? "", title: `${name} ${label}: ${show(count)} seeds, 95% interval ${interval}` },
      make("small", {}, `${label} (${show(count)})`), make("b", {}, mean), make("small", {}, verdict),
      make("small", { className: "interval" }, interval))));
}

let diffShown;

function drawDiff() {
  const wanted = `${view.base?.run} ${view.run.run}`;
  if (!view.base || !byId("diff").open || diffShown === wanted) return;
  diffShown = wanted;
  byId("diff-text").textContent = "…";
  source.diff(view.base, view.run, ({ diff, error }) => {
    if (diffShown !== wanted) return;
    const lines = (error ?? (diff || "The source is the same.")).split("\n");
    const toneOf = (line) => ({ "+": "good", "-": "bad", "@": "muted" })[line[0]] ?? "";
    byId("diff-text").replaceChildren(...lines.map((line) => make("span", { className: toneOf(line) }, `${line}\n`)));
  });
}

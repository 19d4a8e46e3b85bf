// The top of the page: notices, progress, tiles, and the comparison of the two runs.

const TONES = { better: "good", worse: "bad", failed: "bad" };
const notices = new Map();

/** Set or clear a notice. `more` is an element to follow its text. */
function notify(topic, text, more = "") {
  if (notices.get(topic)?.[0] === text) return;
  notices.set(topic, [text, more]);
  const shown = [...new Map(notices.values())].filter(([each]) => each);
  byId("notices").replaceChildren(...shown.map((parts) => make("p", { className: "card bad" }, ...parts)));
}

const doneAtFirst = new Map(); // By run, when the page was opened.

const isInterrupted = (run) => REPORT.live && run.state === "unfinished" && !run.going;
const stateInWords = (run) => (isInterrupted(run) ? "interrupted" : run.going ? "going" : run.state);

/** `ahc run --resume` alone would leave a match undecided. */
function resumeCommand({ run, against, isInMatch, unranked }) {
  const isTry = isInMatch && !unranked && isChampion(runNamed(against));
  return `ahc ${isTry ? "try" : isInMatch ? `run --against ${against}` : "run"} --resume ${run}`;
}

/** A line for the last run and the shown one if they are unfinished, and for the newest that gained cases meanwhile. */
function drawProgress(isFirst) {
  if (isFirst) for (const run of source.runs) doneAtFirst.set(run.run, run.done);
  const isNews = (run) => doneAtFirst.get(run.run) !== run.done || run.going || (run.state === "unfinished" && run === source.runs.at(-1));
  const news = source.runs.filter(isNews).slice(-2);
  const wanted = source.runs.filter((run) => news.includes(run) || (run.state === "unfinished" && run.run === view.run?.run));
  const lines = byId("progress");
  if ([...lines.children].map((line) => line.dataset.run).join() !== wanted.map((run) => run.run).join()) {
    lines.replaceChildren(...wanted.map(({ run }) => {
      const line = make("div", { className: "card" }, make("span"), make("progress"),
        make("button", { onclick: () => chooseRun(run, runNamed(run).against ?? view.run?.run) }, "Show"));
      line.dataset.run = run;
      return line;
    }));
  }
  wanted.forEach((run, index) => {
    const [words, bar, button] = lines.children[index].children;
    const cases = `${show(run.done)} of ${counted(run.planned, "case")}`;
    words.textContent = isInterrupted(run)
      ? `Run ${run.run} was interrupted after ${cases}. To go on: ${resumeCommand(run)}`
      : `Run ${run.run}: ${cases}${run.state === "unfinished" ? "" : `, ${run.state}`}`;
    Object.assign(bar, { max: run.planned || 1, value: run.done, hidden: isInterrupted(run) });
    button.style.visibility = run.run === view.run?.run ? "hidden" : "";
  });
}

function drawTiles() {
  const { cases, time_limit: limit, meanText } = view.run;
  const scores = cases.filter(accepted).filter(counts(view.run)).map(scoreOf);
  const failed = failures(view.run).length;
  const [worst] = cases;
  const ofAccepted = `${failed ? "AC " : ""}score ${show(mean(scores))}`;
  const tiles = [
    [`Mean, ${view.scale.name}${view.run.outdated ? " (old scorer)" : ""}`, meanText || "–",
      scores.length && (failed || isScaled()) ? ofAccepted : `total ${show(sum(scores))}`],
    ["Accepted", `${show(cases.length - failed)} of ${show(cases.length)}`,
      failed ? `${show(failed)} failed` : isReplay(view.run) ? "in the match" : stateInWords(stateOf(view.run) ?? view.run), failed ? "bad" : "good"],
  ];
  if (worst) {
    const worth = accepted(worst) ? showValue(valueOf(worst)) : worst.verdict;
    tiles.push(
      ["Worst seed", worst.seed, worth, "", () => pickSeed(worst.seed)],
      ["Longest", seconds(most(cases.map((row) => row.seconds))), limit ? `limit ${limit} s` : "no limit"]);
  }
  const against = view.comparison;
  if (against?.verdict) {
    tiles.push([`Against run ${view.base.run}`, against.mean || "–",
      `${show(against.wins)} better, ${show(against.losses)} worse`, TONES[against.verdict] ?? ""]);
  }
  keepingFocus(byId("tiles"), tiles.map(([name, value, detail, className = "", onclick]) =>
    make(onclick ? "button" : "div", { className: "card", onclick },
      make("small", {}, name), make("b", { className }, value), make("small", {}, detail))));
}

/** The means of the solver's [DATA] numbers and of its time: on the shared seeds, if two runs are compared. */
function drawCounters() {
  const compared = view.comparison?.counters?.length ? view.comparison.counters : undefined;
  const facts = compared?.map(([name, a, b, change]) => [`${name} `, make("span", { className: "base" }, a), " → ",
    make("span", { className: "shown" }, b), " ", make("b", {}, change)])
    ?? view.run.counters.map(([name, value]) => [`${name} `, make("b", {}, value)]);
  const title = compared ? `Means, run ${view.base.run} → run ${view.run.run}:` : `Means in run ${view.run.run}:`;
  byId("counters").hidden = !facts.length;
  byId("counters").replaceChildren(make("b", {}, title), ...facts.map((parts) => make("span", {}, ...parts)));
}

function drawComparison() {
  const against = view.comparison;
  byId("comparison").hidden = !against;
  if (!against) return;
  const { refusal, sentence, verdict, meeting, level, interval, pairs, leftOut, cautions = [] } = against;
  const basis = `${counted(pairs, "shared seed")}, ${view.scale.name} scale`
    + `${interval ? `; ${level} interval ${interval}` : ""}.${leftOut ? ` Left out: ${leftOut}.` : ""}`;
  const remarks = refusal ? [] : [meeting, basis, ...cautions];
  byId("verdict").replaceChildren(
    make("b", { className: refusal ? "muted" : TONES[verdict] ?? "" }, refusal ?? sentence),
    make("p", { className: "muted" }, remarks.join(" ")));
  drawBreakdown();
  byId("diff").hidden = !source.diff;
  drawDiff();
}

const featureOptions = (names, chosen) => [...(chosen ? [] : [["", "choose"]]), ...names.map((name) => [name, name])];

function drawBreakdown() {
  const groups = new Map(view.comparison?.groups?.filter(([name]) => view.features.includes(name)));
  const name = [choices.by, view.comparison?.by].find((each) => groups.has(each)); // An outcome only by choice.
  const reason = new Map(view.comparison?.noVerdicts).get(name);
  byId("breakdown").hidden = !groups.size;
  Object.assign(byId("no-verdicts"), { hidden: !reason, textContent: reason ?? "" });
  fillMenu(byId("by"), featureOptions([...groups.keys()], name), name ?? "");
  byId("groups").replaceChildren(...(groups.get(name) ?? []).map(([label, count, verdict, mean, interval]) =>
    make("div", { className: TONES[verdict] ?? "", title: `${name} ${label}: ${counted(count, "seed")}, 95% interval ${interval}` },
      make("small", { className: "label" }, `${label} (${show(count)})`), make("b", {}, mean), make("small", {}, verdict),
      make("small", { className: "interval" }, interval))));
}

let diffShown;

function drawDiff() {
  const wanted = view.base && `${runKey(view.base)} ${runKey(view.run)}`;
  if (!wanted || !byId("diff").open || diffShown === wanted) return;
  diffShown = wanted;
  byId("diff-text").textContent = "…";
  source.diff(view.base, view.run, ({ diff, error, isLost }) => {
    if (diffShown !== wanted) return;
    if (isLost) diffShown = undefined;
    const lines = (error ?? (diff || "The source is the same.")).split("\n");
    const toneOf = (line) => ({ "+": "good", "-": "bad", "@": "muted" })[line[0]] ?? "";
    byId("diff-text").replaceChildren(...lines.map((line) => make("span", { className: toneOf(line) }, `${line}\n`)));
  });
}

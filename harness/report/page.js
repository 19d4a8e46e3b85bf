// The page. `view` holds what is chosen: a run, a base run to set it against (or none), and a seed.

const RUNS = REPORT.runs.filter((run) => run.cases);
for (const run of RUNS) run.bySeed = new Map(run.cases.map((row) => [row.seed, row]));

const view = { run: RUNS.at(-1), base: RUNS.at(-2), seed: null };
const findRun = (id) => RUNS.find((run) => String(run.run) === id);
const scoreOf = (row) => (accepted(row) ? row.score : undefined);
const seconds = (value) => `${value.toFixed(3)} s`;

/** The harness's comparison of the shown run against the base, if they share a seed. */
function comparison() {
  const [forward, backward] = [[view.base, view.run], [view.run, view.base]]
    .map(([a, b]) => REPORT.comparisons[`${a?.run} ${b?.run}`]);
  return forward ? { ...forward, sign: 1 }
    : backward && { ...backward, sign: -1, wins: backward.losses, losses: backward.wins };
}

/** The difference from the base run on a row's seed. */
function change(row) {
  const { differences = {}, sign } = comparison() ?? {};
  return row.seed in differences ? sign * differences[row.seed] : undefined;
}

/** A row's score less the best that any run in this report has on its seed. */
function shortfall(row) {
  if (!accepted(row)) return undefined;
  const scores = RUNS.map((run) => run.bySeed.get(row.seed)).filter(accepted).map(scoreOf);
  return row.score - (BETTER > 0 ? most(scores) : least(scores));
}

// Summary

function drawTiles() {
  const { cases, time_limit: limit, state } = view.run;
  const scores = cases.filter(accepted).map(scoreOf);
  const failed = cases.length - scores.length;
  const against = comparison();
  const tiles = [
    ["Mean of accepted", scores.length ? show(mean(scores)) : "–", `total ${show(sum(scores))}`],
    ["Accepted", `${show(scores.length)} of ${show(cases.length)}`,
      failed ? `${show(failed)} failed` : `the run is ${state}`, failed ? "bad" : "good"],
    ["Longest", seconds(most(cases.map((row) => row.seconds))), limit ? `limit ${limit} s` : "no limit"],
  ];
  if (against) {
    const gain = against.sign * against.mean;
    tiles.push([`Against run ${view.base.run}`, signed(gain),
      `${show(against.wins)} better, ${show(against.losses)} worse`, tone(gain)]);
  }
  byId("tiles").replaceChildren(...tiles.map(([name, value, detail, className = ""]) =>
    make("div", { className: "card" },
      make("small", {}, name), make("b", { className }, value), make("small", {}, detail))));
}

// Plots

const charts = {
  score: new Chart(byId("score-chart"), 210, chooseSeed),
  difference: new Chart(byId("difference-chart"), 125, chooseSeed),
  time: new Chart(byId("time-chart"), 95, chooseSeed),
};

/** The chosen x axis, with `of(row)` for a row's place on it. */
function chosenAxis() {
  const rows = [view.run, view.base].flatMap((run) => run?.cases ?? []);
  const feature = REPORT.features[byId("axis").selectedIndex - 1];
  if (feature === undefined) {
    const seeds = [...new Set(rows.map((row) => row.seed))].sort((a, b) => a.length - b.length || compare(a, b));
    const unbroken = seeds.at(-1) < 1e9 && seeds.at(-1) - seeds[0] === seeds.length - 1;
    const axis = rankAxis(seeds, unbroken ? Number(seeds[0]) : 0);
    return { ...axis, of: (row) => axis.place(row.seed) };
  }
  const values = rows.map((row) => dataOf(row, feature)).filter((value) => value !== undefined);
  const isNumeric = values.every((value) => typeof value === "number");
  const axis = isNumeric ? numberAxis(values) : rankAxis([...new Set(values.map(String))].sort());
  const of = (row) => {
    const value = dataOf(row, feature);
    return value === undefined ? undefined : axis.place(isNumeric ? value : String(value));
  };
  return { ...axis, of, isNumeric };
}

/** Points for the rows that have both a place on the axis and a height. */
function pointsOf(rows, axis, height, describe) {
  return rows
    .map((row) => ({ x: axis.of(row), y: height(row), seed: row.seed, row }))
    .filter(({ x, y }) => x !== undefined && y !== undefined)
    .map((point) => ({ ...point, tip: `seed ${point.seed}\n${describe(point.row)}` }));
}

const level = (y, className) => ({ from: [null, y], to: [null, y], className });

/** Add to a chart the trend of some points on a numeric axis, or else their mean. */
function addSummary(chart, points, className) {
  const line = chart.axis.isNumeric && trend(points.filter((point) => !chart.isStray(point.y)));
  if (line) {
    chart.lines.push({ ...line, className });
    chart.caption.push([`r = ${line.r.toFixed(2)}`, className]);
  } else if (points.length) {
    chart.lines.push(level(mean(points.map((point) => point.y)), `${className} dashed`));
  }
}

function scoreChart(axis) {
  const caption = [[`Score (${BETTER > 0 ? "higher" : "lower"} is better)`]];
  const scores = [view.run, view.base].flatMap((run) => run?.cases.filter(accepted).map(scoreOf) ?? []);
  const chart = { axis, caption, layers: [], lines: [], isStray: strayTest(scores) };
  for (const [run, className] of [[view.base, "base"], [view.run, "shown"]]) {
    if (!run) continue;
    const points = pointsOf(run.cases, axis, scoreOf, (row) => `run ${run.run}: ${show(row.score)}`);
    chart.layers.push({ points, className, shape: "dot" });
    caption.push([`● run ${run.run}`, className]);
    addSummary(chart, points, className);
  }
  const failed = pointsOf(view.run.cases.filter((row) => !accepted(row)), axis, () => null, (row) => row.verdict);
  chart.layers.push({ points: failed, className: "bad", shape: "cross" });
  if (failed.length) caption.push([`✕ failed in run ${view.run.run}`, "bad"]);
  return chart;
}

function differenceChart(axis) {
  const points = pointsOf(view.run.cases, axis, change, (row) => signed(change(row)));
  const shape = byId("axis").selectedIndex ? "dot" : "bar";
  const layers = ["muted", "good", "bad"].map((className) =>
    ({ points: points.filter((point) => tone(point.y) === className), className, shape }));
  const title = `Run ${view.run.run} minus run ${view.base.run}, on the ${show(points.length)} seeds in both`;
  const isStray = strayTest(points.map((point) => point.y));
  const chart = { axis, caption: [[title]], layers, lines: [level(0, "muted")], isStray };
  addSummary(chart, points, "shown");
  return chart;
}

function timeChart(axis) {
  const { cases, time_limit: limit } = view.run;
  const points = (rows) => pointsOf(rows, axis, (row) => row.seconds, (row) => `${row.verdict}, ${seconds(row.seconds)}`);
  const layers = [
    { points: points(cases.filter(accepted)), className: "muted", shape: "dot" },
    { points: points(cases.filter((row) => !accepted(row))), className: "bad", shape: "cross" },
  ];
  const limitIsNear = limit && limit <= 10 * most(cases.map((row) => row.seconds));
  const caption = limitIsNear ? [["Seconds"], ["- - limit", "bad"]] : [["Seconds"]];
  return { axis, caption, layers, lines: limitIsNear ? [level(limit, "bad dashed")] : [] };
}

function drawCharts() {
  const axis = chosenAxis();
  byId("difference-chart").hidden = !view.base;
  charts.score.draw(scoreChart(axis));
  if (view.base) charts.difference.draw(differenceChart(axis));
  charts.time.draw(timeChart(axis));
  for (const chart of Object.values(charts)) chart.highlight(view.seed);
}

// Tables

const seedTable = new Table(byId("seeds"), {
  key: (row) => row.seed, onPick: (row) => chooseSeed(row.seed), sortBy: "score", rising: BETTER > 0,
});
const runTable = new Table(byId("runs"), {
  key: (run) => run.run,
  onPick: (run) => run.cases && chooseRuns(run, run === view.base ? view.run : view.base),
  look: (run) => (run.cases ? {} : {
    className: "muted", title: run.totals ? `For its cases: ahc report ${run.run}` : "No case has finished",
  }),
  sortBy: "run",
  rising: false,
});

function changeColumn(name, value) {
  return { name, value, text: (row) => signed(value(row)), className: (row) => tone(value(row)) };
}

function drawSeeds() {
  const wanted = byId("filter").value.trim().toUpperCase();
  const rows = view.run.cases.filter((row) =>
    row.seed.startsWith(wanted) || row.verdict === wanted || (!accepted(row) && "FAILED".startsWith(wanted)));
  const columns = [
    { name: "seed", value: (row) => BigInt(row.seed), text: (row) => row.seed },
    { name: "verdict", value: (row) => row.verdict, className: (row) => (accepted(row) ? "good" : "bad") },
    { name: "score", value: (row) => scoreOf(row) ?? -BETTER * Infinity, text: (row) => show(scoreOf(row)) },
    ...(view.base ? [changeColumn("difference", change)] : []),
    ...(RUNS.length > 2 ? [changeColumn("to best", shortfall)] : []),
    { name: "seconds", value: (row) => row.seconds, text: (row) => row.seconds.toFixed(3) },
  ];
  for (const feature of REPORT.features) {
    const taken = columns.some((column) => column.name === feature);
    columns.push({ name: taken ? `${feature} (data)` : feature, value: (row) => dataOf(row, feature) });
  }
  seedTable.fill(columns, rows);
}

function drawRuns() {
  const figure = (name, value, text) =>
    ({ name, value: (run) => (run.totals ? value(run.totals) : undefined), text: (run) => (run.totals ? text(run.totals) : "") });
  const meanScore = (totals) => (totals.accepted ? totals.total / totals.accepted : undefined);
  const words = (name, value) => ({ name, value, isText: true });
  runTable.fill([
    { name: "run", value: (run) => run.run },
    words("comment", (run) => run.comment),
    { ...figure("accepted", (t) => t.accepted, (t) => `${show(t.accepted)} / ${show(t.cases)}`),
      className: (run) => (run.totals?.accepted < run.totals?.cases ? "bad" : "") },
    figure("mean of accepted", meanScore, (t) => show(meanScore(t))),
    figure("relative", (t) => t.relative, (t) => `${t.relative.toFixed(2)}%`),
    figure("longest", (t) => t.longest_seconds, (t) => seconds(t.longest_seconds)),
    words("started", (run) => run.started.slice(0, 16).replace("T", " ")),
    words("state", (run) => run.state),
    words("commit", (run) => run.git_commit?.slice(0, 7)),
    words("parameters", parametersOf),
  ], REPORT.runs);
}

// The chosen seed

const player = typeof Player === "undefined" ? null : new Player(byId("replay"));

function drawFacts(element, facts) {
  element.replaceChildren(...facts
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => make("span", {}, `${name} `, make("b", {}, show(value)))));
}

function drawCase() {
  const row = view.run.bySeed.get(view.seed);
  byId("case-title").replaceChildren(`Seed ${row.seed} · run ${view.run.run} · `,
    make("span", { className: accepted(row) ? "good" : "bad" }, row.verdict));
  byId("flip").hidden = !view.base?.bySeed.has(row.seed);
  byId("flip").textContent = `See run ${view.base?.run}`;
  drawFacts(byId("case-facts"), [
    ["score", scoreOf(row)],
    ["difference", signed(change(row)) || undefined],
    ["time", seconds(row.seconds)],
  ]);
  drawFacts(byId("case-data"), [["memory", row.memory ? `${row.memory} MiB` : undefined], ...Object.entries(row.data)]);
  const leftOut = player && !row.replay && !row.note
    && `This replay is left out to keep the file small. For the plan: ahc show ${row.seed} --run ${view.run.run}`;
  const notes = [["p", "bad", row.message], ["pre", "", row.stderr], ["p", "muted", row.note || leftOut]];
  byId("case-notes").replaceChildren(...notes
    .filter(([, , text]) => text)
    .map(([tag, className, text]) => make(tag, { className }, text)));
  player?.load(row.replay);
}

// Choosing

function chooseSeed(seed) {
  if (!view.run.bySeed.has(seed)) return;
  view.seed = seed;
  seedTable.choose(seed);
  for (const chart of Object.values(charts)) chart.highlight(seed);
  drawCase();
}

function chooseRuns(run, base) {
  Object.assign(view, { run, base: base === run ? undefined : base });
  byId("run").value = run.run;
  byId("base").value = view.base?.run ?? "";
  runTable.choose(run.run);
  drawTiles();
  drawSeeds();
  drawCharts();
  chooseSeed(run.bySeed.has(view.seed) ? view.seed : (seedTable.rows[0] ?? run.cases[0]).seed);
}

function parametersOf(run) {
  return Object.entries(run.parameters).map((pair) => pair.join("=")).join(" ");
}

function connectControls() {
  const options = () => [...RUNS].reverse().map((run) => {
    const about = run.comment || parametersOf(run);
    return new Option(about ? `${run.run}: ${about.slice(0, 80)}` : run.run, run.run);
  });
  byId("run").append(...options());
  byId("base").append(new Option("none", ""), ...options());
  byId("base-choice").hidden = RUNS.length < 2;
  byId("axis").append(...["seed", ...REPORT.features].map((name) => new Option(name)));

  byId("run").onchange = ({ target }) => runTable.onPick(findRun(target.value));
  byId("base").onchange = ({ target }) => chooseRuns(view.run, findRun(target.value));
  byId("axis").onchange = drawCharts;
  byId("filter").oninput = drawSeeds;
  byId("flip").onclick = () => view.base && chooseRuns(view.base, view.run);
  byId("previous-seed").onclick = () => chooseSeed(seedTable.neighbour(-1)?.seed);
  byId("next-seed").onclick = () => chooseSeed(seedTable.neighbour(1)?.seed);
  addEventListener("resize", drawCharts);
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input[type=search], select");
    const isTicking = event.key === " " && event.target.matches("input[type=checkbox]");
    if (isTyping || isTicking || event.ctrlKey || event.metaKey || event.altKey) return;
    const button = { j: "next-seed", k: "previous-seed", x: "flip" }[event.key.toLowerCase()];
    if (button) byId(button).click();
    else if (player?.handleKey(event.key)) event.preventDefault();
  });
}

connectControls();
drawRuns();
chooseRuns(view.run, view.base);

// The plots of the chosen runs.

const onSpot = (spot) => pickSeed(spot.seed, spot.isBase);
const charts = {
  score: new Chart(byId("score-chart"), 175, onSpot),
  difference: new Chart(byId("difference-chart"), 110, onSpot),
  time: new Chart(byId("time-chart"), 125, onSpot),
};

const chosenFeature = () => view.features.find((name) => name === choices.axis);

/** The chosen x axis, with `of(row)` for a row's place on it. */
function chosenAxis() {
  const rows = [view.run, view.base].flatMap((run) => run?.cases ?? []);
  const feature = chosenFeature();
  if (feature === undefined) {
    const seeds = [...new Set(rows.map((row) => row.seed))].sort((a, b) => a.length - b.length || compare(a, b));
    const unbroken = seeds.at(-1) < 1e9 && seeds.at(-1) - seeds[0] === seeds.length - 1;
    const axis = seeds.length ? rankAxis(seeds, unbroken ? Number(seeds[0]) : 0) : numberAxis([]);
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
function pointsOf(rows, axis, height, describe, isBase = false) {
  return rows
    .map((row) => ({ x: axis.of(row), y: height(row), seed: row.seed, isBase, tip: () => `seed ${row.seed}\n${describe(row)}` }))
    .filter(({ x, y }) => x !== undefined && y !== undefined);
}

const level = (y, className) => ({ from: [null, y], to: [null, y], className });
const failures = (run) => run.cases.filter((row) => !accepted(row));
const scaleWords = () => `${view.scale.label} (${view.scale.sign > 0 ? "higher" : "lower"} is better)`;

/** Add to a chart the trend of some points on a numeric axis, or else their mean. */
function addSummary(chart, points, className) {
  const line = chart.axis.isNumeric && trend(points.filter((point) => !chart.isOutlier(point.y)));
  if (line) {
    chart.lines.push({ ...line, className });
    chart.caption.push([`r = ${line.r.toFixed(2)}`, className]);
  } else if (points.length) {
    chart.lines.push(level(mean(points.map((point) => point.y)), `${className} dashed`));
  }
}

function scoreChart(axis) {
  const caption = [[capitalised(scaleWords())]];
  const values = [view.run, view.base].flatMap((run) => run?.cases.map(valueOf) ?? []);
  const chart = { axis, caption, layers: [], lines: [], isOutlier: outlierTest(values.filter((y) => y !== undefined)) };
  const sides = [[view.base, "base", "base"], [view.run, "shown", "bad"]].filter(([run]) => run);
  for (const [run, className] of sides) {
    const points = pointsOf(run.cases, axis, valueOf, (row) => `run ${run.run}: ${showValue(valueOf(row))}`, run === view.base);
    chart.layers.push({ points, className, shape: "dot" });
    caption.push([`● run ${run.run}`, className]);
    addSummary(chart, points.filter(counts(run)), className);
  }
  for (const [run, , className] of sides) {
    const points = pointsOf(failures(run), axis, () => null, (row) => `run ${run.run}: ${row.verdict}`, run === view.base);
    chart.layers.push({ points, className, shape: "cross" });
    if (points.length) caption.push([`✕ failed in run ${run.run}`, className]);
  }
  return chart;
}

function differenceChart(axis) {
  const points = pointsOf(view.run.cases, axis, change, (row) => showChange(change(row)));
  const shape = chosenFeature() === undefined ? "bar" : "dot";
  const layers = ["muted", "good", "bad"].map((className) =>
    ({ points: points.filter((point) => tone(point.y, view.scale.sign) === className), className, shape }));
  const title = `Run ${view.run.run} minus run ${view.base.run}, on the ${counted(points.length, "seed")} in both`;
  const isOutlier = outlierTest(points.map((point) => point.y));
  const chart = { axis, caption: [[title]], layers, lines: [level(0, "muted")], isOutlier };
  addSummary(chart, points, "shown");
  return chart;
}

function timeChart(axis) {
  const { cases, time_limit: limit } = view.run;
  const points = (rows) => pointsOf(rows, axis, (row) => row.seconds, (row) => `${row.verdict}, ${seconds(row.seconds)}`);
  const layers = [
    { points: points(cases.filter(accepted)), className: "muted", shape: "dot" },
    { points: points(failures(view.run)), className: "bad", shape: "cross" },
  ];
  const limitIsNear = limit && limit <= 10 * most(cases.map((row) => row.seconds));
  const caption = limitIsNear ? [["Seconds"], ["- - limit", "bad"]] : [["Seconds"]];
  return { axis, caption, layers, lines: limitIsNear ? [level(limit, "bad dashed")] : [] };
}

function drawCharts() {
  const axis = chosenAxis();
  const hasPairs = Boolean(view.comparison?.differences);
  fillMenu(byId("axis"), [["", "seed"], ...view.features.map((name) => [name, name])], chosenFeature() ?? "");
  byId("difference-chart").hidden = !hasPairs;
  charts.score.draw(scoreChart(axis));
  if (hasPairs) charts.difference.draw(differenceChart(axis));
  charts.time.draw(timeChart(axis));
  ringChosenSeed();
}

function ringChosenSeed() {
  for (const chart of Object.values(charts)) {
    const isBase = view.other && chart === charts.score;
    chart.highlight((spot) => spot.seed === view.seed && spot.isBase === isBase);
  }
}

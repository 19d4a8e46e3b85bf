// Each match in order, with the champion's line through them; and a match that is going, seed by seed.

const matchChart = new Chart(byId("match-chart"), 160, ({ match }) => openMatch(match));
const goingChart = new Chart(byId("going-chart"), 110);
const matchTable = new Table(byId("match-table"), {
  key: (match) => match.match,
  onPick: (match) => openMatch(match),
  look: (match) => (canOpenMatch(match) ? {} : { className: "muted", title: `For its cases: ahc report ${match.base} ${match.run}` }),
  sortBy: "match",
  rising: false,
});

const allMatches = () => (view.listing?.matches ?? []).filter(stateOf); // A run may have been removed since.
const canOpenMatch = ({ run, base }) => runNamed(run) && runNamed(base);
const isGoing = (match) => !match.hasEnded && stateOf(match).going;
const matchTone = (match) => (match.hasEnded ? TONES[match.result] ?? "muted" : "shown");
const shownMatch = () => allMatches().findLast(({ run, base }) => [run, base].every((id) => id === view.run.run || id === view.base?.run));

function openMatch(match) {
  if (!canOpenMatch(match)) return;
  chosenBase = undefined;
  chooseAndLoad({ run: String(match.run), base: String(match.base), ...NO_SEED });
}

function resultOf(match) {
  const word = match.outdated ? "old scorer" : match.result?.toUpperCase() ?? (isGoing(match) ? "going" : "not ended");
  return match.tookTitle ? `${word} ★` : word;
}

function commentOf(match) {
  const { comment, overrides } = stateOf(match);
  const own = Object.fromEntries(Object.entries(overrides).filter(([name]) => !Object.hasOwn(match.both, name)));
  const both = valuesText(match.both);
  return [comment, valuesText(own), both && `(both with ${both})`, match.metAgain && "(opens their later match)"].filter(Boolean).join(" ");
}

/** A match stands at its baseline's height plus its gain. One that has no such place is marked at the foot. */
function drawMatchChart(matches) {
  const points = matches.map((match, x) => {
    const y = match.from === null || match.gain === undefined ? null : match.from + match.gain;
    const size = match.gainText && `${match.gainText}${match.interval ? ` (${match.intervalText})` : ""}`;
    const tip = () => [`run ${match.run} against ${match.base}: ${resultOf(match)}`, size, commentOf(match).slice(0, 80)].filter(Boolean).join("\n");
    return { x, y, match, tip };
  });
  const placed = points.filter(({ y }) => y !== null);
  const [failed, apart] = [true, false].map((wanted) => points.filter(({ y, match }) => y === null && (match.result === "failed") === wanted));
  const steps = points.filter(({ match }) => match.line).flatMap(({ x, match: { line: [before, after] } }) =>
    [[x - 0.5, before, x, before], [x, before, x, after], [x, after, x + 0.5, after]]
      .map(([x1, y1, x2, y2]) => ({ from: [x1, y1], to: [x2, y2], className: "champion" })));
  // A heavy loss would flatten the line, so the scale ends a few times the line's rise, or a usual gain, beyond it.
  const levels = [0, ...steps.map(({ to }) => to[1])];
  const sizes = placed.map(({ match }) => most((match.interval ?? [match.gain]).map(Math.abs))).sort(compare);
  const reach = Math.max(most(levels) - least(levels), 3 * (sizes[sizes.length >> 1] ?? 0)) || Infinity;
  const [low, high] = [least(levels) - reach, most(levels) + reach];
  const isOutlier = (y) => y < low || y > high;
  const intervals = placed.filter(({ y, match }) => match.interval && !isOutlier(y)).map(({ x, match }) => {
    const [from, to] = match.interval.map((end) => [x, Math.min(Math.max(match.from + end, low), high)]);
    return { from, to, className: `${matchTone(match)} interval` };
  });
  matchChart.draw({
    axis: rankAxis(matches.map(({ run }) => String(run))),
    caption: [
      [`Gains added up, in ${scaleWords()}, by run`],
      steps.length && ["— the champion", "champion"],
      failed.length && ["✕ failed", "bad"],
      apart.length && ["● at the foot: not comparable"],
    ].filter(Boolean),
    layers: [
      ...["muted", "shown", "bad", "good"].map((className) => ({ points: placed.filter(({ match }) => matchTone(match) === className), className, shape: "dot" })),
      { points: failed, className: "bad", shape: "cross" },
      { points: apart, className: "muted", shape: "dot" },
    ],
    lines: [...steps, ...intervals],
    isOutlier,
  });
  const shown = shownMatch();
  matchChart.highlight(({ match }) => match === shown);
}

function drawGoingChart(matches) {
  const going = matches.filter((match) => isGoing(match) && match.soFar?.length);
  const match = going.find(({ run }) => run === view.run.run) ?? going.at(-1);
  byId("going-chart").hidden = !match;
  if (!match) return;
  const line = (column, className) => ({
    shape: match.soFar.length > 1 ? "line" : "dot",
    className,
    points: match.soFar.map((row) => {
      const [seeds, gain, ...ends] = row;
      return { x: seeds, y: row[column], tip: () => `${counted(seeds, "seed")}: ${showChange(gain)} (${ends.map(showChange).join(" to ")})` };
    }),
  });
  const seeds = match.soFar.map(([each]) => each);
  goingChart.draw({
    axis: numberAxis(seeds),
    caption: [[`Run ${match.run} minus run ${match.base}, after ${counted(seeds.at(-1), "seed")}: ${match.gainText ?? "it has failed"}`], ["- - interval"]],
    layers: [line(2, "muted dashed"), line(3, "muted dashed"), line(1, "shown")],
    lines: [level(0, "muted")],
  });
}

function drawMatches() {
  const matches = allMatches();
  byId("matches").hidden = !matches.length;
  if (!matches.length) return;
  drawMatchChart(matches);
  drawGoingChart(matches);
  matchTable.fill([
    { name: "match", value: (match) => match.match, text: ({ run, base }) => `${run} vs ${base}` },
    { name: "comment", value: commentOf, isText: true },
    { name: "result", value: resultOf, className: matchTone, isText: true },
    { name: "gain", value: (match) => match.gain, text: (match) => match.gainText ?? "" },
    { name: "interval", value: (match) => match.interval?.[0], text: (match) => match.intervalText ?? "" },
  ], matches, true);
  const shown = shownMatch()?.match;
  matchTable.choose(shown, shown !== matchTable.chosen);
}

// The curves of the chosen seed, from its solver's [TRACE] lines, with the other run's over them.

const KEY_COLOURS = 8; // As in the style sheet.
const MOST_PANELS = 24;
const KEY_STRIDE = 1 / 20; // Of the x axis.

let keyedShare = 1; // Where on the x axis the keys have got to. It stays for the next panel and the next seed.

/** The pointer or the arrow keys pick a place on the x axis, and the tip has every curve's value there. */
class CurveChart extends Chart {
  constructor() {
    super(make("figure", { tabIndex: 0 }), 130);
    const clear = () => { this.highlight(() => false); showTip(null, null); };
    this.figure.onpointerleave = this.figure.onblur = clear;
    this.figure.onfocus = () => requestAnimationFrame(() => this.figure.matches(":focus-visible") && this.read());
    this.figure.onkeydown = (event) => {
      const change = { ArrowLeft: -KEY_STRIDE, ArrowRight: KEY_STRIDE, Home: -1, End: 1 }[event.key];
      if (!change || event.altKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      keyedShare = Math.min(Math.max(keyedShare + change, 0), 1);
      this.read();
    };
  }

  read() {
    const xs = this.spots.map(({ x }) => x);
    const { left, top } = this.picture.getBoundingClientRect();
    const place = { clientX: left + least(xs) + keyedShare * (most(xs) - least(xs)), clientY: top - 12 };
    showTip(place, this.nearest(place, Infinity)?.point.tip());
  }

  nearest(event, reach = REACH) {
    const x = event.clientX - this.picture.getBoundingClientRect().left;
    const closest = new Map();
    for (const spot of this.spots) {
      const best = closest.get(spot.point.name);
      if (!best || Math.abs(spot.x - x) < Math.abs(best.x - x)) closest.set(spot.point.name, spot);
    }
    const points = [...closest.values()].filter((spot) => Math.abs(spot.x - x) <= reach).map((spot) => spot.point);
    this.highlight((point) => points.includes(point));
    const tip = () => points.map(({ name, value, at }) => `${name}: ${show(value)} at ${at}`).join("\n");
    return points.length ? { point: { tip } } : null;
  }
}

/** Ticks for an axis whose places are logarithms. */
function logTicks(low, high, count) {
  const label = (value) => (value >= 1e15 || value < 1e-4 ? value.toExponential(0) : numberTicks(value / 2, value * 1.01, 1, value)[0][1]);
  return roundNumbers(low, high, count, 1).values.map((power) => [power, label(Number(`1e${power}`))]);
}

/** A plain axis would press a quarter of these values against 0. */
function needsLogAxis(values) {
  const ordered = Float64Array.from(values).sort();
  return ordered[0] > 0 && ordered.at(-1) >= 100 * ordered[0] && ordered[ordered.length >> 2] < ordered.at(-1) / 15;
}

/** One or two keys have their run's colour, and the second is dashed. More have a colour each, and the other run is dotted. */
function curvePanel(name, sides, own, axis, xName) {
  const lines = sides.flatMap(({ run, curves }) => (new Map(curves.panels).get(name) ?? []).map((line) => ({ ...line, run })));
  const keys = [...new Set(lines.map((line) => line.key))];
  const isLog = needsLogAxis(lines.flatMap((line) => line.points.map(([, y]) => y)));
  const isByKey = keys.length > 2;
  const layers = lines.map(({ key, points, run }) => ({
    shape: points.length > 1 ? "line" : "dot",
    className: isByKey ? `key${keys.indexOf(key) % KEY_COLOURS}${run === own ? "" : " dotted"}` : `${colourOf(run)}${keys.indexOf(key) ? " dashed" : ""}`,
    points: points.map(([x, value]) => ({ x, y: isLog ? Math.log10(value) : value, value, name: `run ${run.run} ${key}`, at: `${xName} ${show(x)}` })),
  })).reverse();
  const caption = isByKey
    ? [[`${name}:`], ...keys.map((key, index) => [key.replace(`${name}.`, ""), `key${index % KEY_COLOURS}`])]
    : keys.map((key, index) => [keys.length > 1 ? `${index ? "- -" : "—"} ${key}` : key]);
  const runs = [...new Set(lines.map((line) => line.run))];
  caption.push(...runs.map((run) => [`${!isByKey ? "" : run === own ? "solid: " : "dotted: "}run ${run.run}`, colourOf(run)]));
  if (!runs.includes(own)) caption.unshift([`Not in run ${own.run}:`, "bad"]);
  caption.push([`by ${xName}${isLog ? ", log axis" : ""}`]);
  return { caption, axis, layers, lines: [], yTicks: isLog ? logTicks : numberTicks };
}

let curveCharts = []; // Each with what it draws.
let curvesWidth;

/** `cases` are {run, row, curves}: the shown one, and the other run's if it has the seed. */
function drawCurves(cases) {
  const traced = cases.filter(({ curves }) => curves?.panels.length);
  const xName = traced[0]?.curves.x;
  const sides = traced.filter(({ curves }) => curves.x === xName);
  const names = [...new Set(sides.flatMap(({ curves }) => curves.panels.map(([name]) => name)))];
  const axis = numberAxis(sides.flatMap(({ curves }) => curves.panels.flatMap(([, lines]) => lines.flatMap(({ points }) => points.map(([x]) => x)))));
  curveCharts = names.slice(0, MOST_PANELS).map((name) => [new CurveChart(), curvePanel(name, sides, cases[0].run, axis, xName)]);
  const notes = cases.flatMap((each) => {
    const { run, row, curves } = each;
    const words = curves ? [...curves.notes] : REPORT.traced?.includes(run.key) ? [`Its curves are left out of this file. For them: ahc trace ${isReplay(run) ? `${view.base.run} ${view.run.run}` : run.run} --seed ${row.seed}`] : [];
    if (traced.includes(each) && !sides.includes(each)) words.unshift(`Its curves are not drawn, as their x axis is ${curves.x}.`);
    return words.length ? make("p", { className: "muted" }, make("span", { className: colourOf(run) }, `Run ${run.run}: `), words.join(" ").replaceAll("`", "")) : [];
  });
  if (names.length > MOST_PANELS) notes.push(make("p", { className: "muted" }, `Left out: ${counted(names.length - MOST_PANELS, "more panel")}.`));
  for (const [id, children] of [["curves", curveCharts.map(([chart]) => chart.figure)], ["convergence", notes]]) {
    changeCase(() => keepingFocus(Object.assign(byId(id), { hidden: !children.length, ariaBusy: null }), children));
  }
  curvesWidth = undefined;
  fitCurves();
}

function fitCurves() {
  if (!curveCharts.length || curvesWidth === byId("curves").clientWidth) return;
  curvesWidth = byId("curves").clientWidth;
  for (const [chart, panel] of curveCharts) chart.draw(panel);
}

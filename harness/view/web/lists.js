// The table of seeds and the table of runs.

const seedTable = new Table(byId("seeds"), {
  key: (row) => row.seed,
  onPick: (row) => pickSeed(row.seed),
  onMove: (row) => chooseSeed(row.seed),
  onSort: (name, rising) => step({ sort: `${rising ? "" : "-"}${name}` }),
});
const runTable = new Table(byId("runs"), {
  key: (run) => run.run,
  onPick: (run) => source.canOpen(run) && chooseRun(run.run),
  look: (run) => (source.canOpen(run) ? {} : {
    className: "muted", title: figuresOf(run) ? `For its cases: ahc report ${run.run}` : `It has no finished case${REPORT.where ? ` with ${REPORT.where}` : ""}`,
  }),
  sortBy: "run",
  rising: false,
});

const figuresOf = (run) => view.listing?.figures?.[run.run];
const valuesText = (values) => Object.entries(values ?? {}).map((pair) => pair.join("=")).join(" ");
const parametersOf = (run) => valuesText({ ...run.overrides, ...run.parameters });
const marksOf = (run) => [...run.tags, ...(run.outdated ? ["old scorer"] : []), ...(run.unranked ? ["unranked"] : [])];
const isChampion = (run) => run.tags.includes("champion");

function nameOf(run) {
  const about = [...marksOf(run).map((mark) => `[${mark}]`), valuesText(run.overrides), run.comment || valuesText(run.parameters)].filter(Boolean).join(" ");
  return about ? `${run.run}: ${about.slice(0, 80)}` : String(run.run);
}

/** A test of rows for seeds, ranges (15-20, 15- or -20), verdicts and "failed"; a row has to meet one of them. */
function filterOf(text) {
  const words = text.toUpperCase().replace(/(\d)\s*-(?:\s*(?=\d))?/g, "$1-").split(/[\s,]+/).filter(Boolean);
  const tests = words.map((word) => {
    if (/^\d*-?\d*$/.test(word)) {
      const [first, last = first] = word.split("-");
      return (row) => BigInt(row.seed) >= BigInt(first) && (!last || BigInt(row.seed) <= BigInt(last));
    }
    return (row) => row.verdict.startsWith(word) || (!accepted(row) && "FAILED".startsWith(word));
  });
  return (row) => !tests.length || tests.some((test) => test(row));
}

function seedColumns() {
  const { name, sign, scoreSign } = view.scale;
  const changeColumn = (title, value, text, better) =>
    ({ name: title, value, text: (row) => text(value(row)), className: (row) => tone(value(row), better) });
  const columns = [
    { name: "seed", value: (row) => BigInt(row.seed), text: (row) => row.seed },
    { name: "verdict", value: (row) => row.verdict, className: (row) => (accepted(row) ? "good" : "bad") },
    { name: "score", value: (row) => scoreOf(row) ?? -scoreSign * Infinity, text: (row) => show(scoreOf(row)) },
    isScaled() && { name, value: (row) => (accepted(row) ? row.value : -sign * Infinity), text: (row) => showValue(row.value) },
    view.base && changeColumn("difference", change, showChange, sign),
    source.runs.length > 2 && changeColumn("to best", (row) => row.gap, signed, scoreSign),
    { name: "seconds", value: (row) => row.seconds, text: (row) => row.seconds.toFixed(3) },
  ].filter(Boolean);
  for (const feature of view.features) {
    const taken = columns.some((column) => column.name === feature);
    columns.push({ name: taken ? `${feature} (data)` : feature, value: (row) => dataOf(row, feature) });
  }
  return columns;
}

/** Unless the reader has chosen an order, the worst seed comes first. */
function drawSeeds({ keepPlace = false } = {}) {
  const columns = seedColumns();
  const [, minus, name] = (choices.sort ?? "").match(/^(-?)(.*)$/s);
  Object.assign(seedTable, columns.some((column) => column.name === name)
    ? { sortBy: name, rising: !minus }
    : { sortBy: isScaled() ? view.scale.name : "score", rising: view.scale.sign > 0 });
  const wanted = choices.filter ?? "";
  seedTable.fill(columns, view.run.cases.filter(filterOf(wanted)), keepPlace);
  byId("no-seeds").hidden = seedTable.rows.length > 0;
  byId("no-seeds").textContent = view.run.cases.length
    ? `No seed of run ${view.run.run} matches “${wanted}”. Write a seed, a range like 0-9, a verdict or “failed”.`
    : `Run ${view.run.run} has no finished case${choices.where ? ` with ${choices.where}` : ""}.`;
}

const LOCAL_TIME = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "short" }); // As in ISO 8601.
const LOCAL_ZONE = new Intl.DateTimeFormat("en-US", { timeZoneName: "short" });

function localTime(text) {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) return text;
  return `${LOCAL_TIME.format(time)} ${LOCAL_ZONE.formatToParts(time).at(-1).value}`;
}

let runsShown = [];

function drawRuns() {
  drawMatches();
  const wanted = [source.runs, view.listing, view.reading];
  if (wanted.every((each, index) => each === runsShown[index])) return;
  runsShown = wanted;
  const figure = (name, value, text) => ({
    name, value: (run) => (figuresOf(run) && value(figuresOf(run))) ?? undefined, text: (run) => (figuresOf(run) ? text(figuresOf(run), run) : ""),
  });
  const words = (name, value) => ({ name, value, isText: true });
  const tags = source.runs.some((run) => marksOf(run).length) && words("tags", (run) => marksOf(run).join(" "));
  const hasMatches = source.runs.some((run) => figuresOf(run)?.match);
  const hasValues = source.runs.some((run) => Object.keys(run.overrides).length);
  runTable.fill([
    { name: "run", value: (run) => run.run, text: (run) => `${isChampion(run) ? "★ " : ""}${run.run}` },
    words("comment", (run) => run.comment),
    hasMatches ? { ...words("match", (run) => figuresOf(run)?.match), className: (run) => TONES[figuresOf(run)?.result] ?? "" } : tags,
    hasValues && words("parameters", parametersOf),
    { ...figure("accepted", (t) => t.accepted, (t) => `${show(t.accepted)} / ${show(t.cases)}`),
      className: (run) => (figuresOf(run)?.accepted < figuresOf(run)?.cases ? "bad" : "") },
    figure(`mean, ${view.scale.name}`, (t) => t.mean, (t, run) => (run.outdated ? "old scorer" : t.meanText)),
    view.scale.name !== "relative" && figure("relative", (t) => t.relative, (t) => (t.relative === null ? "" : `${t.relative.toFixed(2)}%`)),
    hasMatches && tags, // After the means, which would else be out of sight.
    figure("longest", (t) => t.longest_seconds, (t) => seconds(t.longest_seconds)),
    { ...words("started", (run) => Date.parse(run.started)), text: (run) => localTime(run.started) },
    words("state", (run) => (run.done < run.planned ? `${stateInWords(run)}, ${show(run.done)} of ${show(run.planned)}` : run.state)),
    words("commit", (run) => run.git_commit?.slice(0, 7)),
    !hasValues && words("parameters", parametersOf),
  ].filter(Boolean), source.runs, true);
  const { error, warning, seeds } = view.listing ?? {};
  const basis = seeds && `The means are over seeds ${seeds.length > 40 ? `${seeds.slice(0, 40)}…` : seeds}; a run that lacks some of those has none.`;
  const note = error ?? [basis, warning].filter(Boolean).join(" ");
  Object.assign(byId("runs-note"), { hidden: !note, textContent: note ?? "" });
}

// What the reader chooses, by menu, click, key or address, and how that reaches the screen.

// As in the address: run, base ("" for none), seed, of (the run whose case is shown, if it is the
// base), axis, sort, filter, by, beside, where and scoring.
let choices = {};
let chartWidth;
let loading = 0; // Counts requests for a view; only the last one's answer is drawn.

function remember(changes, options) {
  Object.assign(choices, changes);
  address.write(choices, options);
}

const openable = () => source.runs.filter((run) => source.canOpen(run));

/** The runs that the choices name. By default, the last that has cases against the one before. */
function chosenRuns() {
  const named = (id) => openable().find((run) => String(run.run) === id);
  const played = openable().filter((run) => run.done !== 0);
  const run = named(choices.run) ?? played.at(-1) ?? openable().at(-1);
  const base = choices.base === "" ? undefined : named(choices.base) ?? played[played.indexOf(run) - 1];
  const lost = [choices.run, choices.base].find((id) => id && !named(id));
  if (lost) notify("lost", `Run ${lost} is not here${REPORT.live ? "" : `; for it: ahc report ${lost}`}.`);
  return { run: run?.run, base: base === run ? undefined : base?.run };
}

/** Fetch and draw what the choices name. With `keepPlace`, the same runs have only gained cases. */
function load({ keepPlace = false } = {}) {
  const wanted = { ...chosenRuns(), where: choices.where ?? REPORT.where, scoring: choices.scoring };
  const request = ++loading;
  drawMenus(wanted);
  notify("empty", wanted.run ? undefined : "There are no runs yet. Start one, with `ahc --seeds 0-9`, and it appears here.");
  if (!wanted.run) return document.body.classList.add("empty");
  remember({ run: String(wanted.run), base: choices.base === "" ? "" : wanted.base?.toString() });
  if (!keepPlace) document.body.ariaBusy = "true";
  source.view(wanted, (answer) => {
    if (request !== loading) return;
    document.body.ariaBusy = null;
    notify("view", answer.error);
    if (!answer.error || !keepPlace) document.body.classList.toggle("empty", Boolean(answer.error));
    if (answer.error) return;
    const reading = `${answer.scale.name} ${wanted.where}`;
    if (view.reading !== reading) Object.assign(view, { reading, listing: undefined });
    drawView(answer, keepPlace);
    const { runs } = source;
    if (view.listing && view.listed === runs) return;
    source.listing(wanted, (listing) => {
      if (view.reading !== reading || listing.isLost) return;
      Object.assign(view, { listing, listed: runs });
      drawRuns();
    });
  });
}

function drawView({ scale, features, by, comparison, runs }, keepPlace) {
  for (const run of runs) run.bySeed ??= new Map(run.cases.map((row) => [row.seed, row]));
  const isAnotherRun = view.run?.run !== runs.at(-1).run;
  Object.assign(view, { scale, features, by, comparison, run: runs.at(-1), base: runs.at(-2) });
  notify("run", view.run.warning);
  notify("selection", !REPORT.live && REPORT.where ? `Only the cases with ${REPORT.where}.` : undefined);
  byId("scoring").value = scale.name;
  drawTiles();
  drawComparison();
  drawSeeds({ keepPlace });
  drawCharts();
  chartWidth = byId("plots").clientWidth;
  drawRuns();
  if (isAnotherRun) runTable.choose(view.run.run);
  if (REPORT.live) drawProgress();
  const { seed } = choices;
  const inBase = view.base?.bySeed.has(seed) && choices.of === String(view.base.run);
  const first = (choices.filter && seedTable.rows[0]) || view.run.cases[0];
  chooseSeed(inBase || view.run.bySeed.has(seed) ? seed : first?.seed, inBase, { scroll: !keepPlace });
}

function drawMenus({ run, base }) {
  const runs = openable().reverse().map((each) => [String(each.run), nameOf(each)]);
  fillMenu(byId("run"), runs, String(run));
  fillMenu(byId("base"), [["", "none"], ...runs.filter(([id]) => id !== String(run))], String(base ?? ""));
  byId("base-choice").hidden = runs.length < 2;
}

/** Show a seed of the run, or with `other` of the base. */
function chooseSeed(seed, other = false, { scroll = true } = {}) {
  Object.assign(view, { seed, other: Boolean(other) });
  remember({ seed, of: other ? String(view.base.run) : undefined });
  seedTable.choose(seed, scroll);
  ringChosenSeed();
  drawCase();
}

/** Show a seed that was clicked. In a narrow window, the case then covers the tables. */
function pickSeed(seed, other) {
  byId("case").classList.add("raised");
  chooseSeed(seed, other);
}

/** Go to a run's worst seed. The base stays, unless it is that run: then the two change places. */
function chooseRun(id, base = choices.base === String(id) ? choices.run : choices.base) {
  if (String(id) === choices.run) return;
  notify("lost", undefined);
  remember({ run: String(id), base: base?.toString(), seed: undefined, of: undefined }, { step: true });
  load();
}

function chooseAndLoad(changes) {
  notify("lost", undefined);
  remember(changes, { step: true });
  load();
}

function flip() {
  if (sides()[1]?.bySeed.has(view.seed)) chooseSeed(view.seed, !view.other, { scroll: false });
}

function stepSeed(offset) {
  const row = seedTable.neighbour(offset);
  if (row) chooseSeed(row.seed);
}

function followAddress() {
  choices = address.read();
  byId("filter").value = choices.filter ?? "";
  byId("where").value = choices.where ?? REPORT.where;
  byId("beside").checked = choices.beside !== "no";
}

// Keys

const KEYS = [
  ["J, K", "The next or the previous seed in the table"],
  ["X", "This seed in the other run"],
  ["W", "The worst seed"],
  ["/", "Find a seed; Enter opens it"],
  ["↓, ↑, Enter", "In a table: the next or the previous row, and open it"],
  ...(player?.keys ?? []),
  ["?", "This list"],
];
const SHORTCUTS = new Map(Object.entries({
  j: () => stepSeed(1),
  k: () => stepSeed(-1),
  x: flip,
  w: () => view.run.cases.length && chooseSeed(view.run.cases[0].seed),
  "/": () => { byId("filter").focus(); byId("filter").select(); },
  "?": () => byId("keys").showModal(),
  escape: () => byId("case").classList.remove("raised"),
}));

/** A menu keeps only Up, Down and Enter for itself, so shortcuts go on working after it is used. */
function onKey(event) {
  const { target, key } = event;
  const isPressing = key === " " && target.matches("button, summary, input[type=checkbox]");
  const isElsewhere = target.matches("input[type=search], option") || byId("keys").open || !view.run;
  if (isPressing || isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = SHORTCUTS.get(key.toLowerCase());
  shortcut?.();
  const isSideways = target.matches("select") && ["ArrowLeft", "ArrowRight"].includes(key);
  if (shortcut || player?.handleKey(key) || isSideways) event.preventDefault();
}

function connectControls() {
  const on = (id, kind, handle) => byId(id).addEventListener(kind, (event) => handle(event.target, event));
  on("run", "change", ({ value }) => chooseRun(value));
  on("base", "change", ({ value }) => chooseAndLoad({ base: value, of: undefined }));
  on("scoring", "change", ({ value }) => chooseAndLoad({ scoring: value }));
  for (const kind of ["change", "search"]) {
    on("where", kind, ({ value }) => value !== (choices.where ?? REPORT.where) && chooseAndLoad({ where: value }));
  }
  on("where", "keydown", (input, { key }) => key === "Enter" && input.blur());
  on("axis", "change", ({ value }) => { remember({ axis: value || undefined }); drawCharts(); });
  on("by", "change", ({ value }) => { remember({ by: value }); drawBreakdown(); });
  on("beside", "change", ({ checked }) => { remember({ beside: checked ? undefined : "no" }); drawCase(); });
  on("filter", "input", ({ value }) => { remember({ filter: value || undefined }); drawSeeds(); });
  on("filter", "keydown", (input, { key }) => {
    if (key !== "Enter" || !seedTable.rows.length) return;
    pickSeed(seedTable.rows[0].seed);
    input.blur();
  });
  on("diff", "toggle", drawDiff);
  on("flip", "click", flip);
  on("previous-seed", "click", () => stepSeed(-1));
  on("next-seed", "click", () => stepSeed(1));
  on("close-case", "click", SHORTCUTS.get("escape"));
  on("show-keys", "click", SHORTCUTS.get("?"));
  on("copy-input", "click", () => copyFile("input"));
  on("copy-output", "click", () => copyFile("output"));
  byId("key-list").append(...KEYS.flatMap(([keys, effect]) => [make("dt", {}, keys), make("dd", {}, effect)]));
  byId("reading-options").hidden = !REPORT.live;
  fillMenu(byId("scoring"), (REPORT.scorings ?? []).map((name) => [name, name]));

  new ResizeObserver(() => {
    const hasChanged = chartWidth !== byId("plots").clientWidth;
    chartWidth = byId("plots").clientWidth;
    if (hasChanged && view.run) requestAnimationFrame(() => { drawCharts(); drawHistory(); });
  }).observe(byId("plots"));
  addEventListener("keydown", onKey);
  addEventListener("popstate", () => { followAddress(); load(); });
}

connectControls();
followAddress();
let isFirstUpdate = true;
source.watch((error) => {
  notify("runs", error);
  if (error) return;
  const last = source.runs.at(-1);
  if (last && (last.contest !== REPORT.contest || last.objective !== REPORT.objective) && REPORT.live) {
    location.replace("/"); // Another contest has begun, which may have another viewer.
    return;
  }
  if (REPORT.live) drawProgress(isFirstUpdate);
  isFirstUpdate = false;
  load({ keepPlace: chosenRuns().run === view.run?.run && !document.body.ariaBusy });
});

// What the reader chooses, by menu, click, key or address, and how that reaches the screen.

// As in the address: run, base ("" for none), seed, of (the run whose case is shown, if it is the
// base), turn, axis, sort, filter, by, also, beside, where and scoring. A bare address means the
// latest run; any other names the runs and the seed on the screen.
let choices = {};
let chosenBase; // By its menu; it stays when another run is chosen.
let adjusted; // The choice that the last step changed bit by bit, if it did.
let opened = {}; // The run, base and seed that the page last showed. They stay when newer ones come.
let chartWidth;
let loading = 0; // Counts requests for a view; only the last one's answer is drawn.
let isKeyHeld = false;
let wasClicked = false; // Whether the focus came by a click, rather than by Tab.

const NO_SEED = { seed: undefined, of: undefined, turn: undefined };

const openable = () => source.runs.filter((run) => source.canOpen(run));
const runNamed = (id) => openable().find((run) => String(run.run) === String(id));

/** The runs that the choices name; else those in `kept`; else the last that has cases, against the run that it met or the one before. */
function chosenRuns(kept = opened) {
  const played = openable().filter((run) => run.done !== 0);
  const run = runNamed(choices.run) ?? runNamed(kept.run) ?? played.at(-1) ?? openable().at(-1);
  const keptBase = run?.run === kept.run ? runNamed(kept.base) : undefined;
  const base = choices.base === "" ? undefined : runNamed(choices.base) ?? keptBase ?? runNamed(run?.against) ?? played[played.indexOf(run) - 1];
  return { run: run?.run, base: base === run ? undefined : base?.run };
}

/** The choices that would be made otherwise when there are newer runs, or other options. */
function onScreen() {
  const reading = REPORT.live && { scoring: view.scale?.name, where: choices.where ?? (REPORT.where || undefined) };
  return { run: opened.run?.toString(), base: opened.run && String(opened.base ?? ""), seed: opened.seed, ...reading };
}

/** Make a choice that Back undoes. Those in a row that are `adjusting` the same thing are undone at once. */
function step(changes, adjusting) {
  const isNew = !isKeyHeld && !(adjusting && adjusting === adjusted);
  const { scoring } = choices; // It may be on its way.
  choices = { ...choices, ...(choices.seed !== opened.seed && NO_SEED), ...onScreen(), ...(scoring && { scoring }), ...changes };
  adjusted = adjusting;
  for (const topic of ["lost", "seed"]) notify(topic, undefined);
  address.write(choices, { before: isNew ? { ...opened } : undefined });
}

/** Add to an address what it has left to the page, unless it is bare or waits for a run. */
function completeAddress() {
  if (!Object.keys(choices).length || notices.get("lost")?.[0]) return;
  for (const [name, value] of Object.entries(onScreen())) choices[name] ??= value;
  address.write(choices);
}

/** Fetch and draw what the choices name. With `keepPlace`, the same runs have only gained cases. */
function load({ keepPlace = false } = {}) {
  const runs = chosenRuns();
  const wanted = { ...runs, where: choices.where ?? REPORT.where, scoring: choices.scoring };
  const request = ++loading;
  const lost = [choices.run, choices.base, opened.run].find((id) => id && !runNamed(id));
  notify("lost", lost && `Run ${lost} is not here${REPORT.live ? "" : `; for it: ahc report ${lost}`}.`);
  opened = { ...runs, seed: runs.run === opened.run ? opened.seed : undefined };
  drawMenus(wanted);
  notify("empty", wanted.run ? undefined : `There are no runs${REPORT.objective ? ` of ${REPORT.contest}` : ""} yet. Start one, with \`ahc try\`, and it appears here.`);
  if (!wanted.run) return document.body.classList.add("empty");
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
    const listed = source.runs;
    if (view.listing && view.listed === listed) return;
    source.listing(wanted, (listing) => {
      if (view.reading !== reading || listing.isLost) return;
      Object.assign(view, { listing, listed });
      drawRuns();
    });
  });
}

/** A report names the features of all its runs. */
function varies(name, runs) {
  let first;
  return runs.some(({ cases }) => cases.some((row) => dataOf(row, name) !== undefined && dataOf(row, name) !== (first ??= dataOf(row, name))));
}

function drawView({ scale, features: named, comparison, runs }, keepPlace) {
  const features = named.filter((name) => varies(name, runs));
  for (const run of runs) run.bySeed ??= new Map(run.cases.map((row) => [row.seed, row]));
  const isAnotherRun = view.run?.run !== runs.at(-1).run;
  Object.assign(view, { scale, features, comparison, run: runs.at(-1), base: runs.at(-2) });
  notify("run", view.run.warning);
  notify("selection", !REPORT.live && REPORT.where ? `Only the cases with ${REPORT.where}.` : undefined);
  byId("scoring").value = scale.name;
  drawTiles();
  drawComparison();
  drawStandings();
  drawCounters();
  drawSeeds({ keepPlace });
  drawCharts();
  chartWidth = byId("plots").clientWidth;
  drawRuns();
  if (isAnotherRun) runTable.choose(view.run.run);
  if (REPORT.live) drawProgress();
  showChosenSeed({ scroll: !keepPlace });
  completeAddress();
}

/** Show the seed that the choices name. If the run lacks it, say so, and show the worst. */
function showChosenSeed(options) {
  const { seed } = choices;
  const inBase = view.base?.bySeed.has(seed) && choices.of === String(view.base.run);
  const isThere = inBase || view.run.bySeed.has(seed);
  const first = view.run.bySeed.get(opened.seed) ?? ((choices.filter && seedTable.rows[0]) || view.run.cases[0]);
  notify("seed", seed && !isThere ? `${whyNoSeed(seed)}${first ? ` Seed ${first.seed} is shown instead.` : ""}` : undefined);
  if (seed && !isThere) raiseCase(false); // It would cover the notice.
  showSeed(isThere ? seed : first?.seed, inBase, options);
}

function whyNoSeed(seed) {
  const { run, seeds } = view.run;
  const where = choices.where ?? REPORT.where;
  if (where) return `Run ${run} has no seed ${seed} among its cases with ${where}.`;
  const isPlanned = /^\d+$/.test(seed) && view.run.state !== "finished" && filterOf(seeds)({ seed });
  return isPlanned ? `Run ${run} has not played seed ${seed} yet.` : `Run ${run} has no seed ${seed}.`;
}

function drawMenus({ run, base }) {
  const runs = openable().reverse().map((each) => [String(each.run), nameOf(each)]);
  fillMenu(byId("run"), runs, String(run));
  fillMenu(byId("base"), [["", "none"], ...runs.filter(([id]) => id !== String(run))], String(base ?? ""));
  byId("base-choice").hidden = runs.length < 2;
}

/** Show a seed of the run, or with `other` of the base. */
function showSeed(seed, other, { scroll = true } = {}) {
  Object.assign(view, { seed, other: Boolean(other) });
  opened.seed = seed;
  seedTable.choose(seed, scroll);
  ringChosenSeed();
  drawCase();
}

function chooseSeed(seed, other = false, options = {}) {
  step({ seed, of: other ? String(view.base.run) : undefined, turn: seed === view.seed ? chosenTurn()?.toString() : undefined });
  showSeed(seed, other, options);
}

const chosenTurn = () => (choices.seed === view.seed && /^\d{1,15}$/.test(choices.turn) ? Number(choices.turn) : undefined);

function chooseTurn(turn) {
  if (turn !== chosenTurn()) step({ turn: turn?.toString() }, "turn");
}

/** In a narrow window, put the case over the tables, or take it away again. */
const raiseCase = (isRaised = true) => byId("case").classList.toggle("raised", isRaised && matchMedia("(max-width: 1000px)").matches);

function pickSeed(seed, other) {
  raiseCase();
  chooseSeed(seed, other);
}

/** Go to a run's worst seed. A base that the reader chose stays, unless it is that run: then the two change places. */
function chooseRun(id, base) {
  if (Number(id) === opened.run && !notices.get("lost")?.[0]) return;
  if (chosenBase !== String(opened.base ?? "")) chosenBase = undefined;
  if (chosenBase === String(id)) chosenBase = String(opened.run);
  chooseAndLoad({ run: String(id), base: base?.toString() ?? chosenBase, ...NO_SEED });
}

function chooseAndLoad(changes) {
  step(changes);
  load();
}

function flip() {
  if (sides()[1]?.bySeed.has(view.seed)) chooseSeed(view.seed, !view.other, { scroll: false });
}

function stepSeed(offset) {
  const row = seedTable.neighbour(offset);
  if (row) chooseSeed(row.seed);
}

function followAddress(before) {
  const { turn } = choices;
  [choices, opened, adjusted] = [address.read(), before ?? {}, undefined];
  if (choices.turn !== turn) caseShown = {};
  if (choices.seed !== view.seed) raiseCase(Boolean(choices.seed));
  byId("filter").value = choices.filter ?? "";
  byId("where").value = choices.where ?? REPORT.where;
  byId("beside").checked = choices.beside !== "no";
}

// Keys

const KEYS = [
  ["J, K", "The next or the previous seed in the table"],
  ["X", "This seed in the other run"],
  ["W", "The worst seed"],
  ...(REPORT.live ? [["I, O", "Copy the input or the output"]] : []),
  ["/", "Find a seed; Enter opens it"],
  ["↓, ↑, Enter", "In a table: the next or the previous row, and open it"],
  ...((player ?? turnPlayer)?.keys ?? []),
  ["C, then →, ←", "Read the curves; Tab goes to the next, and Esc leaves them"],
  ["→, ←", "On the table of several runs: scroll"],
  ["?", "This list"],
];
const CASE_SHORTCUTS = new Map(Object.entries({
  j: () => stepSeed(1),
  k: () => stepSeed(-1),
  x: flip,
  c: () => byId("curves").firstChild?.focus(),
  w: () => view.run.cases.length && chooseSeed(view.run.cases[0].seed),
  ...(REPORT.live && { i: () => copyFile("input"), o: () => copyFile("output") }),
}));
const SHORTCUTS = new Map(Object.entries({
  "/": () => { raiseCase(false); byId("filter").focus(); byId("filter").select(); },
  "?": () => byId("keys").showModal(),
  escape: () => { raiseCase(false); byId("curves").querySelector(":focus")?.blur(); },
}));

/** Act on a key, and say whether it meant anything. One that acts on the case brings it into sight. */
function actOnKey(key) {
  const [onPage, onCase] = [SHORTCUTS, CASE_SHORTCUTS].map((actions) => actions.get(key.toLowerCase()));
  (onPage ?? onCase)?.();
  const isForCase = Boolean(onCase || (player ?? turnPlayer)?.handleKey(key));
  if (isForCase) raiseCase();
  return isForCase || Boolean(onPage);
}

const isPressable = (target) => target.matches("button, summary, input[type=checkbox]");

/** A menu keeps only Up, Down and Enter for itself, so shortcuts go on working after it is used. */
function onKey(event) {
  const { target, key } = event;
  const isElsewhere = target.matches("input[type=search], option") || byId("keys").open || !view.run;
  if (key === "Tab") wasClicked = false;
  const isPress = key === " " && isPressable(target);
  const isScroll = target.id === "standings-table" && key.startsWith("Arrow");
  if (isElsewhere || isScroll || (isPress && !wasClicked) || event.ctrlKey || event.metaKey || event.altKey) return;
  const isSideways = target.matches("select") && ["ArrowLeft", "ArrowRight"].includes(key);
  if (actOnKey(key) || isSideways || isPress) event.preventDefault();
}

function connectControls() {
  const on = (id, kind, handle) => byId(id).addEventListener(kind, (event) => handle(event.target, event));
  on("run", "change", ({ value }) => chooseRun(value));
  on("base", "change", ({ value }) => chooseAndLoad({ base: chosenBase = value, ...NO_SEED }));
  on("scoring", "change", ({ value }) => chooseAndLoad({ scoring: value }));
  for (const kind of ["change", "search"]) {
    on("where", kind, ({ value }) => value !== (choices.where ?? REPORT.where) && chooseAndLoad({ where: value, ...NO_SEED }));
  }
  on("where", "keydown", (input, { key }) => key === "Enter" && input.blur());
  on("axis", "change", ({ value }) => { step({ axis: value || undefined }); drawCharts(); });
  for (const id of ["by", "standings-by"]) {
    on(id, "change", ({ value }) => { step({ by: value }); drawBreakdown(); drawStandings(); });
  }
  on("also", "change", ({ value }) => chooseFurtherRuns([...furtherRuns(), Number(value)]));
  on("beside", "change", ({ checked }) => { step({ beside: checked ? undefined : "no" }); drawCase(); });
  on("filter", "input", ({ value }) => { step({ filter: value || undefined }, "filter"); drawSeeds(); });
  on("filter", "keydown", (input, { key }) => {
    if (key !== "Enter" || !seedTable.rows.length) return;
    pickSeed(seedTable.rows[0].seed);
    input.blur();
  });
  on("standings-table", "scroll", coverCutColumn);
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
    if (hasChanged && view.run) requestAnimationFrame(() => { drawCharts(); drawMatches(); });
  }).observe(byId("plots"));
  new ResizeObserver(() => requestAnimationFrame(fitCurves)).observe(byId("curves"));
  addEventListener("keydown", onKey);
  addEventListener("keydown", ({ repeat }) => { isKeyHeld = repeat; }, { capture: true });
  addEventListener("keyup", (event) => {
    isKeyHeld = false;
    if (event.key === " " && wasClicked && isPressable(event.target) && !byId("keys").open) event.preventDefault(); // Firefox presses now.
  });
  addEventListener("pointerdown", () => { wasClicked = true; isKeyHeld = false; });
  addEventListener("popstate", ({ state }) => { followAddress(state); load(); });
}

connectControls();
followAddress();
let isFirstUpdate = true;
source.watch((error) => {
  notify("runs", error);
  if (error) return;
  if (REPORT.live && !REPORT.objective && source.runs.length) {
    location.reload(); // The store's first run names the contest, which may have a viewer.
    return;
  }
  const { other } = source;
  notify("contest", other ? `Run ${other.run} is of another contest, ${other.contest}. ` : undefined, make("a", { href: "/" }, "Show that contest"));
  if (REPORT.live) drawProgress(isFirstUpdate);
  isFirstUpdate = false;
  load({ keepPlace: chosenRuns().run === view.run?.run && !document.body.ariaBusy });
});

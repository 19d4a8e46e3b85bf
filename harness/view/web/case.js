// The chosen seed: its figures, its picture or replay, its curves, and its stderr.

const player = typeof Player === "undefined" ? null : new Player(byId("replay"), (turn) => chooseTurn(turn));
const turnPlayer = REPORT.live && !player ? new TurnPlayer((turn) => chooseTurn(turn)) : null;

/** The run whose case is shown, and the other one. */
const sides = () => (view.other ? [view.base, view.run] : [view.run, view.base]);

let caseShown = {}; // Lets a late answer for another case be dropped, and spares a redraw of this one.

function drawFacts(element, facts) {
  element.replaceChildren(...facts
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => make("span", {}, `${name} `, make("b", {}, show(value)))));
}

/** Change the panel. If that takes away the element with the focus, the panel gets it. */
function changeCase(change) {
  const wasInside = byId("case").contains(document.activeElement);
  change();
  const isGone = (element) => element.disabled || !element.getClientRects().length || !byId("case").contains(element);
  if (wasInside && isGone(document.activeElement)) byId("case").focus({ preventScroll: true });
}

const drawCase = () => changeCase(fillCase);

function fillCase() {
  const [run, otherRun] = sides();
  const row = run?.bySeed.get(view.seed);
  byId("case").hidden = !row;
  if (!row) {
    caseShown = {};
    player?.load(undefined);
    turnPlayer?.load([]);
    return;
  }
  const otherRow = otherRun?.bySeed.get(row.seed);
  byId("case-title").replaceChildren(`Seed ${row.seed} · `, make("span", { className: view.other ? "base" : "" }, `run ${run.run}`),
    " · ", make("span", { className: accepted(row) ? "good" : "bad" }, row.verdict));
  Object.assign(byId("flip"), {
    hidden: !otherRun, ariaDisabled: String(!otherRow), textContent: `${otherRow ? "See" : "Not in"} run ${otherRun?.run}`,
  });
  drawFacts(byId("case-facts"), [
    ["score", scoreOf(row)],
    [view.scale.name, isScaled() ? showValue(row.value) : undefined],
    [view.other ? `run ${view.run.run} minus this` : "difference", showChange(change(row)) || (otherRow && (counts(run)(row) ? "not paired" : "not counted: a known failure"))],
    ["time", seconds(row.seconds)],
  ]);
  drawFacts(byId("case-data"), [...Object.entries(row.data), ["memory", row.memory ? `${row.memory} MiB` : undefined]]);
  Object.assign(byId("case-message"), { hidden: !row.message, textContent: row.message ?? "" });

  const beside = !player && otherRow && choices.beside !== "no";
  byId("beside-choice").hidden = Boolean(player) || !otherRow;
  const key = [caseKey(run, row), view.other, beside, otherRow && caseKey(otherRun, otherRow)].join();
  if (caseShown.key === key) return turnPlayer?.findSoon();
  const isSameSeed = caseShown.seed === row.seed;
  const mine = caseShown = { key, seed: row.seed };
  const isWanted = () => caseShown === mine;
  const [stderr, note] = [make("div"), make("p", { className: "muted", hidden: true })];
  byId("case-notes").replaceChildren(note, stderr);
  byId(accepted(row) ? "case-data" : "case-message").after(byId("case-notes")); // A failure's stderr says more than its picture.
  showTip(null, null);
  drawTools([]);
  byId("curves").ariaBusy = byId("convergence").ariaBusy = "true"; // They keep their place until the new ones come.
  source.details(run, row, (details) => {
    if (!isWanted()) return;
    retryIfLost(details);
    drawDetails(stderr, run, row, details);
    const own = { run, row, curves: details.curves };
    if (!otherRow) return drawCurves([own]);
    source.details(otherRun, otherRow, (more) => {
      if (!isWanted()) return;
      retryIfLost(more);
      drawCurves([own, { run: otherRun, row: otherRow, curves: more.curves }]);
    });
  });
  if (player) {
    source.drawing(run, row, (drawing) => {
      if (!isWanted()) return;
      retryIfLost(drawing);
      Object.assign(note, { hidden: Boolean(drawing.replay), textContent: drawing.error ?? drawing.note ?? "" });
      changeCase(() => player.load(drawing.replay, isSameSeed, chosenTurn()));
    }, isWanted);
  } else {
    const shown = beside ? [[run, row], [otherRun, otherRow]] : [[run, row]];
    byId("pictures").hidden = false;
    const figures = shown.map(([each, eachRow]) => pictureOf(each, eachRow, isWanted));
    byId("pictures").replaceChildren(...figures);
    turnPlayer?.load(shown.map(([each, eachRow], index) => ({ run: each, row: eachRow, figure: figures[index] })), chosenTurn());
  }
}

/** Have the case drawn again when the server is back. */
function retryIfLost({ isLost }) {
  if (isLost) caseShown.key = undefined;
}

function pictureOf(run, row, isWanted) {
  const outcome = accepted(row) ? show(row.score) : row.verdict;
  const caption = make("figcaption", {}, make("span", { className: colourOf(run) }, `run ${run.run}: ${outcome}`));
  const waiting = make("div", { className: "waiting muted" }, "Drawing…");
  waiting.style.setProperty("--shape", lastShape);
  const figure = make("figure", {}, caption, waiting);
  source.drawing(run, row, ({ picture, note, error, isLost }) => {
    retryIfLost({ isLost });
    if (!waiting.parentNode) return; // An earlier turn came first.
    waiting.replaceWith(picture ? pictureFrame(picture, `Seed ${row.seed} of run ${run.run}`)
      : make("p", { className: "muted" }, error ?? note));
    if (picture && REPORT.live) caption.append(make("a", { href: fileAddress(run, row, "picture"), target: "_blank" }, "full size"));
  }, isWanted);
  return figure;
}

const fileAddress = (run, row, name, query) => serverAddress(`case/${run.key}/${row.seed}/${name}`, query);

function drawDetails(place, run, row, { stderr, files = [], web }) {
  drawTools(files);
  Object.assign(byId("web-visualiser"), { hidden: !web, href: web ?? "" });
  if (!stderr) return;
  const whole = files.includes("stderr") ? [" · ", make("a", { href: fileAddress(run, row, "stderr"), target: "_blank" }, "all of it")] : [];
  const text = make("pre", { tabIndex: 0 }, stderr);
  place.append(make("small", { className: "muted" }, "stderr", ...whole), text);
  text.scrollTop = text.scrollHeight;
}

function drawTools(files) {
  byId("copied").textContent = "";
  for (const name of ["input", "output"]) {
    Object.assign(byId(`copy-${name}`), { hidden: !REPORT.live, ariaDisabled: String(!files.includes(name)) });
  }
}

/** Safari lets a page copy only during the click, so the clipboard is handed a promise. */
async function copyFile(name) {
  const [run] = sides();
  const text = fetch(fileAddress(run, { seed: view.seed }, name)).then(async (response) => {
    if (!response.ok) throw new Error(await response.text());
    return new Blob([await response.text()], { type: "text/plain" });
  });
  try {
    await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
    byId("copied").textContent = `The ${name} is copied.`;
  } catch (error) {
    byId("copied").textContent = `Not copied: ${error.message}`;
  }
}

// The table of three or more runs, as `ahc compare A B C --by F` prints it, but with a column for each run.

let standingsWanted; // Lets a late answer for other runs be dropped.

/** The runs that the reader has added to the two on the screen. */
const furtherRuns = () => [...new Set((choices.also ?? "").split(",").map(Number))].filter(runNamed);

function chooseFurtherRuns(ids) {
  step({ also: ids.join() || undefined });
  drawStandings();
}

function drawStandings() {
  const pair = [view.base?.run, view.run.run].filter(Boolean);
  const runs = [...new Set([...pair, ...furtherRuns()])].sort(compare);
  const others = source.runs.filter((run) => !runs.includes(run.run)).reverse();
  fillMenu(byId("also"), [["", "add a run"], ...others.map((run) => [String(run.run), nameOf(run)])], "");
  byId("also").hidden = !REPORT.live || !view.base || !others.length;
  const wanted = standingsWanted = { runs, by: choices.by, where: choices.where ?? REPORT.where, scoring: choices.scoring };
  if (REPORT.live ? runs.length < 3 : !REPORT.standings) {
    byId("standings").hidden = true;
    return;
  }
  source.standings(wanted, (answer) => standingsWanted === wanted && fillStandings(answer, runs, pair));
}

function fillStandings({ error, refusal, sentence, features = [], by, warnings = [], columns = [], rows }, runs, pair) {
  byId("standings").hidden = false;
  byId("standings-verdict").textContent = error ?? refusal ?? sentence;
  byId("standings-by").parentNode.hidden = !features.length;
  fillMenu(byId("standings-by"), featureOptions(features, by), by ?? "");
  // Without a table the runs are still listed, so that the one at fault can be taken out.
  const headings = (rows?.map(([id]) => id) ?? (REPORT.live ? runs : [])).map((id) => {
    const name = nameOf(stateOf({ run: id }) ?? { run: id, tags: [] });
    const onclick = () => chooseFurtherRuns(furtherRuns().filter((each) => each !== id));
    const remove = REPORT.live && !pair.includes(id) ? [make("button", { onclick, ariaLabel: `Take run ${id} out` }, "×"), " "] : [];
    const parts = name.match(/[^=]*=|[^=]+/g).flatMap((part) => [part, make("wbr")]); // A line breaks before a value, not in it.
    return make("th", { title: name }, make("div", {}, ...remove, ...parts));
  });
  const lines = columns.map(([label, count], group) => make("tr", {},
    make("td", { title: label }, make("div", {}, label, " ", make("small", { className: "muted" }, `(${counted(count, "case")})`))),
    ...rows.map(([, cells]) => cells[group])
      .map(([text, place]) => make("td", { className: place }, `${{ winner: "★ ", tied: "= " }[place] ?? ""}${text}`))));
  const scroller = byId("standings-table");
  const hadFocus = scroller.contains(document.activeElement);
  scroller.replaceChildren(make("table", {},
    make("thead", {}, make("tr", {}, make("th", {}, make("div", {}, by ?? "")), ...headings)), make("tbody", {}, ...lines)));
  if (hadFocus) scroller.focus({ preventScroll: true });
  coverCutColumn(scroller);
  const legend = rows ? `Means on the ${view.scale.name} scale: ★ is the best, and = cannot be told from it.` : "";
  byId("standings-notes").textContent = [legend, ...warnings].join(" ");
}

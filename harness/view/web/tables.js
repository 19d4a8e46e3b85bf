// A sortable table. Rows enter the page a batch at a time, as it is scrolled.
//
// A column is {name, value(row), text(row)?, className(row)?, isText?}. It sorts by its value,
// and rows without one come last. Tab stops at one row only; the arrow keys move between rows.

const BATCH = REPORT.live ? 40 : 200; // The live page fills its tables again at every update.
const FARTHEST = 2000; // The most rows that are added to scroll to a chosen one.
const CELL_PADDING = 8; // Pixels, as in the style sheet.

/** Hide the rest of a column that is partly under the pinned one, where 100.000% would read as 00.000%. */
function coverCutColumn(scroller) {
  const cells = scroller.scrollLeft ? [...scroller.querySelectorAll("th")] : [];
  const [pinned, ...others] = cells.map((cell) => cell.getBoundingClientRect());
  const cut = others.find(({ left, right }) => left + CELL_PADDING < pinned.right && right > pinned.right);
  scroller.style.setProperty("--cover", `${cut ? cut.right - pinned.right : 0}px`);
}

class Table {
  /** `key(row)` names a row; `look(row)` gives further properties of its element. */
  constructor(scroller, { key, onPick, onMove, onSort, sortBy, rising, look = () => ({}) }) {
    Object.assign(this, { scroller, key, onPick, onMove, onSort, sortBy, rising, look, rows: [], body: make("tbody") });
    scroller.onscroll = () => {
      const below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
      if (below < 400) this.extend(this.body.rows.length + BATCH);
      coverCutColumn(scroller);
    };
    scroller.addEventListener("focusin", ({ target }) => {
      const cell = target.closest("th:not(:first-child)");
      if (cell) scroller.scrollLeft = Math.min(scroller.scrollLeft, cell.offsetLeft - cell.parentNode.firstChild.offsetWidth);
    });
  }

  /** With `keepPlace`, the row at the top and the focus stay where they are. */
  fill(columns, rows, keepPlace = false) {
    const place = keepPlace ? this.place() : {};
    const sorted = columns.find((column) => column.name === this.sortBy) ?? columns[0];
    const order = (a, b) => (a === undefined || b === undefined
      ? (a === undefined) - (b === undefined)
      : compare(a, b) * (this.rising ? 1 : -1));
    this.rows = rows
      .map((row) => [sorted.value(row), row])
      .sort(([a], [b]) => order(a, b))
      .map(([, row]) => row);
    this.columns = columns;
    this.body = make("tbody");
    this.extend(Math.max(BATCH, place.count ?? 0, this.indexOf(place.top) + BATCH));
    const headings = columns.map((column) => this.heading(column, column === sorted));
    this.scroller.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, ...headings)), this.body));
    const top = this.body.rows[this.indexOf(place.top)];
    this.scroller.scrollTop = top ? top.offsetTop + place.offset : 0;
    (this.body.rows[this.indexOf(place.focus)] ?? headings[place.heading]?.firstChild)?.focus({ preventScroll: true });
    this.markTabStop();
    coverCutColumn(this.scroller);
  }

  place() {
    const [elements, { scrollTop }, active] = [[...this.body.rows], this.scroller, document.activeElement];
    const keyAt = (index) => this.rows[index] && this.key(this.rows[index]);
    const top = scrollTop ? elements.findIndex((element) => element.offsetTop >= scrollTop) : -1;
    return {
      count: elements.length,
      top: keyAt(top),
      offset: scrollTop - elements[top]?.offsetTop,
      focus: keyAt(elements.indexOf(active)),
      heading: this.scroller.contains(active) ? active.closest("th")?.cellIndex : undefined,
    };
  }

  heading(column, isSorted) {
    const onclick = () => {
      [this.sortBy, this.rising] = [column.name, !(isSorted && this.rising)];
      this.fill(this.columns, this.rows);
      this.scroller.querySelector("th[aria-sort] button").focus();
      this.onSort?.(this.sortBy, this.rising);
    };
    const cell = make("th", { className: column.isText ? "text" : "" }, make("button", { onclick }, column.name));
    if (isSorted) cell.setAttribute("aria-sort", this.rising ? "ascending" : "descending");
    return cell;
  }

  /** Put the first `count` rows into the page. */
  extend(count) {
    for (const row of this.rows.slice(this.body.rows.length, count)) {
      const cells = this.columns.map(({ value, text = (it) => show(value(it)), className, isText }) =>
        make("td", isText ? { className: `text ${className?.(row) ?? ""}`.trim(), title: text(row) } : { className: className?.(row) ?? "" }, text(row)));
      const handlers = { onclick: () => this.onPick(row), onkeydown: (event) => this.handleKey(event, row) };
      const element = make("tr", { tabIndex: -1, ...handlers, ...this.look(row) }, ...cells);
      element.classList.toggle("chosen", this.key(row) === this.chosen);
      this.body.append(element);
    }
  }

  handleKey(event, row) {
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") this.onPick(row);
    if (!offset) return;
    event.preventDefault();
    const index = this.rows.indexOf(row) + offset;
    this.extend(index + 1);
    this.body.rows[index]?.focus();
    if (this.rows[index]) this.onMove?.(this.rows[index]);
  }

  /** Mark the row with this key, and scroll the table (not the page) to it. */
  choose(key, scroll = true) {
    this.chosen = key;
    this.body.querySelector(".chosen")?.classList.remove("chosen");
    const index = this.indexOf(key);
    if (scroll && index < this.body.rows.length + FARTHEST) this.extend(index + 1);
    const element = this.body.rows[index];
    element?.classList.add("chosen");
    this.markTabStop();
    if (!element || !scroll) return;
    if (this.body.contains(document.activeElement)) element.focus({ preventScroll: true });
    const [lowest, highest] = [element.offsetHeight * 2 - this.scroller.clientHeight, -element.offsetHeight * 2]
      .map((offset) => element.offsetTop + offset);
    this.scroller.scrollTop = Math.min(Math.max(this.scroller.scrollTop, lowest), highest);
  }

  markTabStop() {
    this.body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    (this.body.querySelector(".chosen") ?? this.body.rows[0])?.setAttribute("tabindex", 0);
  }

  /** The row `offset` places from the chosen one, if there is one. */
  neighbour(offset) {
    return this.rows[this.indexOf(this.chosen) + offset];
  }

  indexOf(key) {
    return key === undefined ? -1 : this.rows.findIndex((row) => this.key(row) === key);
  }
}

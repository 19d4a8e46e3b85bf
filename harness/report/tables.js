// A sortable table. Rows enter the page a batch at a time, as it is scrolled.
//
// A column is {name, value(row), text(row)?, className(row)?, isText?}. It sorts by its value,
// and rows without one come last.

const BATCH = 200;

class Table {
  /** `key(row)` names a row; `look(row)` gives further properties of its element. */
  constructor(scroller, { key, onPick, sortBy, rising, look = () => ({}) }) {
    Object.assign(this, { scroller, key, onPick, sortBy, rising, look });
    scroller.onscroll = () => {
      const below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
      if (below < 600) this.extend(this.body.rows.length + BATCH);
    };
  }

  fill(columns, rows) {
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
    const headings = columns.map((column) => this.heading(column, column === sorted));
    this.scroller.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, ...headings)), this.body));
    this.scroller.scrollTop = 0;
    this.extend(BATCH);
  }

  heading(column, isSorted) {
    const onclick = () => {
      [this.sortBy, this.rising] = [column.name, !(isSorted && this.rising)];
      this.fill(this.columns, this.rows);
      this.scroller.querySelector("th[aria-sort] button").focus();
    };
    const cell = make("th", { className: column.isText ? "text" : "" }, make("button", { onclick }, column.name));
    if (isSorted) cell.setAttribute("aria-sort", this.rising ? "ascending" : "descending");
    return cell;
  }

  /** Put the first `count` rows into the page. */
  extend(count) {
    for (const row of this.rows.slice(this.body.rows.length, count)) {
      const cells = this.columns.map(({ value, text = (it) => show(value(it)), className, isText }) =>
        make("td", isText ? { className: "text", title: text(row) } : { className: className?.(row) ?? "" }, text(row)));
      const element = make("tr", { onclick: () => this.onPick(row), ...this.look(row) }, ...cells);
      element.classList.toggle("chosen", this.key(row) === this.chosen);
      this.body.append(element);
    }
  }

  /** Mark the row with this key, and scroll the table (not the page) to it. */
  choose(key) {
    this.chosen = key;
    this.body.querySelector(".chosen")?.classList.remove("chosen");
    const index = this.indexOfChosen();
    if (index < 0 || index > this.body.rows.length + 5 * BATCH) return; // Too far to be worth it.
    this.extend(index + 1);
    const element = this.body.rows[index];
    element.classList.add("chosen");
    const [lowest, highest] = [element.offsetHeight * 2 - this.scroller.clientHeight, -element.offsetHeight * 2]
      .map((offset) => element.offsetTop + offset);
    this.scroller.scrollTop = Math.min(Math.max(this.scroller.scrollTop, lowest), highest);
  }

  /** The row `offset` places from the chosen one, if there is one. */
  neighbour(offset) {
    return this.rows[this.indexOfChosen() + offset];
  }

  indexOfChosen() {
    return this.rows.findIndex((row) => this.key(row) === this.chosen);
  }
}

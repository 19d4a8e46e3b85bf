// What is on the screen, kept after the # of the address, so that a reload or a link shows the same.
// The contest stands before the #, as the server needs it to make the page.

const address = {
  writes: [], // The times of recent writes; browsers ignore a page that rewrites its address too often.
  timer: null,

  read() {
    clearTimeout(this.timer);
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  },

  /** Undefined choices are left out. With `before`, Back undoes the change, and brings `before` as the history's state. */
  write(choices, { before } = {}) {
    clearTimeout(this.timer);
    const hash = `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value !== undefined))}`;
    if (hash === location.hash) return;
    this.writes = this.writes.filter((time) => time > Date.now() - 10_000);
    if (this.writes.length >= 80) {
      this.timer = setTimeout(() => this.write(choices, { before }), 300);
      return;
    }
    this.writes.push(Date.now());
    if (before) {
      this.writes.push(Date.now());
      history.replaceState(before, "");
    }
    history[before ? "pushState" : "replaceState"](null, "", REPORT.live ? serverAddress("") + hash : hash);
  },
};

// Helpers for the whole page. Text enters the page only as text nodes, never as markup.

const REPORT = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);

/** An HTML element with these properties and children. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Give a menu these [value, text] options. Unchanged ones are left alone, as it may be open. */
function fillMenu(menu, options, value) {
  const now = [...menu.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(now) !== JSON.stringify(options)) {
    menu.replaceChildren(...options.map(([each, text]) => new Option(text, each)));
  }
  if (value !== undefined && menu.value !== value) menu.value = value;
}

/** Replace an element's children; the focus passes to the one in the same place. */
function keepingFocus(element, children) {
  const index = [...element.children].indexOf(document.activeElement);
  element.replaceChildren(...children);
  children[index]?.focus({ preventScroll: true });
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const FRACTIONAL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 5 });

/** A value for reading: text as it is, and numbers with decimals only where they matter. */
function show(value) {
  if (typeof value !== "number") return value ?? "";
  const size = Math.abs(value);
  if (size >= 1e21 || (size > 0 && size < 1e-6)) return value.toExponential(4);
  return (size >= 10000 ? WHOLE : FRACTIONAL).format(value || 0);
}

const signed = (value) => (value > 0 ? "+" : "") + show(value);
const seconds = (value) => `${value.toFixed(3)} s`;
const counted = (count, noun) => `${show(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const tone = (change, better) => (change * better > 0 ? "good" : change * better < 0 ? "bad" : "muted");
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const accepted = (row) => row?.verdict === "AC";
const dataOf = (row, name) => (Object.hasOwn(row.data, name) ? row.data[name] : undefined);

/** Order numbers (and big integers) before texts. */
function compare(a, b) {
  const textLast = (typeof a === "string") - (typeof b === "string");
  return textLast || (a < b ? -1 : a > b ? 1 : 0);
}

/** Show text beside the pointer, or hide it if there is none. */
function showTip(event, text) {
  const tip = byId("tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 8)}px`;
}

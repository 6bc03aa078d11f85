const PAGE_ROWS = 100;
const collator = new Intl.Collator(undefined, { numeric: true });

/** Build an element. Strings among the children become text, never markup. */
function html(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Read a cell as Python wrote it. A missing value is NaN. */
function numberIn(cell) {
  return Number(cell.replaceAll("−", "-").replaceAll(",", "").replace("inf", "Infinity"));
}

function ordering({ at, numeric, sign }) {
  if (!numeric) return (a, b) => sign * collator.compare(a.cells[at], b.cells[at]);
  return (a, b) => {
    const [first, second] = [a, b].map((row) => numberIn(row.cells[at]));
    return isNaN(first) - isNaN(second) || sign * (first - second) || 0;
  };
}

/** A table to sort, search and page through. Rows are `{ key, mark, cells }`. */
class Table {
  rows = [];
  shown = [];
  start = 0;
  order = null;
  isMarked = () => false;

  constructor(panel, { title, prompt, columns, onSelect, alsoMatches = () => false }) {
    Object.assign(this, { columns, onSelect, alsoMatches });
    this.search = html("input", {
      type: "search",
      placeholder: prompt,
      ariaLabel: `Search ${title.toLowerCase()}`,
      oninput: () => this.arrange(),
    });
    this.headings = columns.map(({ heading, help, numeric }, at) =>
      html(
        "th",
        { className: numeric ? "number" : "", title: help },
        html("button", { onclick: () => this.sortBy(at) }, heading),
      ),
    );
    this.body = html("tbody");
    const grid = html(
      "table",
      { role: "grid", ariaLabel: title, tabIndex: 0, onkeydown: (event) => this.step(event) },
      html("thead", {}, html("tr", {}, ...this.headings)),
      this.body,
    );
    this.scroller = html("div", { className: "scroller" }, grid);
    this.status = html("span");
    const turner = (text, ariaLabel, step) =>
      html("button", { ariaLabel, onclick: () => this.turnTo(this.start + step) }, text);
    this.previous = turner("‹", "Previous page", -PAGE_ROWS);
    this.next = turner("›", "Next page", PAGE_ROWS);
    panel.append(
      html("header", {}, html("h2", {}, title), this.search),
      this.scroller,
      html("footer", {}, this.status, this.previous, this.next),
    );
  }

  list(rows, remark = "") {
    Object.assign(this, { rows, remark });
    this.arrange();
  }

  /** A first click sorts, a second reverses, and a third restores the order. */
  sortBy(at) {
    const { name, numeric } = this.columns[at];
    const first = numeric && !/pvalue|padj|fdr/.test(name) ? -1 : 1;
    const sign = this.order?.at !== at ? first : this.order.sign === first ? -first : 0;
    this.order = sign ? { at, numeric, sign } : null;
    for (const heading of this.headings) heading.ariaSort = null;
    if (sign) this.headings[at].ariaSort = sign > 0 ? "ascending" : "descending";
    this.arrange();
  }

  arrange() {
    const text = this.search.value.trim().toLowerCase();
    const words = ({ key, cells }) => [
      ...key,
      ...cells.filter((_, at) => !this.columns[at].numeric),
    ];
    const matches = (row) => words(row).some((word) => word.toLowerCase().includes(text));
    this.shown = this.rows.filter((row) => !text || matches(row) || this.alsoMatches(row, text));
    if (this.order) this.shown.sort(ordering(this.order));
    this.turnTo(0);
  }

  turnTo(start) {
    this.start = start;
    const page = this.shown.slice(start, start + PAGE_ROWS);
    this.body.replaceChildren(...page.map((row) => this.line(row)));
    this.scroller.scrollTop = 0;
    const [first, last, all] = [start + 1, start + page.length, this.shown.length].map((count) =>
      count.toLocaleString("en"),
    );
    this.status.textContent = (page.length ? `${first}–${last} of ${all}` : "None") + this.remark;
    this.previous.disabled = start === 0;
    this.next.disabled = start + PAGE_ROWS >= this.shown.length;
  }

  line(row) {
    const cells = this.columns.map(({ boldFrom, numeric }, at) => {
      const text = row.cells[at];
      const found = boldFrom && row.mark >= boldFrom ? " found" : "";
      return html("td", numeric ? { className: `number${found}` } : { title: text }, text);
    });
    const onclick = () => this.onSelect(row.key);
    return html("tr", { ariaSelected: String(this.isMarked(row)), onclick }, ...cells);
  }

  /** Mark the selected rows, and bring the first into view without moving the page. */
  mark(isMarked) {
    this.isMarked = isMarked;
    const at = this.shown.findIndex(isMarked);
    const start = at - (at % PAGE_ROWS);
    if (at >= 0 && start !== this.start) this.turnTo(start);
    for (const [offset, line] of [...this.body.rows].entries()) {
      line.ariaSelected = String(isMarked(this.shown[this.start + offset]));
    }
    if (at < 0) return;
    const { offsetTop, offsetHeight } = this.body.rows[at - start];
    const { scrollTop, clientHeight } = this.scroller;
    const atTheFoot = offsetTop + offsetHeight - clientHeight;
    this.scroller.scrollTop = Math.min(Math.max(scrollTop, atTheFoot), offsetTop - offsetHeight);
  }

  step(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const last = step > 0 ? "findLastIndex" : "findIndex";
    const row = this.shown[this.shown[last](this.isMarked) + step];
    if (row) this.onSelect(row.key);
  }
}

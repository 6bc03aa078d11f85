const ROW_HEIGHT = 24; // As in table.css.
const FAR = 1e9;
const KEYS = {
  ArrowDown: ["step", 1],
  ArrowUp: ["step", -1],
  PageDown: ["turn", 1],
  PageUp: ["turn", -1],
  End: ["turn", FAR],
  Home: ["turn", -FAR],
};

const CLASSES = { phrase: "dp-name dp-phrase", name: "dp-name", word: "dp-word", number: "dp-number" };
const ofColumn = (column) => ({
  class: CLASSES[column.kind],
  "data-column": column.name,
  "data-own": column.own || null,
});

/** A click sorts one way, the next the other way, and a third restores the first order. */
function heading(model, column) {
  const { sortedBy, descending } = model.get("page");
  const sorted = sortedBy === column.name;
  const largestFirst = column.kind === "number" && !/(padj|fdr|pvalue)$/.test(column.name);
  const next = !sorted ? [column.name, largestFirst]
    : descending === largestFirst ? [column.name, !descending]
    : [null];
  const button = element(
    "button",
    { title: column.help, onclick: () => act(model, "sort", ...next) },
    column.colour && swatch(column.colour),
    column.heading,
  );
  const order = sorted ? (descending ? "descending" : "ascending") : null;
  return element("th", { scope: "col", "aria-sort": order, ...ofColumn(column) }, button);
}

function bodyRow(model, row, id, index) {
  const { columns } = model.get("page");
  const cells = row.cells.map((text, i) => {
    const title = columns[i].kind === "number" ? null : text;
    const found = (columns[i].boldFrom && row.mark >= columns[i].boldFrom) || null;
    return element("td", { title, "data-found": found, ...ofColumn(columns[i]) }, text);
  });
  const onclick = () => act(model, "select", row.key);
  const aria = { "aria-selected": row.selected, "aria-rowindex": index };
  return element("tr", { id, onclick, ...aria }, ...cells);
}

function filterPanel(model) {
  const number = (more) => element("input", { type: "number", min: 0, step: "any", placeholder: "any", ...more });
  const tick = () => element("input", { type: "checkbox" });
  const fields = {
    max_fdr: number({ max: 1 }),
    max_padj: number({ max: 1 }),
    min_score: number(),
    highly_expressed: tick(),
    differentially_expressed: tick(),
  };
  const row = (name, text, title) => element("label", { title }, text, fields[name]);
  const expression = [
    row("highly_expressed", "Highly expressed", "Among the more highly expressed half of all tested"),
    row("differentially_expressed", "Differentially expressed", "With an expression p-value of 0.05 or less"),
  ];
  const limits = {
    max_fdr: row("max_fdr", "FDR at most", "The false discovery rate over the whole run"),
    max_padj: row("max_padj", "Adjusted p at most", "For pathways, the FDR; otherwise, within the pathway"),
  };
  const [button, panel] = popover(
    "Filter",
    "Keep only some rows",
    ...Object.values(limits),
    row("min_score", "Score at least", "By its size, whatever its sign"),
    ...expression,
    element("button", { onclick: () => act(model, "limit", {}) }, "Clear"),
  );
  const read = (input) =>
    input.type === "checkbox" ? input.checked : input.value === "" ? null : input.valueAsNumber;
  panel.addEventListener("input", () => {
    const inputs = Object.entries(fields);
    if (!inputs.every(([, input]) => input.validity.valid)) return;
    act(model, "limit", Object.fromEntries(inputs.map(([name, input]) => [name, read(input)])));
  });
  follow(model, ["page"], () => {
    const { filter, limit, hasExpression } = model.get("page");
    const count = Object.values(filter ?? {}).filter((value) => value !== null && value !== false).length;
    button.hidden = !filter;
    button.textContent = count ? `Filter (${count})` : "Filter";
    button.classList.toggle("dp-active", count > 0);
    for (const label of expression) label.hidden = !hasExpression;
    // The other limit shows only if it was set elsewhere, so that no filter acts unseen.
    for (const [name, label] of Object.entries(limits)) {
      label.hidden = name !== limit && (filter?.[name] ?? null) === null;
    }
    for (const [name, input] of Object.entries(fields)) {
      if (input === document.activeElement) continue;
      input[input.type === "checkbox" ? "checked" : "value"] = filter?.[name] ?? "";
    }
  });
  button.classList.add("dp-tool");
  return [button, panel];
}

function footer(model) {
  const onclick = () => busyWith(csv, () => download(model));
  const title = "Download all pages, as filtered and sorted";
  const csv = element("button", { class: "dp-tool", title, onclick }, "CSV");
  const button = (label, symbol, pages) =>
    element("button", { "aria-label": label, onclick: () => act(model, "turn", pages) }, symbol);
  const [back, on] = [button("Previous page", "‹", -1), button("Next page", "›", 1)];
  const range = element("span", { role: "status" });
  follow(model, ["page"], () => {
    const { start, rows, total, remark } = model.get("page");
    const [first, last, all] = [start + 1, start + rows.length, total].map((count) =>
      count.toLocaleString("en"),
    );
    range.textContent = total ? `${first}–${last} of ${all}${remark && `. ${remark}`}` : "";
    csv.hidden = !total;
    back.disabled = start === 0;
    on.disabled = start + rows.length >= total;
  });
  return element("footer", {}, range, ...filterPanel(model), csv, back, on);
}

function header(model) {
  const { title, prompt } = model.get("page");
  const search = element("input", {
    type: "search",
    placeholder: prompt,
    "aria-label": `Search ${title.toLowerCase()}`,
    oninput: () => act(model, "search", search.value),
  });
  const onclick = () => act(model, "widen");
  const scope = element("button", { class: "dp-scope", title: "Show all again", onclick });
  follow(model, ["page"], () => {
    const page = model.get("page");
    scope.hidden = !page.scope;
    scope.textContent = page.scope;
    // While the user types, the kernel's text lags behind theirs.
    if (document.activeElement !== search) search.value = page.search;
  });
  return element("header", {}, element("h2", {}, title), scope, search);
}

function render({ model, el, signal }) {
  const id = uniqueId();
  const [head, body] = [element("thead"), element("tbody")];
  const label = model.get("page").title;
  const grid = element("table", { role: "grid", tabindex: 0, "aria-label": label }, head, body);
  const empty = element("p", { class: "dp-empty" });
  const frame = element("div", { class: "dp-rows" }, grid, empty);
  el.replaceChildren(header(model), frame, footer(model));
  // Keeps JupyterLab from taking the arrow keys to move between cells.
  el.dataset.lmSuppressShortcuts = true;

  grid.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    event.stopPropagation();
    act(model, ...KEYS[event.key]);
  });

  follow(model, ["page"], () => {
    const page = model.get("page");
    const focused = [...head.querySelectorAll("button")].indexOf(document.activeElement);
    const headings = page.columns.map((column) => heading(model, column));
    head.replaceChildren(element("tr", { "aria-rowindex": 1 }, ...headings));
    head.querySelectorAll("button")[focused]?.focus();
    body.replaceChildren(
      ...page.rows.map((row, i) => bodyRow(model, row, `${id}-${i}`, page.start + i + 2)),
    );
    const selected = body.querySelector("[aria-selected=true]");
    grid.setAttribute("aria-activedescendant", selected?.id ?? "");
    grid.setAttribute("aria-rowcount", page.total + 1);
    empty.textContent = page.total ? "" : page.empty;
  });

  let fitted = 0;
  onResize(frame, signal, () => {
    const size = Math.floor(frame.clientHeight / ROW_HEIGHT) - 1;
    if (size > 0 && size !== fitted) act(model, "fit", (fitted = size));
  });
}

export default { render };

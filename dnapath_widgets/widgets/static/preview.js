function render({ model, el }) {
  const row = (tag) => (cells) => element("tr", {}, ...cells.map((text) => element(tag, {}, text)));
  follow(model, ["content"], () => {
    const { size, notes, corner } = model.get("content");
    const header = element("header", {}, element("h2", {}, "What was read"), element("span", {}, size));
    if (!size) {
      const hint = "Choose your data in the set-up to see them here.";
      return el.replaceChildren(header, element("p", { class: "dp-empty" }, hint));
    }
    const [headings, ...values] = corner;
    const rows = [row("th")(headings), ...values.map(row("td"))];
    const table = element("table", { "aria-label": "The first values" }, ...rows);
    const lines = notes.map((note) => element("p", {}, note));
    el.replaceChildren(header, table, element("div", { class: "dp-lines" }, ...lines));
  });
  act(model, "catch_up");
}

export default { render };

function render({ model, el }) {
  const lines = element("div", { class: "dp-lines", "aria-live": "polite" });
  const title = model.get("title");
  el.replaceChildren(...(title ? [element("header", {}, element("h2", {}, title))] : []), lines);
  follow(model, ["lines"], () => {
    lines.replaceChildren(...model.get("lines").map((line) => element("p", {}, line)));
  });
}

export default { render };

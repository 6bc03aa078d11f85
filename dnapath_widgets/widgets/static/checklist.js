function render({ model, el }) {
  el.classList.add("dp-checklist");
  el.setAttribute("role", "group");
  el.setAttribute("aria-label", model.get("label"));
  const boxes = () => [...el.querySelectorAll("input")];

  function toggle({ target: { value, checked } }) {
    const others = model.get("value").filter((name) => name !== value);
    model.set("value", checked ? [...others, value] : others);
    model.save_changes();
  }

  function row(item) {
    const box = element("input", { type: "checkbox", value: item.name, onchange: toggle });
    box.checked = model.get("value").includes(item.name);
    const name = element("span", { title: item.name }, item.name);
    const note = element("small", {}, item.note);
    return element("label", {}, box, "colour" in item && swatch(item.colour), name, note);
  }

  follow(model, ["items", "value"], () => {
    const focused = boxes().indexOf(document.activeElement);
    el.replaceChildren(...model.get("items").map(row));
    boxes()[focused]?.focus();
  });
}

export default { render };

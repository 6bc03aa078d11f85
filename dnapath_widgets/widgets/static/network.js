function legend({ panels: [{ keys = [] } = {}] = [], colours }) {
  const colourOf = new Map(colours);
  return keys.map(({ mark, text, help, group }) => {
    const style = group === null ? null : `color: ${colourOf.get(group)}`;
    return element("li", { title: help }, mark && element("i", { class: `dp-key-${mark}`, style }), text);
  });
}

function viewButtons(model, { colours, view }) {
  if (!colours) return [];
  const group = ([name, colour]) => [`The associations in ${name}`, swatch(colour), name];
  return Object.entries({
    difference: ["What differs between the groups", "Difference"],
    first: group(colours[0]),
    second: group(colours[1]),
    both: ["Both groups, side by side", "Both"],
  }).map(([name, [title, ...label]]) => {
    const onclick = () => act(model, "look", name);
    return element("button", { title, onclick, "aria-pressed": name === view }, ...label);
  });
}

function panelTitles({ panels = [], colours }) {
  const colourOf = new Map(colours);
  const title = ({ title }) => element("span", {}, element("b", {}, swatch(colourOf.get(title)), title));
  return panels.length > 1 ? panels.map(title) : [];
}

function render(context) {
  const { model, el } = context;
  const title = element("h2");
  const link = element("a", { target: "_blank", rel: "noopener noreferrer" }, "About ↗");
  const saving = figureMenu(model, async () => {
    const { title: name, view } = model.get("scene");
    return { name, wide: view === "both", figure: (await ask(model, "describe"))?.answer };
  });
  const slider = element("input", {
    type: "range",
    min: 1,
    onchange: () => act(model, "limit", slider.valueAsNumber),
  });
  const limit = element("label", { title: "How many of the strongest to draw" }, "Edges", slider);
  const views = element("div", { class: "dp-views", role: "group", "aria-label": "View" });
  const caption = element("span", { role: "status" });
  const titles = element("div", { class: "dp-panel-titles" });
  const keys = element("ul", { class: "dp-legend", "aria-label": "Legend" });
  const tip = element("div", { class: "dp-tip", hidden: "" });
  const controls = element("div", { class: "dp-caption" }, views, caption, limit);
  el.replaceChildren(element("header", {}, title, link, saving), controls, titles, keys, tip);

  follow(model, ["scene"], () => {
    const scene = model.get("scene");
    title.textContent = title.title = scene.title ?? "Network";
    caption.textContent = scene.panels?.[0].caption ?? "Select a pathway to see its network.";
    link.hidden = !scene.url;
    link.href = scene.url ?? "";
    limit.hidden = views.hidden = saving.hidden = !scene.title;
    slider.max = scene.edgeLimit ?? 1;
    slider.value = scene.edgeCount ?? 1;
    const focused = [...views.children].indexOf(document.activeElement);
    views.replaceChildren(...viewButtons(model, scene));
    views.children[focused]?.focus();
    titles.replaceChildren(...panelTitles(scene));
    keys.replaceChildren(...legend(scene));
  });
  feedCanvas(context, tip);
}

export default { render };

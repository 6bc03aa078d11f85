const RING_RADIUS = 8;

function outline(trace, selected) {
  if (trace.type === "heatmap") {
    const cell = (x, y) => ({ xref: trace.xaxis, x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5 });
    return [cell(...selected), cell(...selected.toReversed())];
  }
  const at = trace.customdata?.indexOf(selected) ?? -1;
  if (at < 0) return [];
  const anchor = { xanchor: trace.x[at], yanchor: trace.y[at] };
  const box = { x0: -RING_RADIUS, x1: RING_RADIUS, y0: -RING_RADIUS, y1: RING_RADIUS };
  return [{ type: "circle", xsizemode: "pixel", ysizemode: "pixel", ...anchor, ...box }];
}

function shapes(model, colour) {
  const [{ data = [], layout = {} }, selected] = [model.get("figure"), model.get("selected")];
  const marks = selected === null ? [] : data.flatMap((trace) => outline(trace, selected));
  const line = { color: colour, width: 2 };
  return structuredClone([...(layout.shapes ?? []), ...marks.map((mark) => ({ ...mark, line }))]);
}

function surroundings(model) {
  const [title, caption, name] = [element("h2"), element("span"), element("span")];
  const box = element("input", { type: "checkbox", onchange: () => act(model, "flip", box.checked) });
  const toggle = element("label", {}, box, name);
  const row = element("div", { class: "dp-caption" }, caption, toggle);
  const empty = element("p", { class: "dp-empty" });
  const saving = figureMenu(model, () => {
    const figure = model.get("figure");
    return { name: model.get("title"), wide: figure.layout?.xaxis2, figure };
  });
  follow(model, ["title", "caption", "switch", "figure"], () => {
    const drawn = Boolean(model.get("figure").data);
    title.textContent = title.title = model.get("title");
    caption.textContent = caption.title = model.get("caption");
    [name.textContent, toggle.title, box.checked] = model.get("switch");
    toggle.hidden = !model.get("switch").length;
    row.hidden = !drawn || !caption.textContent;
    saving.hidden = !drawn;
    empty.textContent = drawn ? "" : model.get("empty");
  });
  return [element("header", {}, title, saving), row, empty];
}

function render({ model, el, signal }) {
  const plot = element("div");
  const frame = element("div", { class: "dp-frame" }, plot);
  el.replaceChildren(...surroundings(model), frame);
  let Plotly;
  let stale = true;

  async function draw() {
    plot.hidden = !model.get("figure").data;
    if (!frame.clientHeight || plot.hidden) return;
    Plotly = await loadPlotly(model);
    const size = { width: frame.clientWidth, height: frame.clientHeight };
    if (signal.aborted || !size.height || plot.hidden) return;
    if (!stale) return Plotly.relayout(plot, size);
    stale = false;
    // Plotly writes into what it is given.
    const { data, layout } = structuredClone(model.get("figure"));
    const config = {
      ...model.get("config"),
      responsive: false, // It follows only the window, whereas `onResize` follows the panel.
      typesetMath: false,
      displayModeBar: false,
    };
    const [colours, first] = [theme(el), !plot.data];
    const complete = { ...themed(layout, colours, 11), ...size, shapes: shapes(model, colours.ink) };
    await Plotly.react(plot, data, complete, config);
    if (!first) return;
    plot.on("plotly_click", ({ points: [point] }) =>
      act(model, "select", point.customdata ?? point.pointNumber),
    );
  }

  function redraw() {
    stale = true;
    draw();
  }

  model.on("change:figure", redraw);
  model.on("change:selected", () => {
    if (!stale) Plotly.relayout(plot, { shapes: shapes(model, theme(el).ink) });
  });
  act(model, "catch_up");
  onThemeChange(signal, redraw);
  onResize(frame, signal, draw);
  signal.addEventListener("abort", () => Plotly?.purge(plot));
}

export default { render };

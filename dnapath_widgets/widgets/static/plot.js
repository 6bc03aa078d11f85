const RING_RADIUS = 8;

/** Fetch plotly.js from the kernel, once for all plots of the page. */
function loadPlotly(model) {
  globalThis.dnapathPlotly ??= new Promise((resolve) => {
    model.on("msg:custom", async (message, [bytes]) => {
      const url = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
      await import(url);
      URL.revokeObjectURL(url);
      resolve(globalThis.Plotly);
    });
    act(model, "send_library");
  });
  return globalThis.dnapathPlotly;
}

function themed(layout, colours) {
  const axis = (given) => ({
    ...given,
    title: { ...given?.title, standoff: 6, font: { size: 11 } },
    gridcolor: colours.line,
    ticklabelstandoff: 3,
    automargin: true,
  });
  return {
    ...layout,
    xaxis: axis(layout.xaxis),
    yaxis: axis(layout.yaxis),
    font: { color: colours.muted, family: colours.font, size: 11 },
    modebar: { bgcolor: colours.paper, color: colours.muted, activecolor: colours.ink },
    margin: { l: 40, r: 10, t: 24, b: 34 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
  };
}

function rings(data, selected, colour) {
  return data.flatMap((trace) => {
    const at = trace.customdata?.indexOf(selected) ?? -1;
    if (at < 0) return [];
    const anchor = { xanchor: trace.x[at], yanchor: trace.y[at] };
    const box = { x0: -RING_RADIUS, x1: RING_RADIUS, y0: -RING_RADIUS, y1: RING_RADIUS };
    const pixels = { xsizemode: "pixel", ysizemode: "pixel" };
    return [{ type: "circle", line: { color: colour, width: 2 }, ...anchor, ...box, ...pixels }];
  });
}

function render({ model, el, signal }) {
  const plot = element("div");
  el.replaceChildren(plot);
  let Plotly;
  let stale = true;
  const shapes = () => rings(model.get("figure").data ?? [], model.get("selected"), theme(el).ink);

  async function draw() {
    if (!el.clientHeight || !(plot.data || model.get("figure").data)) return;
    Plotly = await loadPlotly(model);
    const size = { width: el.clientWidth, height: el.clientHeight };
    if (signal.aborted || !size.height) return;
    if (!stale) return Plotly.relayout(plot, size);
    stale = false;
    // Plotly writes into what it is given.
    const { data = [], layout = {} } = structuredClone(model.get("figure"));
    const config = {
      ...model.get("config"),
      responsive: false, // It follows only the window, whereas `onResize` follows the panel.
      typesetMath: false,
      modeBarButtons: [["toImage", "resetScale2d"]],
    };
    const complete = { ...themed(layout, theme(el)), ...size, shapes: shapes() };
    await Plotly.newPlot(plot, data, complete, config);
    plot.on("plotly_click", ({ points }) => act(model, "select", points[0].customdata));
  }

  function redraw() {
    stale = true;
    draw();
  }

  model.on("change:figure", redraw);
  model.on("change:selected", () => stale || Plotly.relayout(plot, { shapes: shapes() }));
  onThemeChange(signal, redraw);
  onResize(el, signal, draw);
  signal.addEventListener("abort", () => Plotly?.purge(plot));
}

export default { render };

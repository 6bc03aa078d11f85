// What the views that use plotly share.

const PRINT = { ink: "#222", muted: "#444", paper: "#fff", line: "#e4e4e4", font: "Arial, sans-serif" };

/** Fetch plotly.js from the kernel, once for all plots of the page. */
function loadPlotly(model) {
  globalThis.dnapathPlotly ??= new Promise((resolve) => {
    model.on("msg:custom", async (message, buffers) => {
      if (!message.library) return;
      const url = URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }));
      await import(url);
      URL.revokeObjectURL(url);
      resolve(globalThis.Plotly);
    });
    act(model, "send_library");
  });
  return globalThis.dnapathPlotly;
}

function themed(layout, colours, size) {
  const axis = (given) => ({
    ...given,
    title: { ...given.title, standoff: 6, font: { size } },
    gridcolor: colours.line,
    ticklabelstandoff: 3,
    automargin: true,
  });
  const axes = Object.entries(layout).filter(([name]) => /^[xy]axis/.test(name));
  return {
    margin: { l: 40, r: 10, t: 2 * size + 2, b: 34 },
    ...layout,
    ...Object.fromEntries(axes.map(([name, given]) => [name, axis(given)])),
    font: { color: colours.muted, family: colours.font, size },
    paper_bgcolor: colours.paper,
    plot_bgcolor: colours.paper,
  };
}

/** A menu that saves a figure on white, in any theme. `describe` gives its name, shape and spec. */
function figureMenu(model, describe) {
  const saveAs = (format, scale) => async () => {
    const [Plotly, { name, wide, figure }] = await Promise.all([loadPlotly(model), describe()]);
    if (!figure?.data) return;
    const { data, layout } = structuredClone(figure);
    const config = { ...model.get("config"), typesetMath: false };
    const size = { width: wide ? 1200 : 760, height: layout.height ?? 480 };
    const whole = { data, layout: themed(layout, PRINT, 13), config };
    const address = await Plotly.toImage(whole, { format, scale, ...size });
    save(await (await fetch(address)).blob(), `${name}.${format}`);
  };
  return menu("Save", "Download this figure", [
    ["SVG", "Sharp at any size, and can be edited.", saveAs("svg", 1)],
    ["PNG", "A picture for slides.", saveAs("png", 3)],
  ]);
}


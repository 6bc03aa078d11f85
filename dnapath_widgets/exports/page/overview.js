const RING = {
  type: "circle",
  xsizemode: "pixel",
  ysizemode: "pixel",
  x0: -8,
  x1: 8,
  y0: -8,
  y1: 8,
};

/** Draw the overview with plotly.js, and return a function that rings the selected pathway. */
async function drawOverview(plot, { data, layout, config }, onSelect) {
  const themed = () => {
    const { color, borderColor, fontFamily } = getComputedStyle(plot.closest(".panel"));
    return {
      font: { color, family: fontFamily, size: 11 },
      modebar: { bgcolor: "transparent", color, activecolor: color },
      "xaxis.gridcolor": borderColor,
      "yaxis.gridcolor": borderColor,
      width: plot.parentElement.clientWidth,
      height: plot.parentElement.clientHeight,
    };
  };
  await Plotly.newPlot(
    plot,
    data,
    {
      ...layout,
      margin: { l: 56, r: 12, t: 24, b: 46 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
    },
    { ...config, responsive: false, modeBarButtons: [["toImage", "resetScale2d"]] },
  );
  const restyle = () => Plotly.relayout(plot, themed());
  new ResizeObserver(restyle).observe(plot.parentElement);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
  plot.on("plotly_click", ({ points }) => onSelect(points[0].customdata));

  return (pathway) => {
    const line = { color: getComputedStyle(document.body).color, width: 2 };
    const shapes = data.flatMap(({ customdata = [], x, y }) => {
      const at = customdata.indexOf(pathway);
      return at < 0 ? [] : [{ ...RING, line, xanchor: x[at], yanchor: y[at] }];
    });
    Plotly.relayout(plot, { shapes });
  };
}

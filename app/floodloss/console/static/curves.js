// Models' loss by depth.

const COLOURS = ["#1f6aa5", "#d2691e", "#2e8b6b", "#8a5fb0", "#c0392b", "#8c7a1e", "#3aa6c4", "#5b6876"];
const DATUMS = { depth_m: "above ground", depth_above_floor_m: "above the floor" };

const plot = document.querySelector("[data-curves]");
const curves = JSON.parse(plot.dataset.curves);
const datums = [...new Set(curves.map((curve) => DATUMS[curve.column]))];

const lines = curves.map((curve, n) => ({
  x: curve.depth_m, y: curve.mean, mode: "lines", line: { color: COLOURS[n], width: 2.5 }, hovertemplate: "%{y:.3f}",
  name: datums.length > 1 ? `${curve.name} (${DATUMS[curve.column]})` : curve.name,
}));
const axis = { gridcolor: "#e9edf1", zerolinecolor: "#c5ced7", fixedrange: true };

Plotly.newPlot(plot, lines, {
  font: { family: "system-ui, sans-serif", size: 13, color: "#1c2733" },
  margin: { l: 56, r: 8, t: 30, b: 46 },
  hovermode: "x unified",
  showlegend: true,
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  xaxis: { ...axis, title: { text: `Water depth ${datums.length > 1 ? "" : datums[0]} (m)` } },
  yaxis: { ...axis, title: { text: "Loss ratio" }, rangemode: "tozero" },
}, { displayModeBar: false, responsive: true, typesetMath: false });

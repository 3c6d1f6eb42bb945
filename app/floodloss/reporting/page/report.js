// Draws each figure's chosen view, and saves it.

const CONFIG = { displayModeBar: false, typesetMath: false };
const PNG_SCALE = 3; // 2,880 pixels: over 300 dpi across a page.

for (const figure of document.querySelectorAll("figure")) {
  const views = JSON.parse(figure.querySelector("script").textContent);
  const plot = figure.querySelector(".plot");
  const choice = figure.querySelector("select");
  const view = () => views[choice.selectedIndex];
  const draw = () => Plotly.newPlot(plot, { ...structuredClone(view()), config: CONFIG });

  choice.addEventListener("change", draw);
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      const { width, height } = view().layout;
      const format = button.value;
      const filename = `${figure.dataset.name} ${choice.value}`
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .slice(0, 100)
        .replace(/^-|-$/g, "");
      const scale = format === "png" ? PNG_SCALE : 1;
      Plotly.downloadImage(plot, { format, filename, width, height, scale });
    });
  }
  draw();
}

// What the map can show, and in which colours.

import { element, figure } from "./dom.js";

export const MEASURES = {
  area: "Area (m²)", residential: "Residential or not", perimeter: "Perimeter (m)", degr_comp: "Compactness",
  pa_ratio: "Perimeter / area (1/m)", shape_index: "Shape index", frac_dim_ind: "Fractal dimension",
  rad_gyras: "Radius of gyration (m)", lin_seg_ind: "Length / width", bound_ratio: "Bounding rectangle / area",
};
export const LOSSES = { loss: "Loss", ratio_mean: "Loss ratio", depth_m: "Water depth (m)" };
export const FATES = {
  matched: ["#0d8a5b", "Matched"], doubtful: ["#f0a400", "Doubtful"],
  unmatched: ["#d92b2b", "No building"], awaiting: ["#6b4fbb", "Not matched yet"],
};

const BLUES = ["#c4dcef", "#94c1e0", "#62a3cf", "#3881bb", "#1a5d9c", "#0b3766"];
const REDS = ["#fbdc9a", "#f8b765", "#f08c43", "#dd5b2e", "#b02e20", "#701114"];
const [NONE, UNKNOWN] = ["#cfd6dc", "#b49fd1"];
const VALUE = ["get", "value"];

/** A MapLibre expression for the colour, and the legend's colours and words. */
export function colouring(measure, breaks) {
  const known = (expression) => ["case", ["has", "value"], expression, UNKNOWN];
  if (measure === "residential") {
    const legend = [[BLUES[4], "Residential"], [NONE, "Not residential"], [UNKNOWN, "Unknown"]];
    return [known(["interpolate", ["linear"], VALUE, 0, NONE, 1, BLUES[4]]), legend];
  }
  const isLoss = !(measure in MEASURES);
  const ramp = isLoss && measure !== "depth_m" ? REDS : BLUES;
  const colours = ramp.slice(-1 - breaks.length);
  const steps = breaks.length ? ["step", VALUE, colours[0], ...breaks.flatMap((at, n) => [at, colours[n + 1]])] : colours[0];
  const ends = breaks.map((at) => figure(at));
  const words = (n) => (n === 0 ? `under ${ends[0]}` : n === ends.length ? `${ends[n - 1]} and over` : `${ends[n - 1]} to ${ends[n]}`);
  const legend = breaks.length ? colours.map((colour, n) => [colour, words(n)]).reverse() : [];
  if (!isLoss) return [known(steps), legend];
  return [known(["case", ["==", VALUE, 0], NONE, steps]), [...legend, [NONE, measure === "depth_m" ? "Dry" : "No loss"], [UNKNOWN, "Unknown"]]];
}

export function showLegend(place, entries, className = "") {
  place.replaceChildren(...entries.map(([colour, words]) => {
    const swatch = element("i", { className });
    swatch.style.background = colour;
    return element("span", {}, swatch, words);
  }));
}

export const footprintLayers = (colour) => [
  { id: "squares", type: "fill", paint: { "fill-color": colour, "fill-antialias": false } },
  { id: "footprints", type: "fill", paint: { "fill-color": colour } },
  { id: "outlines", "source-layer": "footprints", type: "line", minzoom: 15.5, paint: { "line-color": "#1c273355", "line-width": 0.6 } },
  { id: "chosen", "source-layer": "footprints", type: "line", filter: false, paint: { "line-color": "#111", "line-width": 3 } },
];

export const surveyLayers = () => [
  { id: "matches", type: "line", minzoom: 15.5, paint: { "line-color": FATES.matched[0], "line-width": ["interpolate", ["linear"], ["zoom"], 15.5, 0.8, 18, 2.5] } },
  {
    id: "points", type: "circle",
    layout: { "circle-sort-key": ["match", ["get", "fate"], "matched", 0, 1] },
    paint: {
      "circle-color": ["match", ["get", "fate"], ...Object.entries(FATES).flatMap(([fate, [colour]]) => [fate, colour]), UNKNOWN],
      "circle-radius": ["interpolate", ["linear"], ["zoom"], 12, 2.2, 15, 2.6, 18, 6],
      "circle-stroke-color": "white",
      "circle-stroke-width": ["interpolate", ["linear"], ["zoom"], 13, 0.4, 18, 1.5],
    },
  },
];

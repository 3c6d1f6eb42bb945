// The map. Its choices and its view live in the address, so that it can be shared.

import { API, get } from "./api.js";
import { element, figure, report, setOptions } from "./dom.js";
import { ofFootprint, ofPoint } from "./map-details.js";
import { FATES, LOSSES, MEASURES, colouring, footprintLayers, showLegend, surveyLayers } from "./map-style.js";

const byId = (id) => document.getElementById(id);
const form = byId("layers");
const { layer, hazard, measure, survey } = form.elements;
const [details, fault] = [byId("details"), form.querySelector(".fault")];
const bounds = {};
const latest = {};
let shown; // What the footprints are of.

/** Plotly carries MapLibre but does not export it, so it is taken from a map that Plotly draws. */
async function mapLibre() {
  const plot = element("div");
  const layout = { width: 10, height: 10, map: { style: { version: 8, sources: {}, layers: [] } } };
  await Plotly.newPlot(document.body.appendChild(plot), [{ type: "scattermap" }], layout, { displayModeBar: false });
  const found = plot._fullLayout.map._subplot.map.constructor;
  Plotly.purge(plot);
  plot.remove();
  return found;
}

async function openMap() {
  const style = { version: 8, sources: {}, layers: [] };
  const { url } = JSON.parse(byId("map").dataset.base);
  if (url) {
    style.sources.base = { type: "raster", tiles: [url], tileSize: 256, maxzoom: 19 };
    style.layers.push({ id: "base", source: "base", type: "raster", paint: { "raster-opacity": 0.6, "raster-saturation": -0.7 } });
  }
  const MapLibre = await mapLibre();
  const opened = new MapLibre({ container: "map", style, hash: true, attributionControl: false, maxZoom: 20, maxPitch: 0, dragRotate: false });
  opened.keyboard.disableRotation();
  await opened.once("load");
  return opened;
}

/** Put a layer of the API in the place of what `source` shows. Returns its TileJSON. */
async function draw(source, path, query, layersOf) {
  const mine = (latest[source] = Symbol());
  for (const each of map.getStyle().layers) if (each.source === source) map.removeLayer(each.id);
  if (map.getSource(source)) map.removeSource(source);
  bounds[source] = null;
  if (!path) return null;
  const about = await get(path, query);
  if (mine !== latest[source]) return null;
  const tiles = [`${location.origin}${API}${path}/{z}/{x}/{y}?${new URLSearchParams(query)}`];
  map.addSource(source, { type: "vector", tiles, maxzoom: about.maxzoom });
  const below = source === "footprints" && map.getLayer("matches") ? "matches" : undefined;
  for (const each of layersOf(about)) map.addLayer({ source, "source-layer": each.id, ...each }, below);
  bounds[source] = about.bounds;
  return about;
}

function offerChoices(wanted = {}) {
  const about = JSON.parse(layer.selectedOptions[0].dataset.about ?? "null");
  const money = (words) => `${words}${about.given_damage ? ", given damage" : ""}${about.currency ? ` (${about.currency})` : ""}`;
  const annual = about?.annual ? { ead: money("Expected annual damage") } : {};
  setOptions(measure, Object.entries(about ? { ...LOSSES, loss: money("Loss"), ...annual } : MEASURES), wanted.measure ?? measure.value);
  setOptions(hazard, (about?.hazards ?? []).map((name) => [name, name]), wanted.hazard);
}

async function drawFootprints() {
  const [, kind, name] = layer.value.match(/^(\w+):(.*)$/s) ?? [];
  const onOneMap = kind === "losses" && measure.value !== "ead";
  hazard.closest("label").hidden = !onOneMap;
  measure.closest("label").hidden = !kind;
  shown = kind === "losses" ? { assessment: name, ...(onOneMap && { hazard: hazard.value }) } : { collection: name };
  byId("legend").replaceChildren(kind ? "Preparing the map…" : "");
  await draw("footprints", kind && `/maps/${kind}`, { ...shown, measure: measure.value }, (about) => {
    const [colour, legend] = colouring(measure.value, about.breaks);
    showLegend(byId("legend"), legend);
    byId("legend").append(element("small", { id: "squares" }, "Squares show the mean of their buildings. Zoom in for footprints."));
    byId("squares").dataset.below = about.detail_zoom;
    return footprintLayers(colour);
  });
  showScale();
}

async function drawSurvey() {
  const about = await draw("survey", survey.value && "/maps/observations", { survey: survey.value }, surveyLayers);
  showLegend(byId("fates"), about?.points ? Object.values(FATES) : [], "dot");
  if (about && !about.points) byId("fates").append("This survey has no positions.");
}

function showAll(box = bounds.footprints ?? bounds.survey) {
  if (box) map.fitBounds(box, { padding: 40, maxZoom: 17, animate: false });
}

function showScale() {
  const metresAPixel = (40_075_017 * Math.cos((map.getCenter().lat * Math.PI) / 180)) / 2 ** (map.getZoom() + 9);
  const power = 10 ** Math.floor(Math.log10(120 * metresAPixel));
  const metres = power * [5, 2, 1].find((step) => step * power <= 120 * metresAPixel);
  byId("scale").textContent = metres < 1000 ? `${metres} m` : `${figure(metres / 1000)} km`;
  byId("scale").style.width = `${metres / metresAPixel}px`;
  if (byId("squares")) byId("squares").hidden = map.getZoom() >= byId("squares").dataset.below;
}

function featuresAt({ x, y }) {
  const near = (id, reach) =>
    map.getLayer(id) && map.queryRenderedFeatures([[x - reach, y - reach], [x + reach, y + reach]], { layers: [id] })[0]?.properties;
  return { point: near("points", 3), footprint: near("footprints", 0.5), square: near("squares", 0.5) };
}

async function pick(at) {
  const { point, footprint, square } = featuresAt(at);
  if (square && !point) return map.easeTo({ center: map.unproject(at), zoom: map.getZoom() + 2 });
  if (map.getLayer("chosen")) map.setFilter("chosen", footprint ? ["==", ["get", "source_id"], footprint.source_id] : false);
  const mine = (latest.details = Symbol());
  const parts = await Promise.all([point ? ofPoint(survey.value, point) : [], footprint ? ofFootprint(shown, footprint) : []]);
  if (mine !== latest.details) return;
  details.replaceChildren(...parts.flat());
  details.hidden = !details.children.length;
}

async function update(changed) {
  details.hidden = true;
  report(fault);
  byId("synthetic").hidden = ![layer, survey].some((choice) => "synthetic" in choice.selectedOptions[0].dataset);
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}${location.hash}`);
  await Promise.all([changed !== survey && drawFootprints(), (!changed || changed === survey) && drawSurvey()]);
}

const reporting = (act) => (event) => act(event).catch((error) => report(fault, error));
const wanted = Object.fromEntries(new URLSearchParams(location.search));
const hasView = Boolean(location.hash);
for (const choice of [layer, survey]) {
  if ([...choice.options].some((option) => option.value === wanted[choice.name])) choice.value = wanted[choice.name];
}
if (!layer.value && !survey.value) survey.selectedIndex = survey.length - 1;
offerChoices(wanted);

const map = await openMap().catch((error) => {
  report(fault, new Error("This browser cannot draw the map. It needs WebGL."));
  throw error;
});
map.on("move", showScale);
map.on("render", () => (byId("map").ariaBusy = String(!map.loaded())));
map.on("idle", () => (byId("map").ariaBusy = "false"));
map.on("error", ({ error, sourceId }) => sourceId !== "base" && report(fault, new Error(`Part of the map is missing: ${error.message}`)));
map.on("click", reporting(({ point }) => pick(point)));
map.on("mousemove", ({ point }) => (map.getCanvas().style.cursor = Object.values(featuresAt(point)).some(Boolean) ? "pointer" : ""));
map.getCanvas().addEventListener("keydown", reporting(async ({ key }) => {
  if (key === "Enter") await pick(map.project(map.getCenter()));
  if (key === "Escape") details.hidden = true;
}));
byId("nearer").addEventListener("click", () => map.zoomIn());
byId("farther").addEventListener("click", () => map.zoomOut());
byId("whole").addEventListener("click", () => showAll());
form.addEventListener("change", reporting(async ({ target }) => {
  if (target === layer) offerChoices();
  await update(target);
  const box = target === survey ? bounds.survey : bounds.footprints;
  const view = map.getBounds();
  const isInView = box && box[0] < view.getEast() && box[2] > view.getWest() && box[1] < view.getNorth() && box[3] > view.getSouth();
  if (box && !isInView) showAll(box);
}));

await reporting(update)();
if (!hasView) showAll(bounds.survey ?? bounds.footprints);

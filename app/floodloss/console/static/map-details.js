// What the map tells about a building or a survey point.

import { get } from "./api.js";
import { element, figure } from "./dom.js";
import { MEASURES } from "./map-style.js";

const BUILDING = { ...MEASURES, residential: "Residential" };
const OBSERVATION = {
  depth_m: "Water depth (m)", depth_above_floor_m: "Above the floor (m)", loss_ratio: "Loss ratio", loss: "Loss",
  event: "Event", region: "Region", source_id: "Building", match_method: "Found by",
  match_distance_m: "Distance (m)", match_doubt: "Doubt", unmatched_reason: "No building, because",
};
const LOSS = {
  exposure: "Exposure", depth_m: "Water depth (m)", wet_fraction: "Wet share", ratio_mean: "Loss ratio",
  ratio_p05: "5% quantile", ratio_p95: "95% quantile", value: "Value", loss: "Loss", currency: "Currency",
  applicable: "Model applies",
};
const ANNUAL = { ead: "Expected annual damage", ead_at_least: "From the known losses", currency: "Currency" };

function words(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return figure(value);
  return typeof value === "object" ? JSON.stringify(value) : value;
}

async function section(title, view, filter, labels) {
  const [row] = (await get(`/report/${view}`, filter)).items;
  if (!row) return [];
  const facts = [
    ...Object.entries(labels).map(([key, label]) => [label, row[key]]),
    ...Object.entries(row.attributes ?? {}).map(([name, value]) => [name, typeof value === "number" ? String(value) : value]),
  ].filter(([, value]) => value != null);
  const list = facts.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, words(value))]);
  return [element("h2", {}, title), element("dl", {}, list)];
}

export const ofPoint = (survey, { record_id }) =>
  section(`Record ${record_id}`, "observations", { survey, record_id }, OBSERVATION);

export function ofFootprint({ collection, assessment, hazard }, { source_id }) {
  const title = `Building ${source_id}`;
  if (collection) return section(title, "buildings", { collection, source_id }, BUILDING);
  if (hazard) return section(title, "losses", { assessment, hazard, source_id }, LOSS);
  return section(title, "annual_losses", { assessment, source_id }, ANNUAL);
}

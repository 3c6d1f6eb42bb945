// A dropped survey: show how each column is read, let the user correct that, and try again at once.

import { API, json, upload } from "./api.js";
import { element, figure, message, report, setOptions } from "./dom.js";
import { requestOf } from "./forms.js";

const STANDARD = {
  depth: "Water depth above ground", depth_above_floor: "Water depth above the floor", floor_height: "Floor height",
  loss_ratio: "Loss ratio", loss: "Loss, in money", value: "Building value",
  record_id: "Record id", event: "Event", region: "Region", flood_type: "Flood type",
  lon: "Longitude", lat: "Latitude", x: "Easting (x)", y: "Northing (y)",
  address: "Whole address", street: "Street", house_number: "House number",
  house_suffix: "House number suffix", postcode: "Postcode", city: "City",
};
const OWN = {
  predictor: ["A predictor", { predictor: true, private: false }],
  kept: ["Kept, but not a predictor", { predictor: false, private: false }],
  private: ["Private: for admins only", { private: true }],
  ignore: ["Left out", { ignore: true }],
};
const NEEDED = { depth: "the column that holds the water depth", loss: "the loss ratio, or the loss and the building value" };
const LENGTHS = ["m", "cm", "mm", "ft", "in"];
const DETAILS = {
  ...Object.fromEntries(["depth", "depth_above_floor", "floor_height"].map((use) => [use, ["unit", LENGTHS]])),
  loss_ratio: ["unit", ["ratio", "percent"]],
  ...Object.fromEntries(["predictor", "kept"].map((use) => [use, ["type", ["number", "category", "boolean", "text"]]])),
};

const form = document.getElementById("preview");
const chooser = document.getElementById("survey-file");
const drop = chooser.closest(".drop");
const verdict = document.getElementById("verdict");
const load = form.querySelector(".primary");
const rules = new Map(); // The user's word on a column.
const rows = new Map();
let uploadId, latest;

form.amend = (request) => {
  const columns = request.preset ? {} : Object.fromEntries(rules);
  if (!request.depth_from) delete request.depth_under;
  return { ...request, upload: uploadId, mapping: { ...request.mapping, columns } };
};

function useOf(rule) {
  if (rule.ignore) return "ignore";
  if (Object.hasOwn(STANDARD, rule.name ?? "")) return rule.name;
  return rule.private ? "private" : rule.predictor === false ? "kept" : "predictor";
}

function addRow(header, recognised) {
  const use = element("select", { ariaLabel: `Read ${header} as` });
  const detail = element("select", { ariaLabel: `Unit or type of ${header}` });
  const [example, missing] = [element("td"), element("td", { className: "n" })];
  setOptions(use, [...Object.entries(STANDARD), ...Object.entries(OWN).map(([key, [text]]) => [key, text])]);
  use.addEventListener("change", () => {
    // Under its own header, a recognised column would be recognised again.
    const name = recognised && use.value !== "ignore" ? { name: `${header}_other` } : {};
    rules.set(header, OWN[use.value] ? { ...OWN[use.value][1], ...name } : { name: use.value });
  });
  detail.addEventListener("change", () => {
    rules.set(header, { ...rules.get(header), [DETAILS[use.value][0]]: detail.value || undefined });
  });
  const cells = [element("td", {}, element("b", {}, header)), example, element("td", {}, use), element("td", {}, detail), missing];
  const line = form.querySelector("tbody").appendChild(element("tr", {}, cells));
  return rows.set(header, { line, use, detail, example, missing }).get(header);
}

function showColumns({ columns, mapping }) {
  const read = new Map(columns.map((column) => [column.column, column]));
  const drafted = new Map(Object.entries(mapping.columns ?? {}));
  for (const [header, column] of read) {
    const row = rows.get(header) ?? addRow(header, Object.hasOwn(STANDARD, drafted.get(header)?.name ?? ""));
    row.example.replaceChildren(column.example ?? element("span", { className: "muted" }, "not shown"));
    row.missing.replaceChildren(figure(column.missing));
  }
  for (const [header, row] of rows) {
    const own = rules.get(header) ?? {};
    row.line.hidden = !read.has(header) && !own.ignore;
    row.use.value = useOf({ ...drafted.get(header), ...own });
    row.line.className = row.use.value === "ignore" ? "off" : OWN[row.use.value] ? "" : "known";
    const [key, values] = DETAILS[row.use.value] ?? [];
    const found = key === "type" ? read.get(header)?.type : null;
    row.detail.hidden = !key;
    if (key) setOptions(row.detail, [["", found ?? "Automatic"], ...values.filter((each) => each !== found || own[key]).map((each) => [each, each])], own[key] ?? "");
    row.use.disabled = row.detail.disabled = Boolean(form.elements.preset.value);
  }
}

function showVerdict({ fault, observations, set_aside: aside, funnel, notes }) {
  load.disabled = Boolean(fault);
  verdict.className = fault ? "notice" : "good";
  if (fault) {
    // Of a missing column, the server's advice is for a mapping file.
    const lacking = fault.match(/^There is no (depth|loss)/)?.[1];
    const advice = lacking && rows.size ? `Under “Read as”, choose ${NEEDED[lacking]}.` : message(fault);
    return verdict.replaceChildren(element("b", {}, "It cannot be loaded yet"), element("p", {}, advice));
  }
  const lost = funnel.filter((step) => step.step === "load" && step.dropped);
  verdict.replaceChildren(
    element("b", {}, `${figure(observations)} observations are ready`),
    element("p", {}, aside ? `${figure(aside)} rows will be set aside:` : "No row will be set aside."),
    element("ul", {}, lost.map((step) => element("li", {}, `${figure(step.dropped)}: ${step.reason}`))),
    ...notes.map((note) => element("p", {}, message(note))),
  );
}

async function preview() {
  const mine = (latest = Symbol());
  verdict.ariaBusy = "true";
  const found = await json(`${API}/survey-previews`, await requestOf(form)).catch((error) => ({ fault: error.message }));
  if (mine !== latest) return;
  verdict.ariaBusy = null;
  if (found.columns?.length) showColumns(found);
  showVerdict(found);
}

async function begin(file) {
  const [title, fault] = [drop.querySelector("b"), document.getElementById("upload-fault")];
  const invitation = title.textContent;
  report(fault);
  title.textContent = `Reading ${file.name}…`;
  try {
    uploadId = await upload(file);
    form.elements.name.value = file.name.split(".")[0].trim().slice(0, 60) || "survey";
    document.getElementById("file-name").textContent = file.name;
    await preview();
    document.getElementById("overview").hidden = true;
    form.hidden = false;
    form.elements.name.focus();
  } catch (error) {
    report(fault, error);
    title.textContent = invitation;
    chooser.value = "";
  }
}

chooser.addEventListener("change", () => chooser.files.length && begin(chooser.files[0]));
form.addEventListener("change", preview);
drop.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
drop.addEventListener("dragleave", () => drop.classList.remove("over"));
drop.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  if (event.dataTransfer.files.length) begin(event.dataTransfer.files[0]);
});

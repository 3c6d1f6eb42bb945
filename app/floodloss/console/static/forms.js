// Sending a form to the API. A field named a.b fills {a: {b}}; a[] is a list, and a{} holds name=value pairs.

import { call, follow, save, upload } from "./api.js";
import { element, figure, message, report } from "./dom.js";

const listed = (text) => text.split(",").map((each) => each.trim()).filter(Boolean);

function pairs(text) {
  const found = listed(text).map((each) => each.match(/^([^=]+?)\s*=\s*(.*)$/)?.slice(1));
  if (found.includes(undefined)) throw new Error(`Write ${text} as \`name=value, name=value\`.`);
  return Object.fromEntries(found);
}

async function valueOf(field, tell) {
  if (field.type === "file") {
    tell(`Sending ${field.files[0].name}…`);
    return upload(field.files[0]);
  }
  if (field.type === "checkbox") return field.name.endsWith("[]") ? [field.value] : true;
  if (field.type === "number") return field.valueAsNumber;
  if (field.name.endsWith("[]")) return listed(field.value);
  if (field.name.endsWith("{}")) return pairs(field.value);
  return field.type === "text" ? field.value.trim() : field.value;
}

/** Empty fields are left out. A script may add to the request through `form.amend`. */
export async function requestOf(form, tell = () => {}) {
  const request = {};
  for (const field of form.elements) {
    if (!field.name || !field.value || (field.type === "checkbox" && !field.checked)) continue;
    const path = field.name.replace(/(\[\]|\{\})$/, "").split(".");
    const last = path.pop();
    const owner = path.reduce((parent, key) => (parent[key] ??= {}), request);
    const value = await valueOf(field, tell);
    owner[last] = Array.isArray(value) ? [...(owner[last] ?? []), ...value] : value;
  }
  return form.amend?.(request) ?? request;
}

export async function send(form) {
  const fault = form.querySelector(".fault") ?? notice("fault");
  const tell = (text) => form.querySelector("output")?.replaceChildren(text);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  report(fault);
  try {
    // A field named dataset hides form.dataset.
    const [address, method, then] = ["send", "method", "then"].map((key) => form.getAttribute(`data-${key}`) ?? undefined);
    const request = await requestOf(form, tell);
    tell("Working…");
    const answer = await call(address, method === "DELETE" ? undefined : request, method);
    if (answer.headers.has("Content-Disposition")) {
      await save(answer);
      form.closest("dialog").close();
      return;
    }
    const made = answer.status === 204 ? {} : await answer.json();
    const result = form.hasAttribute("data-wait") ? await follow(made, tell) : made;
    sessionStorage.notes = JSON.stringify(notesOf(result));
    if (then) location.assign(then.replace("{name}", encodeURIComponent(request.name)));
    else location.reload();
  } catch (error) {
    const named = error.message.match(/\w+(?=`|:)/g) ?? [];
    for (const field of form.querySelectorAll("details [name]")) {
      if (field.name.split(/\W+/).some((part) => named.includes(part))) field.closest("details").open = true;
    }
    report(fault, error);
  } finally {
    form.ariaBusy = null;
    tell("");
  }
}

function notesOf({ notes = [], attributes, buildings, set_aside: aside, exclusions }) {
  if (exclusions !== undefined) return ["The corrections are stored. Match the survey again to apply them."];
  if (!attributes) return notes;
  const given = `${figure(buildings)} buildings were given: ${attributes.join(", ")}.`;
  const reasons = Map.groupBy(aside, (each) => each.reason);
  return [given, ...[...reasons].map(([why, rows]) => `Rows set aside because ${why}: ${figure(rows.length)}, from row ${rows[0].row} on.`)];
}

function notice(className, ...children) {
  return document.getElementById("notices").appendChild(element("p", { className }, ...children));
}

/** What the last form's answer had to say, on the page that follows it. */
export function showNotes() {
  for (const note of JSON.parse(sessionStorage.notes ?? "[]")) notice("notice", message(note));
  delete sessionStorage.notes;
}

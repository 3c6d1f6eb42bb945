// The SQL editor.

import { API, call, save } from "./api.js";
import { element, figure, report } from "./dom.js";

const SHOWN_ROWS = 1000;
const SHOWN_CHARACTERS = 200;

const form = document.getElementById("editor");
const editor = form.elements.query;
const status = form.querySelector("output");
let latest;

// As objects, columns named by numbers would change places, and long whole numbers their digits.
function parse(text) {
  const marked = text.replace(/"(?:[^"\\]|\\.)*"(:?)|-?\d[\d.e+-]*/g, (token, isKey) => {
    if (isKey) return `" ${token.slice(1)}`;
    return /^-?\d{16,}$/.test(token) ? `"${token}"` : token;
  });
  return JSON.parse(marked);
}

const unmarked = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key.slice(1), each])) : value;

function cell(value) {
  if (value === null) return element("td", { className: "null" }, "NULL");
  if (typeof value === "number") {
    return element("td", { className: "n", title: value }, Number.isInteger(value) ? String(value) : figure(value, 6));
  }
  const text = typeof value === "object" ? JSON.stringify(value, unmarked) : String(value);
  return element("td", {}, text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);
}

function table(rows) {
  if (!rows.length) return element("div", { className: "empty" }, element("b", {}, "No rows"));
  const heading = (key) =>
    element("th", { scope: "col", className: rows.some((row) => typeof row[key] === "number") ? "n" : "" }, key.slice(1));
  return element("table", {},
    element("thead", {}, element("tr", {}, Object.keys(rows[0]).map(heading))),
    element("tbody", {}, rows.map((row) => element("tr", {}, Object.values(row).map(cell)))));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [mine, format, start] = [(latest = Symbol()), event.submitter?.value || "json", performance.now()];
  const [result, fault] = [document.getElementById("result"), form.querySelector(".fault")];
  report(fault);
  status.value = "Running…";
  try {
    const answer = await call(`${API}/sql`, { query: editor.value, format });
    if (format !== "json") {
      await save(answer);
      status.value = "Saved.";
      return;
    }
    const rows = parse(await answer.text());
    if (mine !== latest) return;
    const seconds = ((performance.now() - start) / 1000).toFixed(2);
    const cut = rows.length > SHOWN_ROWS ? ` The first ${figure(SHOWN_ROWS)} are shown; a download has all.` : "";
    status.value = `${figure(rows.length)} row${rows.length === 1 ? "" : "s"} in ${seconds} s.${cut}`;
    result.replaceChildren(table(rows.slice(0, SHOWN_ROWS)));
  } catch (error) {
    if (mine !== latest) return;
    status.value = "";
    result.replaceChildren(); // Rows of an earlier query must not pass for this one's.
    report(fault, error);
  }
});

editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
editor.addEventListener("input", () => (sessionStorage.query = editor.value));
editor.value ||= sessionStorage.query ?? "";

for (const button of document.querySelectorAll("[data-query]")) {
  button.addEventListener("click", () => {
    sessionStorage.query = editor.value = button.dataset.query;
    editor.setSelectionRange(0, 0);
    form.requestSubmit();
  });
}

const freezing = document.querySelector("#freeze form");
if (freezing) freezing.amend = (request) => ({ ...request, sql: editor.value });

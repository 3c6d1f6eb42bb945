// What every page has: forms, dialogs, local times, and parts that keep themselves up to date.

import { pause } from "./api.js";
import { send, showNotes } from "./forms.js";

const REFRESH_MS = 1000;
const FOCUSABLE = "a, button, input";

document.addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-send")) return;
  event.preventDefault();
  send(event.target);
});

document.addEventListener("click", ({ target }) => {
  const { open, close } = target.closest("button")?.dataset ?? {};
  if (open || close !== undefined) target.closest("dialog")?.close();
  if (open) document.getElementById(open).showModal();
});

document.addEventListener("change", ({ target }) => {
  const form = target.form;
  if (target.dataset.fills) form.elements[target.dataset.fills].value = target.value;
  if (target.name === "upload" && form.elements.name && !form.elements.name.value) {
    form.elements.name.value = target.files[0]?.name.split(".")[0] ?? "";
  }
  countTicks();
});

function countTicks() {
  for (const form of document.querySelectorAll("[data-needs]")) {
    form.querySelector("button").disabled = [...new FormData(form)].length < form.dataset.needs;
  }
}

function localise(part) {
  for (const time of part.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  }
  return part;
}

/** Fetch the page again, and swap in its new part. Focus and ticks stay where they were. */
async function refresh(part) {
  const text = await (await fetch(location.href, { headers: { Accept: "text/html" } })).text();
  const next = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
  if (!next || ("reload" in part.dataset && !("live" in next.dataset))) {
    delete part.dataset.live;
    return location.reload();
  }
  if (localise(next).isEqualNode(part)) return;
  const focus = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const ticked = [...part.querySelectorAll(":checked")].map((box) => box.value);
  part.replaceWith(next);
  next.querySelectorAll(FOCUSABLE)[focus]?.focus({ preventScroll: true });
  for (const box of next.querySelectorAll("input")) box.checked = ticked.includes(box.value);
}

localise(document);
showNotes();
addEventListener("pageshow", countTicks);
document.querySelector("dialog[data-opened]")?.showModal();
for (let part; (part = document.querySelector("[data-live]")); ) {
  await pause(REFRESH_MS);
  if (!document.hidden) await refresh(part).catch(() => {}); // The server may be restarting.
}

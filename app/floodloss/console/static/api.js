// Calling the API. Whatever goes wrong is thrown as an Error with the server's own words.

import { element } from "./dom.js";

export const API = "/api/v1";
const POLL_MS = 400;

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export async function call(address, body, method = body === undefined ? "GET" : "POST") {
  const sent = body instanceof File || body === undefined
    ? { body }
    : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const answer = await fetch(address, { method, ...sent }).catch(() => {
    throw new Error("The server does not answer. Is `floodloss up` still running?");
  });
  if (answer.status === 401) throw new Error("You are signed out. Load the page again to sign in.");
  if (!answer.ok) throw new Error((await answer.json().catch(() => ({}))).detail ?? answer.statusText);
  return answer;
}

export const json = async (...request) => (await call(...request)).json();

export const get = (path, query) => json(`${API}${path}?${new URLSearchParams(query)}`);

export async function upload(file) {
  return (await json(`${API}/uploads?${new URLSearchParams({ name: file.name })}`, file)).id;
}

/** Wait for a job's result, and meanwhile `tell` what it is doing. */
export async function follow({ id }, tell) {
  for (let polls = 0; ; polls++) {
    const job = await json(`${API}/jobs/${id}`);
    if (job.status === "succeeded") return job.result;
    if (job.finished_at) throw new Error(job.error ?? "The job was cancelled.");
    const isStuck = job.status === "queued" && polls > 5 && !(await get("/system")).workers.length;
    tell(isStuck ? "No worker is running. Start one with floodloss up." : `${job.step ?? job.status}…`);
    await pause(POLL_MS);
  }
}

export async function save(answer) {
  const name = answer.headers.get("Content-Disposition").match(/filename\*?=(?:utf-8'')?"?([^"]+)/)[1];
  const href = URL.createObjectURL(await answer.blob());
  element("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

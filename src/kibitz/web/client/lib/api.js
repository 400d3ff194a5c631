// Talking to the server.

import { ask, confirmation, el, fill, guarded, note } from "./dom.js";

export const CONFLICT = 409;
const unreachable = (error) => {
  throw error.name === "AbortError" ? error : new Error("Kibitz does not answer. Is `kibitz serve` still running?");
};

async function request(path, body, { method = body ? "POST" : "GET", signal } = {}) {
  const headers = body ? { "content-type": "application/json" } : {};
  const response = await fetch(`/api${path}`, { method, signal, headers, body: JSON.stringify(body) }).catch(unreachable);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export const api = async (path, body) => (await request(path, body)).json();
export const remove = (path) => request(path, undefined, { method: "DELETE" });

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const whole = (text + value).split("\n");
    text = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

// One job at a time, with a progress bar and a button to stop it.
export class Task {
  #controller;
  #job;

  constructor(place) {
    this.label = el("span", { class: "note" });
    this.bar = el("progress", { "aria-label": "Progress" });
    const stop = el("button", { type: "button", onclick: guarded(place, () => this.stop()) }, "Stop");
    this.row = place.appendChild(el("div", { class: "row task", hidden: "" }, this.label, this.bar, stop));
  }

  // Resolves with the last result, if there is one. `update` is given each.
  async run(path, body, label, update = () => {}) {
    this.cancel();
    const controller = (this.#controller = new AbortController());
    this.#show(label);
    try {
      for await (const line of lines(await request(path, body, { signal: controller.signal }))) {
        controller.signal.throwIfAborted();
        if (line.state === "failed") throw Object.assign(new Error(line.detail), { status: line.status });
        this.#job = line.job;
        this.#show(line.state === "queued" ? "Waiting its turn" : (line.progress?.stage ?? label), line.progress);
        if (line.result) update(line.result);
        if (line.state === "done" || line.state === "stopped") return line.result;
      }
      unreachable({});
    } finally {
      if (this.#controller === controller) this.row.hidden = true;
    }
  }

  // The job ends with what it has.
  async stop() {
    if (this.#job) await remove(`/jobs/${this.#job}`);
    else this.cancel();
  }

  // Nothing more is heard of it.
  cancel() {
    this.#controller?.abort();
    this.#job = null;
    this.row.hidden = true;
  }

  #show(label, progress) {
    this.row.hidden = false;
    this.label.textContent = label;
    if (progress?.total) this.bar.value = progress.done / progress.total;
    else this.bar.removeAttribute("value");
  }
}

// A list of stored games or reviews.
export async function showKept(place, path) {
  const rows = (await api(path)).map(({ id, title, changed }) => {
    const forget = guarded(place, async () => {
      if (!(await ask(`Delete ${title}?`, confirmation("Delete")))) return;
      await remove(`${path}/${id}`);
      await showKept(place, path);
    });
    const when = new Date(1000 * changed).toLocaleDateString();
    const button = el("button", { class: "quiet", "aria-label": `Delete ${title}`, onclick: forget }, "✕");
    return el("div", { class: "kept" }, el("a", { href: `#${id}` }, title), el("span", { class: "note" }, when), button);
  });
  fill(place, rows.length ? rows : note("None yet."));
}

export const idInAddress = () => /^#([0-9a-f]{16})$/.exec(location.hash)?.[1];

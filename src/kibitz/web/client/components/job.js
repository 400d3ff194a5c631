// <k-job>: one job at a time, with a progress bar and a button to stop it.

import { api, Refusal, remove, request, unreachable } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { guarded } from "../lib/errors.js";

/** @typedef {{ stage: string, done: number, total: number }} Progress */
/**
 * @template T
 * @typedef {{ job: string, state: string, progress?: Progress, result?: T, detail: string, status: number }} Line
 */

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; reader; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const whole = (text + value).split("\n");
    text = whole.pop() ?? "";
    yield* whole.map((line) => JSON.parse(line));
  }
}

export class Job extends HTMLElement {
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {string | null} */
  #id = null;
  #label = el("span", { class: "note" });
  #bar = el("progress", { "aria-label": "Progress" });

  connectedCallback() {
    const stop = guarded(this.parentElement ?? this, () => this.stop());
    fill(this, this.#label, this.#bar, el("button", { type: "button", onclick: stop }, "Stop"));
    this.hidden = true;
  }

  /**
   * Resolves with the last result, if there is one. `update` is given each.
   *
   * If this element has a `keep` attribute, the job goes on when the page is left, and `resume` finds it.
   * @template T
   * @param {string} path
   * @param {object} body
   * @param {string} label
   * @param {(result: T) => unknown} [update]
   */
  run(path, body, label, update) {
    const keep = this.getAttribute("keep");
    return this.#follow(keep ? `${path}?${new URLSearchParams({ keep })}` : path, body, label, update);
  }

  /**
   * As `run`, for the oldest job that was left under this element's `keep`, even if it has ended since.
   * @template T
   * @param {string} label
   * @param {(result: T) => unknown} [update]
   */
  async resume(label, update) {
    const [left] = await api(`/jobs?${new URLSearchParams({ keep: this.getAttribute("keep") ?? "" })}`);
    return left && this.hidden ? this.#follow(`/jobs/${left.job}`, undefined, label, update) : undefined;
  }

  /** The job ends with what it has. */
  async stop() {
    if (this.#id) await remove(`/jobs/${this.#id}`);
    else this.cancel();
  }

  /** Nothing more is heard of it. */
  cancel() {
    this.#controller?.abort();
    this.#id = null;
    this.hidden = true;
  }

  /**
   * @template T
   * @param {string} path
   * @param {object | undefined} body
   * @param {string} label
   * @param {(result: T) => unknown} [update]
   * @returns {Promise<T | undefined>}
   */
  async #follow(path, body, label, update) {
    this.cancel();
    const controller = new AbortController();
    this.#controller = controller;
    this.#show(label);
    try {
      for await (const each of lines(await request(path, body, { signal: controller.signal }))) {
        /** @type {Line<T>} */
        const line = each;
        const hasEnded = !["queued", "running"].includes(line.state);
        if (hasEnded && this.hasAttribute("keep")) await remove(`/jobs/${line.job}`);
        controller.signal.throwIfAborted();
        if (line.state === "failed") throw new Refusal(line.detail, line.status);
        this.#id = line.job;
        this.#show(line.state === "queued" ? "Waiting its turn" : (line.progress?.stage ?? label), line.progress);
        if (line.result) update?.(line.result);
        if (hasEnded) return line.result;
      }
      return unreachable();
    } finally {
      if (this.#controller === controller) this.hidden = true;
    }
  }

  /** @param {string} label @param {Progress} [progress] */
  #show(label, progress) {
    this.hidden = false;
    this.#label.textContent = label;
    if (progress?.total) this.#bar.value = progress.done / progress.total;
    else this.#bar.removeAttribute("value");
  }
}

customElements.define("k-job", Job);

/** A new one, at the end of `place`. @param {Element} place */
export const jobIn = (place) => place.appendChild(new Job());

// Choosing a word list, and adding one.

import { api } from "../lib/api.js";
import { el, fill, note, options, valuesOf } from "../lib/dom.js";
import { guarded } from "../lib/errors.js";
import { upload } from "../lib/files.js";
import { counted } from "../lib/text.js";
import { labelled } from "./dialog.js";
import { jobIn } from "./job.js";

/** @import { Job } from "./job.js" */
/** @typedef {{ lists: string[], default: string, tiles: string[] }} Known */

/**
 * Has a list learn what it needs for play, with a progress bar. False if that is stopped.
 * @param {Job} job
 * @param {string | null} lexicon
 */
export const prepared = async (job, lexicon) =>
  Boolean(await job.run("/lexicons/prepare", { lexicon }, "Preparing the word list"));

/** <k-lexicons>. With the attribute `for-play`, a list is prepared before it counts as chosen. */
export class Lexicons extends HTMLElement {
  /** @type {(name: string) => unknown} If it fails, the menu goes back. */
  onChoose = () => {};
  #menu = el("select");
  #value = "";

  get value() {
    return this.#value;
  }

  set value(name) {
    this.#value = name.toLowerCase();
    this.#menu.value = this.#value;
  }

  /** Fills the menu. Unless it has been given a value, that is the user's usual list. */
  async load() {
    /** @type {Known} */
    const known = await api("/lexicons");
    fill(this.#menu, options(known.lists));
    this.value ||= known.default;
    this.#menu.value = this.#value;
    fill(this, labelled("Word list", this.#menu), this.#adding(known));
    const job = jobIn(this);
    this.#menu.onchange = guarded(this, () => this.#choose(this.#menu.value, job));
  }

  /** @param {string} name @param {Job} job */
  async #choose(name, job) {
    const before = this.#value;
    try {
      if (this.hasAttribute("for-play") && !(await prepared(job, name))) return;
      this.#value = name;
      await this.onChoose(name);
    } catch (error) {
      this.#value = before;
      throw error;
    } finally {
      this.#menu.value = this.#value;
    }
  }

  /** @param {Known} known */
  #adding(known) {
    const [file, name] = [el("input", { type: "file" }), el("input", { name: "name", size: 8, required: "" })];
    const tiles = el("select", { name: "tiles" }, el("option", { value: "" }, "the list’s own"), options(known.tiles));
    const chosen = el("span", {}, "Choose a file");
    const form = el(
      "form",
      { class: "row" },
      el("label", { class: "button" }, chosen, file),
      labelled("Name", name),
      labelled("Tiles", tiles),
      el("label", { class: "check" }, el("input", { type: "checkbox", name: "default" }), "My usual list"),
      el("button", {}, "Add"),
    );
    const outcome = el("p", { class: "note", role: "status" });
    const summary = el("summary", {}, "Add a word list");
    const adding = el("details", {}, summary, note("Text, KWG or a Quackle .dawg."), form, outcome);
    const job = jobIn(adding);
    file.onchange = () => {
      chosen.textContent = file.files?.[0]?.name.slice(0, 30) ?? "Choose a file";
      name.value = file.files?.[0]?.name.replace(/\.\w+$/, "").replace(/[^\w.+-]+/g, "_") ?? "";
    };
    form.onsubmit = guarded(adding, async () => {
      outcome.textContent = "";
      if (!file.files?.length) throw new Error("choose a file");
      /** @type {{ name: string, words: number, notes: string[] } | undefined} */
      const added = await job.run("/lexicons", { ...valuesOf(form), file: await upload(file.files[0]) }, "Reading");
      if (!added) return;
      outcome.textContent = [`Kept ${counted(added.words, "word")} as ${added.name}.`, ...added.notes].join(" ");
      fill(this.#menu, options((await api("/lexicons")).lists));
      await this.#choose(added.name, job);
    });
    return adding;
  }
}

customElements.define("k-lexicons", Lexicons);

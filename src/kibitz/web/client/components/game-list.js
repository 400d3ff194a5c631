// <k-game-list>: games from the library, which can be opened, deleted and restored.

import { api, Latest, remove } from "../lib/api.js";
import { el, fill, iconButton, note, refill } from "../lib/dom.js";
import { guarded } from "../lib/errors.js";
import { counted, when } from "../lib/text.js";
import { ask, confirmation } from "./dialog.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Listing
 * @property {string} id
 * @property {keyof typeof KINDS} kind
 * @property {string} title
 * @property {string} detail
 * @property {number} changed
 * @property {boolean} deleted
 * @property {string} address
 */
/** @typedef {{ search?: string, kind?: string, deleted?: boolean, count?: number }} Query */

export const KINDS = {
  analysis: "Analysis",
  scrabble: "Played",
  club: "Club",
  review: "Review",
  go: "Go",
  wordle: "Wordle",
};
const PAGE = 50;

/** @param {string} id */
const restore = (id) => api(`/library/${id}/restore`, {});

export class GameList extends HTMLElement {
  /** What it says when it has no games. */
  empty = "None yet.";
  /** @type {(total: number) => unknown} */
  onCount = () => {};
  /** @type {Query} */
  #query = {};
  /** @type {Listing[]} */
  #games = [];
  #latest = new Latest();

  /** @param {Query} query */
  show(query) {
    this.#query = query;
    return this.#load([], query.count ?? PAGE);
  }

  /** @param {Listing[]} before @param {number} count */
  async #load(before, count) {
    const fields = Object.entries({ ...this.#query, skip: before.length, count }).filter(([, value]) => value);
    this.ariaBusy = "true";
    /** @type {{ games: Listing[], total: number }} */
    const { games, total } = await this.#latest.of(
      api(`/library?${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`),
    );
    this.ariaBusy = null;
    this.#games = [...before, ...games];
    const left = total - this.#games.length;
    const onclick = guarded(this, () => this.#load(this.#games, PAGE));
    const more = left > 0 && el("button", { onclick }, `Show more (${counted(left, "other")})`);
    const rows = this.#games.map((game) => this.#row(game));
    refill(this, rows.length ? el("ul", {}, rows) : note(this.empty), more);
    this.onCount(total);
  }

  #reload() {
    return this.#load([], Math.min(Math.max(this.#games.length, this.#query.count ?? PAGE), 1000));
  }

  /** @param {Listing} game */
  #row({ id, kind, title, detail, changed, deleted, address }) {
    const bringBack = () => restore(id).then(() => this.#reload());
    const discard = guarded(this, async () => {
      await remove(`/library/${id}`);
      toast(`Deleted ${title}.`, { label: "Undo", run: bringBack });
      await this.#reload();
    });
    const erase = guarded(this, async () => {
      if (!(await ask(`Erase ${title}?`, note("This cannot be undone."), confirmation("Erase")))) return;
      await remove(`/library/deleted/${id}`);
      await this.#reload();
    });
    const date = new Date(1000 * changed);
    return el(
      "li",
      {},
      !this.#query.kind && el("span", { class: `badge ${kind}` }, KINDS[kind]),
      el("a", { href: address }, el("b", {}, title), el("span", { class: "note" }, detail)),
      el("time", { class: "note", datetime: date.toISOString() }, when(date)),
      deleted && el("button", { "aria-label": `Restore ${title}`, onclick: guarded(this, bringBack) }, "Restore"),
      iconButton("delete", `${deleted ? "Erase" : "Delete"} ${title}`, deleted ? erase : discard),
    );
  }
}

customElements.define("k-game-list", GameList);

/**
 * In place of a game that the server does not have: why not, and a way on.
 * @param {HTMLElement} place
 * @param {string} id
 * @param {() => unknown} reopen Called once it has been restored.
 */
export async function showMissing(place, id, reopen) {
  /** @type {Listing | null} */
  const listing = await api(`/library/${id}`).catch(() => null);
  const onclick = guarded(place, () => restore(id).then(reopen));
  const library = el("a", { class: "button", href: "/library" }, "Go to the library");
  fill(
    place,
    el("h2", {}, listing?.deleted ? `${listing.title} was deleted` : "There is no game at this address"),
    el("div", { class: "row" }, listing?.deleted && el("button", { class: "primary", onclick }, "Restore it"), library),
  );
  place.hidden = false;
}

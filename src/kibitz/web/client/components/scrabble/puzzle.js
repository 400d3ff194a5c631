// <k-puzzle>: a position in which to find the best move, with a field and a button to check it.

import { api } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { percent } from "../../lib/text.js";
import { MoveEntry } from "./move-entry.js";

/** @import { Laid } from "/static/board/board.js" */
/** @import { Attempt, Picture } from "./types.js" */
/**
 * The server's verdict on an attempt. One that gave up has no move.
 * @typedef {object} Judged
 * @property {string} move
 * @property {string} name
 * @property {Laid[]} [laid]
 * @property {boolean} correct
 * @property {string} comment
 * @property {number} win_cost
 * @property {number} equity_cost
 * @property {string[]} phonies
 */

/** What was wrong with an attempt, without giving the answer away. @param {Judged} attempt */
export function shortfall({ phonies, win_cost, equity_cost }) {
  if (phonies.length) return `Not in the word list: ${phonies.join(", ")}.`;
  const costs = [
    win_cost >= 0.0005 && `${percent(win_cost)} of a win`,
    equity_cost >= 0.5 && `${equity_cost.toFixed()} points`,
  ].filter(Boolean);
  return costs.length ? `It gives up about ${costs.join(" and ")}.` : "";
}

export class Puzzle extends HTMLElement {
  /** @type {(move: Attempt) => Promise<unknown>} */
  onAttempt = async () => {};
  /** @type {() => unknown} Called when the move that is being made changes. */
  onChange = () => {};
  #entry = new MoveEntry();
  #field = el("input", {
    size: 8,
    maxlength: 100,
    autocomplete: "off",
    spellcheck: "false",
    autocapitalize: "characters",
    placeholder: "8G CAT",
    title: "8G CAT goes across, and G8 CAT down. -QV exchanges, and - passes.",
  });
  #check = el("button", { class: "primary" }, "Check");
  #status = el("p", { class: "note wide", "aria-live": "polite" });
  #form = el("form", { class: "row entry" }, el("label", { class: "wide" }, "Your move", this.#field), this.#check);
  #lexicon = "";

  connectedCallback() {
    fill(this, this.#entry, this.#form, el("div", { class: "row under" }, this.#status));
    this.#status.dataset.hint = "Lay tiles on the board, or type a move.";
    this.#entry.connect({
      field: this.#field,
      status: this.#status,
      isStrict: true,
      judge: (move, { cgp }) => {
        this.onChange();
        return api("/scrabble/trial", { cgp, lexicon: this.#lexicon, move });
      },
    });
    this.#form.onsubmit = guarded(this, async () => {
      const move = this.#entry.attempt;
      if (!move) throw new Error("lay some tiles, or type a move");
      if (this.ariaBusy || this.#form.hidden) return;
      [this.ariaBusy, this.#check.textContent] = ["true", "Checking…"];
      try {
        await this.onAttempt(move);
      } finally {
        [this.ariaBusy, this.#check.textContent] = [null, "Check"];
      }
    });
  }

  /** @param {{ position: Picture, lexicon: string, last?: Laid[] }} at */
  pose({ position, lexicon, last }) {
    this.#lexicon = lexicon;
    this.#open(true);
    this.#entry.clear();
    this.#entry.show(position, last);
  }

  /** It takes no more moves. @param {Laid[]} shown The attempt. @param {Laid[]} second The answer. */
  reveal(shown, second) {
    this.#open(false);
    this.#entry.clear();
    this.#entry.board.overlay({ shown, second, cursor: null });
  }

  /** Whether this is still the move that is being made. @param {Attempt} move */
  holds(move) {
    return String(move) === String(this.#entry.attempt);
  }

  /** The board's, so that a phone's keyboard does not cover it. */
  focus() {
    this.#entry.board.focus({ preventScroll: true });
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    this.#entry.inert = this.#form.hidden = !isOpen;
    this.classList.toggle("solved", !isOpen);
  }
}

customElements.define("k-puzzle", Puzzle);

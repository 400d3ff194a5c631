// The solver's line. Each move can be seen on the board, and nothing is kept until the line is added.

import { el, fill, refill } from "../../lib/dom.js";
import { signed } from "../../lib/text.js";

/** @import { MoveEntry } from "../../components/scrabble/move-entry.js" */
/** @import { Drawn, Picture } from "../../components/scrabble/types.js" */
/** @import { Intent, View } from "./session.js" */
/**
 * A `side` is 0 for the player on turn, and 1 for the other.
 * @typedef {object} Endgame
 * @property {(Drawn & { side: number, position: Picture })[]} [steps]
 * @property {{ name: string, side: number, score: number }} ending
 * @property {number} value
 * @property {"win" | "tie" | "loss" | null} outcome
 */

export class Solution {
  node = el("div", { class: "solution" });
  /** @type {MoveEntry | undefined} */
  #entry;
  /** @type {(intent: Intent) => unknown} */
  #send = () => {};
  /** @type {View | null} Set while the board shows a step of the line instead. */
  #left = null;
  #line = "";

  /** @param {MoveEntry} entry @param {(intent: Intent) => unknown} send */
  connect(entry, send) {
    [this.#entry, this.#send] = [entry, send];
    // A move is made from the game's own position, so that comes back first.
    for (const name of ["pointerdown", "focusin"]) {
      entry.parentElement?.addEventListener(name, () => this.rewind(), true);
    }
  }

  /** @param {Endgame} endgame @param {View} view */
  show({ steps = [], ending, value, outcome }, view) {
    const moves = steps.map((step) => step.move);
    if (this.#line === String([moves, outcome])) return;
    this.rewind();
    this.#line = String([moves, outcome]);
    const seat = (/** @type {number} */ side) => (view.mover + side) % 2;
    const buttons = steps.map((step) => {
      const visit = () => {
        this.#left = view;
        for (const each of buttons) each.ariaCurrent = each === button ? "true" : null;
        this.#entry?.clear();
        this.#entry?.show(step.position, step.laid);
      };
      const attributes = {
        "data-seat": seat(step.side),
        title: view.names[seat(step.side)],
        onclick: visit,
        onfocus: visit,
      };
      const button = el("button", attributes, step.name, el("b", {}, signed(step.score)));
      return button;
    });
    const [mover, other] = [view.names[seat(0)], view.names[seat(1)]];
    const verdicts = { win: `${mover} wins: proved.`, tie: "It is a tie: proved.", loss: `${other} wins: proved.` };
    const rows = [
      ...buttons,
      el("div", { "data-seat": seat(ending.side) }, ending.name, el("b", {}, signed(ending.score))),
      el("div", { class: "sum" }, `Gain for ${mover}`, el("b", {}, signed(value))),
    ];
    refill(
      this.node,
      el("h3", {}, outcome ? verdicts[outcome] : "Who wins is not proved."),
      el("ol", { "aria-label": "The best line" }, ...rows.map((row) => el("li", {}, row))),
      el("button", { onclick: () => this.#send({ do: "line", moves }) }, "Add the line to the score sheet"),
    );
  }

  /** Back to the position that was solved. */
  rewind() {
    if (this.#left) this.#entry?.show(this.#left.position, this.#left.last);
    this.#left = null;
    this.node.querySelector("[aria-current]")?.removeAttribute("aria-current");
  }

  clear() {
    this.rewind();
    this.#line = "";
    fill(this.node);
  }
}

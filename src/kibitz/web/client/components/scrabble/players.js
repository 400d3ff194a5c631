// <k-players>: the names and the scores, and whose turn it is.

import { el, fill } from "../../lib/dom.js";

export class Players extends HTMLElement {
  /**
   * Each pair is by seat.
   * @param {string[]} names
   * @param {number[]} scores
   * @param {number | null} mover
   * @param {HTMLElement[]} [clocks]
   */
  show(names, scores, mover, clocks = []) {
    const sides = names.map((name, seat) =>
      el(
        "div",
        { "data-seat": seat, "aria-current": seat === mover },
        el("span", { title: name }, name),
        clocks[seat],
        el("b", {}, scores[seat]),
      ),
    );
    fill(this, sides);
  }
}

customElements.define("k-players", Players);

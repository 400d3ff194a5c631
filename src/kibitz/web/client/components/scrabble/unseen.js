// <k-unseen>: the tiles in the bag and on the other rack.

import { el, fill } from "../../lib/dom.js";
import { counted } from "../../lib/text.js";

/** @import { Picture } from "./types.js" */

export class Unseen extends HTMLElement {
  /** @param {Picture} position */
  show({ pool, vowels, bag }) {
    const total = (/** @type {Picture["pool"]} */ some) => some.reduce((sum, [, count]) => sum + count, 0);
    const summary = `${counted(total(pool.filter(([tile]) => vowels.includes(tile))), "vowel")} · ${bag} in the bag`;
    const groups = pool.map(([tile, count]) => el("span", {}, (tile.length > 1 ? `[${tile}]` : tile).repeat(count)));
    fill(
      this,
      el("div", { class: "heading" }, el("h2", {}, `${total(pool)} unseen`), el("span", { class: "note" }, summary)),
      el("p", { class: "tracking" }, groups),
    );
  }
}

customElements.define("k-unseen", Unseen);

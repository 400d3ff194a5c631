// <k-rack>: a row of tiles, in the order that the player has given them.

import { el, fill, iconButton } from "../../lib/dom.js";

/** With the attribute `movable`, it has a button to shuffle the tiles. */
export class Rack extends HTMLElement {
  /** @type {string[]} */
  tiles = [];
  /** @type {Record<string, number>} */
  #points = {};
  /** @type {string[]} */
  #left = [];
  #drawn = "";
  #tray = el("div", { role: "img" });
  #mixer = iconButton("shuffle", "Shuffle the rack", () => this.#shuffle());

  connectedCallback() {
    this.dataset.repeats = "";
    fill(this, this.#tray, this.hasAttribute("movable") && this.#mixer);
  }

  /**
   * The same tiles as before keep their order.
   * @param {string[]} tiles
   * @param {Record<string, number>} [points]
   * @param {string[]} [left] Those that are not in use. The others are faint.
   */
  show(tiles, points = {}, left = tiles) {
    if (String(tiles.toSorted()) !== String(this.tiles.toSorted())) this.tiles = [...tiles];
    [this.#points, this.#left] = [points, left];
    this.#draw();
  }

  /** The place in the rack of a tile's element, or -1. @param {EventTarget | null} target */
  placeOf = (target) => [...this.#tray.children].indexOf(/** @type {Element} */ (target));

  /** @param {number} from @param {number} to */
  move(from, to) {
    this.tiles.splice(to, 0, ...this.tiles.splice(from, 1));
    this.#draw();
  }

  #shuffle() {
    const keyed = this.tiles.map((tile) => ({ tile, key: Math.random() }));
    this.tiles = keyed.sort((a, b) => a.key - b.key).map(({ tile }) => tile);
    this.#draw();
  }

  #draw() {
    const [left, looks] = [[...this.#left], JSON.stringify([this.tiles, this.#left, this.#points])];
    if (looks === this.#drawn) return; // a tile may be in the middle of a drag
    this.#drawn = looks;
    const nodes = this.tiles.map((tile) => {
      const isLeft = left.includes(tile) && left.splice(left.indexOf(tile), 1);
      const kind = `tile ${isLeft ? "" : "used"} ${tile.length > 1 ? "long" : ""}`;
      return el("div", { class: kind, "data-points": this.#points[tile] || "" }, tile);
    });
    fill(this.#tray, nodes);
    this.#tray.ariaLabel = `Rack: ${this.tiles.join(" ").replaceAll("?", "blank") || "empty"}`;
    this.#mixer.hidden = this.tiles.length < 2;
  }
}

customElements.define("k-rack", Rack);

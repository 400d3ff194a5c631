// <k-move-entry>: a board and a rack, and the move that is being made on them by typing, tapping or
// dragging. It keeps a text field in step, and says what the server makes of the move.

import { Board } from "/static/board/board.js";
import { Latest } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { counted } from "../../lib/text.js";
import { ask } from "../dialog.js";
import { Laying } from "./laying.js";
import { Rack } from "./rack.js";

/** @import { Laid, Square } from "/static/board/board.js" */
/** @import { Attempt, Picture, Trial } from "./types.js" */
/**
 * @typedef {object} Parts
 * @property {HTMLInputElement} field In a form, which Enter on the board submits.
 * @property {HTMLElement} status
 * @property {(move: Attempt, position: Picture) => Promise<Trial>} judge
 * @property {boolean} [isStrict] Whether only the rack's tiles may be laid.
 */

/** @type {Record<string, Square>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEAST_DRAG = 6; // pixels

export class MoveEntry extends HTMLElement {
  board = new Board();
  rack = new Rack();
  /** @type {((square: Square) => unknown) | null} While it is set, the board is being set up. */
  #lift = null;
  /** @type {Picture | undefined} */
  #position;
  /** @type {Parts | undefined} */
  #parts;
  #laying = new Laying();
  #isTyped = false;
  #trial = new Latest();

  connectedCallback() {
    this.board.tabIndex = 0;
    this.rack.toggleAttribute("movable", true);
    fill(this, this.board, this.rack);
    this.board.onkeydown = (event) => this.#press(event);
    this.board.onclick = (event) => this.#click(this.board.squareOf(event.target));
    this.board.onfocus = () => {
      if (this.board.matches(":focus-visible")) this.#laying.cursor ??= this.#position?.start ?? null;
      this.#draw();
    };
    this.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /** @param {Parts} parts */
  connect(parts) {
    this.#parts = parts;
    parts.field.oninput = () => this.set(parts.field.value);
  }

  /**
   * Any move that is being made stays, if its squares are still free.
   * @param {Picture} position
   * @param {Laid[]} [last]
   */
  show(position, last = []) {
    const isNew = position.cgp !== this.#position?.cgp;
    this.#position = position;
    this.#laying.board = position.board;
    this.board.show(position, { last });
    if (!this.#isTyped && this.#laying.tiles.some(([row, column]) => position.board[row]?.[column] !== ""))
      this.clear();
    else if (isNew) this.#changed();
    else this.#draw();
  }

  /**
   * While the board is set up, laid tiles do not come from the rack, and `lift` is given a tile's square
   * when it is clicked. Null ends that.
   * @param {((square: Square) => unknown) | null} lift
   */
  setUp(lift) {
    this.#lift = lift;
    this.classList.toggle("setting-up", Boolean(lift));
    this.#changed();
  }

  /** @returns {Attempt | null} */
  get attempt() {
    if (this.#isTyped) return this.#parts?.field.value.trim() || null;
    return this.#laying.tiles.length ? [...this.#laying.tiles] : null;
  }

  /** @param {Attempt} attempt */
  set(attempt) {
    this.#isTyped = typeof attempt === "string";
    this.#laying.tiles = typeof attempt === "string" ? [] : attempt;
    if (this.#parts && typeof attempt === "string" && this.#parts.field.value !== attempt)
      this.#parts.field.value = attempt;
    this.#changed();
  }

  clear() {
    if (document.activeElement !== this.board) this.#laying.cursor = null;
    this.set([]);
  }

  get #rackInUse() {
    return this.#lift ? [] : (this.#position?.tiles ?? []);
  }

  #draw() {
    const { tiles, cursor, across } = this.#laying;
    if (!this.#position) return;
    this.board.overlay({ laid: tiles, cursor: cursor && { square: cursor, across } });
    const left = this.#lift ? this.#position.tiles : this.#laying.leftOf(this.#position.tiles);
    this.rack.show(this.#position.tiles, this.#position.points, left);
  }

  #laid() {
    this.#isTyped = false;
    this.board.overlay({ shown: [] });
    this.#changed();
  }

  async #changed() {
    this.#draw();
    if (!this.#parts || !this.#position) return;
    const [{ field, status, judge }, attempt] = [this.#parts, this.attempt];
    status.textContent = "";
    if (!this.#isTyped) field.value = "";
    this.#trial.cancel();
    if (!attempt || (typeof attempt === "string" && !/^\S+[ .]\S/.test(attempt))) return;
    const found = await this.#trial.of(judge(attempt, this.#position)).catch(() => null); // playing it will say why
    if (!found) return;
    if (this.#isTyped) {
      this.#laying.tiles = found.laid.filter(([row, column]) => this.#laying.board[row]?.[column] === "");
      this.#draw();
    }
    if (this.#lift) return;
    if (found.fault !== null) {
      status.textContent = `Not yet: ${found.fault.replace(/^move '.*?': /, "")}.`;
      return;
    }
    if (!this.#isTyped) field.value = found.name;
    const words = found.words.map((word) => (found.invalid?.includes(word) ? `${word} (not a word)` : word));
    status.textContent = words.length ? `${counted(found.score, "point")}: ${words.join(", ")}` : found.name;
  }

  // The cursor and the keyboard

  /** @param {Square | null} square */
  #click(square) {
    if (!square) return;
    if (this.#lift && this.#laying.board[square[0]][square[1]]) this.#lift(square);
    else this.#laying.point(square);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || !this.#position) return;
    const [laying, { key }, letter] = [this.#laying, event, event.key.toUpperCase()];
    const [row, column] = laying.cursor ?? this.#position.start;
    if (key in ARROWS) {
      laying.point([row + ARROWS[key][0], column + ARROWS[key][1]]);
      this.#draw();
    } else if (key === " " || (key === "Delete" && this.#lift)) {
      this.#click([row, column]);
    } else if (key === "Enter") {
      this.#parts?.field.form?.requestSubmit();
    } else if (key === "Escape") {
      this.clear();
    } else if (key === "Backspace") {
      laying.takeBack();
      this.#laid();
    } else if (letter !== "?" && [...key].length === 1 && letter in this.#position.points) {
      const tile = laying.tileFor(letter, event.shiftKey, this.#rackInUse, Boolean(this.#parts?.isStrict));
      if (tile) laying.put(tile, [row, column]);
      this.#laid();
    } else {
      return;
    }
    event.preventDefault();
  }

  // Dragging. A tap moves a tile from the rack to the cursor, or from the board to the rack.

  /** @param {PointerEvent} start */
  #drag(start) {
    const [node, square] = [start.target, this.board.squareOf(start.target)];
    const [laid, place] = [square && this.#laying.laidOn(square), this.rack.placeOf(node)];
    if (!(node instanceof HTMLElement) || node.matches(".used") || (!laid && place < 0) || start.button) return;
    const ending = new AbortController();
    const { signal } = ending;
    /** @param {PointerEvent} event */
    const carry = ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      if (Math.hypot(x, y) > LEAST_DRAG) node.classList.add("carried");
      node.style.translate = `${x}px ${y}px`;
    };
    /** @param {PointerEvent} event */
    const end = ({ type, clientX, clientY }) => {
      const target = node.matches(".carried") ? (document.elementFromPoint(clientX, clientY) ?? document.body) : null;
      ending.abort();
      node.classList.remove("carried");
      node.style.translate = "";
      if (type === "pointerup") this.#drop(laid ?? null, place, target);
    };
    addEventListener("pointermove", carry, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
    start.preventDefault();
  }

  /**
   * @param {Laid | null} laid If the tile came from the board.
   * @param {number} place If it came from the rack.
   * @param {Element | null} target Null for a tap.
   */
  async #drop(laid, place, target) {
    const [laying, square, other] = [this.#laying, this.board.squareOf(target), this.rack.placeOf(target)];
    const isFree = square && laying.isFree(square);
    if (laid && (isFree || !square)) laying.takeBack(laid);
    if (!laid && other >= 0) return this.rack.move(place, other);
    if (isFree || (!laid && !target)) {
      const tile = laid?.[2] ?? (this.rack.tiles[place] === "?" ? await this.#askForLetter() : this.rack.tiles[place]);
      const from = square ?? laying.cursor ?? this.#position?.start;
      if (tile && from) laying.put(tile, from);
    }
    this.#laid();
    this.board.focus({ preventScroll: true });
  }

  async #askForLetter() {
    const letters = Object.keys(this.#position?.points ?? {}).filter((letter) => letter !== "?");
    const buttons = letters.map((value) => el("button", { value }, value));
    return (await ask("The blank stands for", el("div", { class: "letters" }, buttons))).toLowerCase();
  }
}

customElements.define("k-move-entry", MoveEntry);

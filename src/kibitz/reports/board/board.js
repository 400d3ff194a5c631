// <k-board>: a picture of a Scrabble board. It imports nothing, so that a report can hold it whole.

/** @typedef {[row: number, column: number]} Square */
/** @typedef {[row: number, column: number, tile: string]} Laid A blank is in lower case. */
/**
 * @typedef {object} Squares
 * @property {string[]} layout A string of premiums for each row.
 * @property {string[][]} board Rows of tiles, with "" for an empty square.
 * @property {Square} [start]
 * @property {Record<string, number>} [points]
 */
/** @typedef {{ square: Square, kind?: "good" | "bad" | "note", label?: string }} Mark */
/**
 * What is drawn over the position.
 * @typedef {object} Layers
 * @property {Laid[]} [last] Tiles of the board that were played last.
 * @property {Laid[]} [laid] Tiles that the user is laying.
 * @property {Laid[]} [shown] A move on show, which hides those.
 * @property {Laid[]} [second] Another move, to compare with it. Where they meet, it is in a corner.
 * @property {Mark[]} [marks] Squares with a ring, and perhaps a short label.
 * @property {number[][] | null} [heat] The chance that a tile lands on each square.
 * @property {{ square: Square, across: boolean } | null} [cursor]
 */

/** @type {Record<string, [kind: string, label: string, name: string]>} */
const PREMIUMS = {
  "'": ["L2", "2L", "double letter"],
  '"': ["L3", "3L", "triple letter"],
  "^": ["L4", "4L", "quadruple letter"],
  "-": ["W2", "2W", "double word"],
  "=": ["W3", "3W", "triple word"],
  "~": ["W4", "4W", "quadruple word"],
  "#": ["brick", "", "blocked"],
};
const LEAST_HEAT = 0.03;
let boards = 0;

/** @param {number} column */
const columnName = (column) => String.fromCharCode(65 + column);

/** @param {Laid[]} [tiles] */
const bySquare = (tiles = []) => new Map(tiles.map(([row, column, tile]) => [`${row},${column}`, tile]));

/** @param {string} tile */
export const isBlank = (tile) => tile !== tile.toUpperCase();

/** @param {string} role @param {string} [className] @param {string} [text] */
function part(role, className = "", text = "") {
  return Object.assign(document.createElement("div"), { role, className, textContent: text });
}

export class Board extends HTMLElement {
  /** @type {Squares} */
  #position = { layout: [], board: [] };
  /** @type {Layers} */
  #layers = {};
  /** @type {HTMLElement[][]} */
  #cells = [];
  /** @type {WeakMap<HTMLElement, string>} */
  #drawn = new WeakMap();
  #number = ++boards;

  /**
   * Draw a position, with these layers and no others.
   * @param {Squares} position
   * @param {Layers} [layers]
   */
  show(position, layers = {}) {
    if (String(position.layout) !== String(this.#position.layout)) this.#build(position.layout);
    this.#position = position;
    this.#layers = layers;
    this.#draw();
  }

  /**
   * Change these layers, and keep the others.
   * @param {Layers} layers
   */
  overlay(layers) {
    this.#layers = { ...this.#layers, ...layers };
    this.#draw();
  }

  /**
   * @param {EventTarget | null} target
   * @returns {Square | null}
   */
  squareOf(target) {
    const row = this.#cells.findIndex((cells) => cells.some((cell) => cell === target));
    return row < 0 ? null : [row, this.#cells[row].indexOf(/** @type {HTMLElement} */ (target))];
  }

  /** @param {string[]} layout */
  #build(layout) {
    this.#cells = layout.map((line, row) =>
      [...line].map((_, column) => {
        const cell = part("gridcell");
        cell.dataset.square = `${columnName(column)}${row + 1}`;
        cell.id = `board-${this.#number}-${cell.dataset.square}`;
        return cell;
      }),
    );
    const letters = this.#cells[0].map((_, column) => part("columnheader", "edge", columnName(column)));
    const rows = [
      [part("columnheader", "edge"), ...letters],
      ...this.#cells.map((cells, row) => [part("rowheader", "edge", String(row + 1)), ...cells]),
    ].map((cells) => {
      const row = part("row");
      row.append(...cells);
      return row;
    });
    const squares = part("rowgroup", "squares");
    squares.append(...rows);
    squares.style.setProperty("--side", String(letters.length));
    this.role = "grid";
    this.ariaLabel ??= "Board";
    this.replaceChildren(squares);
  }

  #draw() {
    const { layout, board, start, points } = this.#position;
    const { heat, cursor, marks = [] } = this.#layers;
    const [last, shown, second] = [this.#layers.last, this.#layers.shown, this.#layers.second].map(bySquare);
    const [top, topKind] = shown.size ? [shown, "shown"] : [bySquare(this.#layers.laid), "laid"];
    const marked = new Map(marks.map((mark) => [String(mark.square), mark]));
    const hottest = Math.max(...(heat?.flat() ?? [0]));
    this.#cells.forEach((cells, row) => {
      cells.forEach((cell, column) => {
        const [key, old] = [`${row},${column}`, board[row][column]];
        const [tile, mark, chance] = [
          old || top.get(key) || second.get(key),
          marked.get(key),
          heat?.[row][column] ?? 0,
        ];
        let [kind, text, name] = PREMIUMS[layout[row][column]] ?? ["", "", ""];
        if (tile) {
          const layer = old ? (last.has(key) ? "last" : "") : top.has(key) ? topKind : "second";
          kind = `tile ${layer} ${isBlank(tile) ? "blank" : ""} ${tile.length > 1 ? "long" : ""}`;
          [text, name] = [tile, isBlank(tile) ? `blank ${tile}` : tile];
        } else if (key === String(cursor?.square)) {
          text = cursor?.across ? "→" : "↓";
        } else if (chance >= LEAST_HEAT) {
          [kind, text] = [chance > 0.6 * hottest ? "hot hottest" : "hot", (100 * chance).toFixed()];
          name = `${text} in 100`;
          cell.style.setProperty("--heat", String((100 * chance) / hottest));
        } else if (key === String(start)) {
          [kind, text] = [`${kind} star`, "★"];
        }
        if (key === String(cursor?.square)) kind += " cursor";
        if (mark) kind += ` marked ${mark.kind ?? "note"}`;
        const corner = mark?.label ?? (!old && top.has(key) ? second.get(key) : "") ?? "";
        this.#paint(cell, `square ${kind}`, text, name, String((tile && points?.[tile]) ?? ""), corner);
      });
    });
    const active = cursor && this.#cells[cursor.square[0]]?.[cursor.square[1]];
    if (active) this.setAttribute("aria-activedescendant", active.id);
    else this.removeAttribute("aria-activedescendant");
  }

  /**
   * Most squares are as they were, and are left alone.
   * @param {HTMLElement} cell
   * @param {[className: string, text: string, name: string, points: string, corner: string]} looks
   */
  #paint(cell, ...looks) {
    if (this.#drawn.get(cell) === String(looks)) return;
    this.#drawn.set(cell, String(looks));
    const [className, textContent, name, points, corner] = looks;
    Object.assign(cell, { className, textContent, ariaLabel: `${cell.dataset.square} ${name} ${corner}`.trim() });
    Object.assign(cell.dataset, { points, corner });
  }
}

customElements.define("k-board", Board);

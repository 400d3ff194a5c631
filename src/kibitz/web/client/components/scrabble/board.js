// A board and a rack, and the tiles that are being laid by typing, tapping or dragging.

import { ask, el, fill } from "../../lib/dom.js";
import { FULL_RACK, columnName, isBlank, moveOf, placed, tilesOf } from "./notation.js";

const PREMIUMS = { "'": "L2", '"': "L3", "^": "L4", "-": "W2", "=": "W3", "~": "W4", "#": "brick" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const HEAT_SHOWN = 0.03;

export class ScrabbleBoard {
  laid = new Map();
  #shown = new Map();
  #last = new Map();
  #cells = new Map();
  #rack = [];
  #heat = null;
  #cursor = null;
  #across = true;

  // With no `onChange`, it is only a picture. `strict` lays only the rack's tiles.
  constructor(place, { onChange, onEnter, strict = false } = {}) {
    Object.assign(this, { onChange, onEnter, strict });
    this.grid = el("div", { class: "squares", role: "grid", "aria-label": "Board", tabindex: onChange ? 0 : null });
    this.tray = el("div", { class: "rack", role: "group", "aria-label": "Rack" });
    place.classList.add("scrabble");
    place.append(this.grid, this.tray);
    this.grid.onkeydown = (event) => this.#press(event);
    this.grid.onfocus = () => this.grid.matches(":focus-visible") && this.#point(this.#cursor ?? this.position.start);
  }

  show(position, lastMove) {
    if (String(position.layout) !== String(this.position?.layout)) this.#build(position.layout);
    if (position.rack !== this.position?.rack) this.#rack = tilesOf(position.rack);
    const moved = String(position.board) !== String(this.position?.board);
    [this.position, this.#last, this.#shown, this.#heat] = [position, placed(lastMove), new Map(), null];
    if (moved && [...this.laid.keys()].some((key) => this.#old(key) !== "")) this.clear();
    this.#draw();
  }

  preview(move) {
    this.#shown = placed(move);
    this.#draw();
  }

  // The chance that a tile lands on each square.
  heat(chances) {
    this.#heat = chances;
    this.#draw();
  }

  lay(move) {
    this.laid = new Map([...placed(move)].filter(([key]) => this.#old(key) === ""));
    this.#draw();
  }

  clear() {
    this.laid.clear();
    this.#cursor = null;
    this.#changed();
  }

  #old(key) {
    const [row, column] = key.split(",");
    return this.position.board[row]?.[column];
  }

  #changed() {
    this.#draw();
    this.onChange?.(moveOf(this.laid, this.position.board, this.#across));
  }

  // Drawing

  #build(layout) {
    const edge = (text, role) => el("div", { class: "edge", role }, text);
    [this.#cells, this.#cursor] = [new Map(), null];
    const rows = layout.map((line, row) => {
      const cells = [...line].map((_, column) => {
        const key = `${row},${column}`;
        const cell = el("div", { role: "gridcell", id: `square-${columnName(column)}${row + 1}`, "data-key": key });
        cell.onclick = () => this.onChange && this.#click(row, column);
        cell.onpointerdown = (event) => {
          if (this.laid.has(key)) this.#drag(event, this.laid.get(key), key);
        };
        this.#cells.set(key, cell);
        return cell;
      });
      return el("div", { role: "row" }, edge(row + 1, "rowheader"), cells);
    });
    const letters = [...layout[0]].map((_, column) => edge(columnName(column), "columnheader"));
    this.grid.style.setProperty("--side", letters.length);
    fill(this.grid, el("div", { role: "row" }, edge("", "columnheader"), letters), rows);
  }

  #draw() {
    const { layout, points, start } = this.position;
    const hottest = Math.max(...(this.#heat?.flat() ?? [0]));
    for (const [key, cell] of this.#cells) {
      const [row, column] = key.split(",").map(Number);
      const [old, premium, heat] = [this.#old(key), PREMIUMS[layout[row][column]] ?? "", this.#heat?.[row][column] ?? 0];
      const tile = old || this.#shown.get(key) || (this.#shown.size ? "" : this.laid.get(key));
      const isCursor = key === String(this.#cursor);
      let [classes, text] = [premium, key === String(start) ? "★" : premium.replace(/(.)(\d)|brick/, "$2$1")];
      if (tile) {
        const kind = old ? (this.#last.has(key) ? "last" : "") : this.#shown.size ? "shown" : "laid";
        [classes, text] = [`tile ${kind} ${isBlank(tile) ? "blank" : ""} ${tile.length > 1 ? "long" : ""}`, tile];
      } else if (isCursor) {
        text = this.#across ? "→" : "↓";
      } else if (heat >= HEAT_SHOWN) {
        [classes, text] = [heat > 0.6 * hottest ? "hot hottest" : "hot", String(Math.round(100 * heat))];
        cell.style.setProperty("--heat", (100 * heat) / hottest);
      }
      classes = `square ${classes} ${isCursor ? "cursor" : ""}`;
      if (cell.className === classes && cell.textContent === text) continue;
      Object.assign(cell, { className: classes, textContent: text });
      cell.dataset.points = (tile && points?.[tile]) ?? "";
      cell.ariaLabel = `${columnName(column)}${row + 1} ${tile && isBlank(tile) ? "blank " : ""}${text}`;
    }
    this.#drawRack();
  }

  #drawRack() {
    const used = [...this.laid.values()].map((tile) => (isBlank(tile) ? "?" : tile));
    const signature = `${this.#rack}/${used}`;
    if (signature === this.tray.dataset.signature) return;
    const tiles = this.#rack.map((tile, at) => {
      const isUsed = used.includes(tile) && used.splice(used.indexOf(tile), 1);
      const classes = `tile ${isUsed ? "used" : ""} ${tile.length > 1 ? "long" : ""}`;
      const node = el("div", { class: classes, "data-points": this.position.points?.[tile] || "", "data-at": at }, tile);
      if (this.onChange && !isUsed) node.onpointerdown = (event) => this.#drag(event, tile, null, at);
      return node;
    });
    this.mixer ??= el("button", { class: "quiet", "aria-label": "Shuffle the rack", onclick: () => this.#shuffle() }, "⇄");
    const focused = document.activeElement === this.mixer;
    fill(this.tray, tiles, this.onChange && tiles.length > 1 && this.mixer);
    this.tray.dataset.signature = signature;
    if (focused) this.mixer.focus();
  }

  #shuffle() {
    this.#rack = this.#rack.map((tile) => [Math.random(), tile]).sort((a, b) => a[0] - b[0]).map(([, tile]) => tile);
    this.#drawRack();
  }

  // The cursor and the keyboard

  #point(square) {
    const cell = this.#cells.get(String(square));
    if (!cell) return;
    this.#cursor = square;
    this.grid.setAttribute("aria-activedescendant", cell.id);
    this.#draw();
  }

  #click(row, column) {
    if (String(this.#cursor) === `${row},${column}`) this.#across = !this.#across;
    this.#point([row, column]);
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const [row, column] = this.#cursor ?? this.position.start;
    const letter = event.key.toUpperCase();
    if (ARROWS[event.key]) this.#point([row + ARROWS[event.key][0], column + ARROWS[event.key][1]]);
    else if (event.key === " ") this.#click(row, column);
    else if (event.key === "Enter") this.onEnter();
    else if (event.key === "Escape") this.clear();
    else if (event.key === "Backspace") this.#takeBack();
    else if (letter !== "?" && [...event.key].length === 1 && letter in this.position.points) this.#type(letter, event.shiftKey);
    else return;
    event.preventDefault();
  }

  #type(letter, asBlank) {
    const left = [...this.#rack];
    for (const tile of this.laid.values()) {
      const at = left.indexOf(isBlank(tile) ? "?" : tile);
      if (at >= 0) left.splice(at, 1);
    }
    const whole = this.strict || this.#rack.length === FULL_RACK;
    const blank = whole ? left.includes("?") && (asBlank || !left.includes(letter)) : asBlank;
    if (blank || left.includes(letter) || !this.strict) this.#put(blank ? letter.toLowerCase() : letter);
  }

  #nextFree([row, column]) {
    while (this.#old(`${row},${column}`) || this.laid.has(`${row},${column}`)) {
      [row, column] = this.#across ? [row, column + 1] : [row + 1, column];
    }
    return this.#cells.has(`${row},${column}`) ? [row, column] : null;
  }

  #put(tile, square = this.#nextFree(this.#cursor ?? this.position.start)) {
    if (!square) return;
    this.laid.set(String(square), tile);
    this.#shown = new Map();
    this.#point(this.#nextFree(square) ?? square);
    this.#changed();
  }

  #takeBack(key = [...this.laid.keys()].at(-1)) {
    if (!this.laid.delete(key)) return;
    this.#point(key.split(",").map(Number));
    this.#changed();
  }

  // Dragging. A tap moves a tile from the rack to the cursor, or from the board to the rack.

  #drag(start, tile, from, at) {
    const node = start.currentTarget;
    const ending = new AbortController();
    const listen = (name, handler) => addEventListener(name, handler, { signal: ending.signal });
    const end = () => {
      ending.abort();
      node.classList.remove("carried");
      node.style.translate = "";
    };
    listen("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      if (Math.hypot(x, y) > 6) node.classList.add("carried");
      node.style.translate = `${x}px ${y}px`;
    });
    listen("pointercancel", end);
    listen("pointerup", ({ clientX, clientY }) => {
      const target = node.matches(".carried") ? (document.elementFromPoint(clientX, clientY)?.dataset ?? {}) : null;
      end();
      this.#drop(tile, from, at, target);
    });
    start.preventDefault();
  }

  async #drop(tile, from, at, target) {
    const isFree = target?.key && !this.#old(target.key) && !this.laid.has(target.key);
    if (from && (isFree || !target?.key)) this.#takeBack(from);
    if (!from && target?.at) {
      this.#rack.splice(target.at, 0, ...this.#rack.splice(at, 1));
      this.#drawRack();
    }
    if (isFree || (!from && !target)) {
      if (tile === "?") tile = (await this.#askForLetter()).toLowerCase();
      if (tile) this.#put(tile, target?.key.split(",").map(Number));
    }
    this.grid.focus({ preventScroll: true, focusVisible: false });
  }

  #askForLetter() {
    const letters = Object.keys(this.position.points).filter((letter) => letter !== "?");
    return ask("The blank stands for", el("div", { class: "row tight" }, letters.map((value) => el("button", { value }, value))));
  }
}

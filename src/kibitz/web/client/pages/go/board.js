// <k-goban>: a Go board, in SVG. A position is a string of . X O, from A1 along each row and up.

import { fill, svg } from "../../lib/dom.js";

/** @typedef {{ move: string, win: number, lead: number, visits: number, line: string[] }} Candidate */
/**
 * @typedef {object} Marks
 * @property {string} [last] The last move.
 * @property {string[]} [dead]
 * @property {Record<string, number>} [ownership] From 1 for Black's to -1 for White's.
 * @property {Candidate[]} [candidates]
 * @property {string[]} [line] Moves to come, from the `mover`'s.
 * @property {string} [mover]
 * @property {string} [mistake] The move that was played in place of the `line`.
 */

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** @type {Record<string, string>} */
const STONES = { ".": "empty", X: "black", O: "white" };
const OWNED = 0.25;

export class Goban extends HTMLElement {
  /** @type {(point: string) => unknown} */
  onPlay = () => {};
  #node = svg("svg", { class: "goban", role: "application", tabindex: 0, "aria-label": "Board" });
  #cursor = [0, 0];
  #size = 0;
  #stones = "";
  /** @type {Marks} */
  #marks = {};

  connectedCallback() {
    fill(this, this.#node);
    this.#node.onclick = (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#node.getScreenCTM()?.inverse());
      const isOnBoard = this.#moveCursor(Math.round(x), this.#size - 1 - Math.round(y));
      this.#node.blur(); // so that the arrows go on stepping through the game
      if (isOnBoard && event.detail < 2) this.onPlay(this.#pointed);
    };
    this.#node.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (step) this.#moveCursor(this.#cursor[0] + step[0], this.#cursor[1] + step[1]);
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (!event.repeat) this.onPlay(this.#pointed);
      event.preventDefault();
    };
  }

  /** @param {number} size @param {string} stones @param {Marks} marks */
  show(size, stones, marks) {
    if (size !== this.#size) this.#cursor = [size >> 1, size >> 1];
    [this.#size, this.#stones, this.#marks] = [size, stones, marks];
    this.#draw();
  }

  get #pointed() {
    return this.#name(this.#cursor[0], this.#cursor[1]);
  }

  /** @param {number} column @param {number} row */
  #name = (column, row) => `${COLUMNS[column]}${row + 1}`;
  /** @param {string} point */
  #place = (point) => [COLUMNS.indexOf(point[0]), this.#size - Number(point.slice(1))];
  /** @param {string} point */
  #stone = (point) => this.#stones[(Number(point.slice(1)) - 1) * this.#size + COLUMNS.indexOf(point[0])];

  /** @param {number} column @param {number} row */
  #moveCursor(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) >= this.#size) return false;
    this.#cursor = [column, row];
    this.#draw();
    return true;
  }

  /** @param {string} point @param {number} r @param {string} kind */
  #disc(point, r, kind) {
    const [cx, cy] = this.#place(point);
    return svg("circle", { cx, cy, r, class: kind });
  }

  /** @param {string} point @param {number} side @param {string} kind */
  #square(point, side, kind) {
    const [x, y] = this.#place(point);
    return svg("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, class: kind });
  }

  /** @param {string} point @param {string | number} words @param {string} [kind] */
  #label(point, words, kind) {
    const [x, y] = this.#place(point);
    return svg("text", { x, y, class: kind }, words);
  }

  #grid() {
    const [end, lines] = [this.#size - 1, [...Array(this.#size).keys()]];
    const low = this.#size < 13 ? 2 : 3;
    const stars = this.#size < 8 ? [] : [low, end - low, ...(this.#size > 13 && end % 2 === 0 ? [end / 2] : [])];
    return [
      lines.flatMap((n) => [
        svg("line", { x1: 0, x2: end, y1: n, y2: n }),
        svg("line", { x1: n, x2: n, y1: 0, y2: end }),
        svg("text", { x: n, y: end + 0.72 }, COLUMNS[n]),
        svg("text", { x: -0.72, y: n }, this.#size - n),
      ]),
      stars.flatMap((cx) => stars.map((cy) => svg("circle", { cx, cy, r: 0.09, class: "star" }))),
      stars.length === 2 && end % 2 === 0 && svg("circle", { cx: end / 2, cy: end / 2, r: 0.09, class: "star" }),
    ];
  }

  #draw() {
    const {
      last = "pass",
      dead = [],
      ownership = {},
      candidates = [],
      line = [],
      mover,
      mistake = "pass",
    } = this.#marks;
    const points = [...this.#stones].map((_, at) => this.#name(at % this.#size, Math.floor(at / this.#size)));
    /** @param {string} move */
    const isPoint = (move) => move !== "pass";
    /** @param {string} point */
    const owner = (point) => (ownership[point] > 0 ? "X" : "O");
    const owned = points.filter((point) => Math.abs(ownership[point]) > OWNED && owner(point) !== this.#stone(point));
    /** @param {number} n */
    const sign = (n) => (mover === "white" ? "OX" : "XO")[n % 2];
    const cursor = this.#pointed;
    this.#node.setAttribute("viewBox", `-1 -0.7 ${this.#size + 0.7} ${this.#size + 0.7}`);
    this.#node.setAttribute("aria-label", `Board, at ${cursor}: ${STONES[this.#stone(cursor)]}`);
    fill(
      this.#node,
      this.#grid(),
      points.map(
        (point) =>
          this.#stone(point) !== "." &&
          this.#disc(point, 0.47, `stone ${this.#stone(point)} ${dead.includes(point) ? "faded" : ""}`),
      ),
      owned.map((point) => this.#square(point, 0.16 + 0.3 * Math.abs(ownership[point]), `owned ${owner(point)}`)),
      isPoint(last) && this.#disc(last, 0.22, `last on-${this.#stone(last)}`),
      line.length
        ? line.map(
            (point, n) =>
              isPoint(point) && [this.#disc(point, 0.47, sign(n)), this.#label(point, n + 1, `on-${sign(n)}`)],
          )
        : candidates.map(
            ({ move, win }, n) =>
              isPoint(move) && [
                this.#disc(move, 0.43, n ? "option" : "option first"),
                this.#label(move, (100 * win).toFixed()),
              ],
          ),
      isPoint(mistake) && this.#square(mistake, 0.74, "blamed"),
      this.#square(cursor, 0.96, "cursor"),
    );
  }
}

customElements.define("k-goban", Goban);

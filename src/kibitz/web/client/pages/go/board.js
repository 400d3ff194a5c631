// A Go board, in SVG. A position is a string of . X O, from A1 along each row and up.

import { fill, svg } from "../../lib/dom.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const STONES = { ".": "empty", X: "black", O: "white" };
const OWNED = 0.25;

export class GoBoard {
  #cursor = [0, 0];

  constructor(place, play) {
    this.node = place.appendChild(
      svg("svg", { class: "goban", role: "application", tabindex: 0, "aria-label": "Board" }),
    );
    this.node.onclick = (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.node.getScreenCTM().inverse());
      if (this.#moveCursor(Math.round(x), this.size - 1 - Math.round(y))) play(this.#name(...this.#cursor));
      this.node.blur(); // so that the arrows go on stepping through the game
    };
    this.node.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (step) this.#moveCursor(this.#cursor[0] + step[0], this.#cursor[1] + step[1]);
      else if (event.key === "Enter" || event.key === " ") play(this.#name(...this.#cursor));
      else return;
      event.preventDefault();
    };
  }

  // `marks` may have the `last` move, `dead` stones, `ownership`, `candidates`, and a `line` for the `mover`.
  show(size, stones, marks) {
    if (size !== this.size) this.#cursor = [size >> 1, size >> 1];
    Object.assign(this, { size, stones, marks });
    this.#draw();
  }

  #name = (column, row) => `${COLUMNS[column]}${row + 1}`;
  #place = (point) => [COLUMNS.indexOf(point[0]), this.size - point.slice(1)];
  #stone = (point) => this.stones[(point.slice(1) - 1) * this.size + COLUMNS.indexOf(point[0])];

  #moveCursor(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) >= this.size) return false;
    this.#cursor = [column, row];
    this.#draw();
    return true;
  }

  #disc(point, r, kind) {
    const [cx, cy] = this.#place(point);
    return svg("circle", { cx, cy, r, class: kind });
  }

  #square(point, side, kind) {
    const [x, y] = this.#place(point);
    return svg("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, class: kind });
  }

  #label(point, words, kind) {
    const [x, y] = this.#place(point);
    return svg("text", { x, y, class: kind }, words);
  }

  #grid() {
    const [end, lines] = [this.size - 1, [...Array(this.size).keys()]];
    const low = this.size < 13 ? 2 : 3;
    const stars = this.size < 8 ? [] : [low, end - low, ...(this.size > 13 && end % 2 === 0 ? [end / 2] : [])];
    return [
      lines.flatMap((n) => [
        svg("line", { x1: 0, x2: end, y1: n, y2: n }),
        svg("line", { x1: n, x2: n, y1: 0, y2: end }),
        svg("text", { x: n, y: end + 0.72 }, COLUMNS[n]),
        svg("text", { x: -0.72, y: n }, this.size - n),
      ]),
      stars.flatMap((cx) => stars.map((cy) => svg("circle", { cx, cy, r: 0.09, class: "star" }))),
    ];
  }

  #draw() {
    const { last, dead = [], ownership = {}, candidates = [], line = [], mover } = this.marks;
    const points = [...this.stones].map((_, at) => this.#name(at % this.size, Math.floor(at / this.size)));
    const isPoint = (move) => move && move !== "pass";
    const owner = (point) => (ownership[point] > 0 ? "X" : "O");
    const owned = points.filter((point) => Math.abs(ownership[point]) > OWNED && owner(point) !== this.#stone(point));
    const sign = (n) => (mover === "white" ? "OX" : "XO")[n % 2];
    const cursor = this.#name(...this.#cursor);
    this.node.setAttribute("viewBox", `-1 -0.7 ${this.size + 0.7} ${this.size + 0.7}`);
    this.node.setAttribute("aria-label", `Board, at ${cursor}: ${STONES[this.#stone(cursor)]}`);
    fill(
      this.node,
      this.#grid(),
      points.map(
        (point) =>
          this.#stone(point) !== "." &&
          this.#disc(point, 0.47, `stone ${this.#stone(point)} ${dead.includes(point) ? "faded" : ""}`),
      ),
      owned.map((point) => this.#square(point, 0.42 * Math.abs(ownership[point]), `owned ${owner(point)}`)),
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
      this.#square(cursor, 0.96, "cursor"),
    );
  }
}

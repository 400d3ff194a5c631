// <k-score-sheet>: the lines of a game, with any variations under the line that they are instead of.

import { el, fill } from "../../lib/dom.js";
import { sentence, signed } from "../../lib/text.js";

/** @import { Row } from "./types.js" */

const DEEPEST = 4; // indent

export class ScoreSheet extends HTMLElement {
  /** @type {((id: number) => unknown) | null} Without it, the lines are only read. */
  onChoose = null;
  /** Whether lines that can be chosen begin with one for the start. */
  hasStart = true;
  /** @type {Map<number | undefined, HTMLElement>} */
  #lines = new Map();
  #drawn = "";

  connectedCallback() {
    this.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step || !this.onChoose) return;
      const ids = [...this.#lines.keys()];
      const id = ids[ids.findIndex((each) => this.#lines.get(each) === event.target) + step];
      event.preventDefault();
      if (id !== undefined) this.onChoose(id);
    };
  }

  /**
   * @param {Row[]} rows
   * @param {string[]} names
   * @param {number} [at] The id of the row in view, or 0 for the start. Without it, the last is scrolled to.
   */
  show(rows, names, at) {
    const [looks, hadFocus] = [JSON.stringify([rows, names]), this.contains(document.activeElement)];
    const isNew = looks !== this.#drawn;
    if (isNew) {
      this.#drawn = looks;
      this.#lines = new Map();
      const hasStart = this.onChoose && this.hasStart && rows.length > 0;
      const start = hasStart && this.#item({ id: 0, kind: "start", seat: -1, name: "Start" }, names);
      fill(this, el("ol", {}, start, ...rows.map((row) => this.#item(row, names))));
    }
    if (at === undefined) {
      if (isNew) this.scrollTop = this.scrollHeight;
      return;
    }
    for (const [id, line] of this.#lines) {
      line.ariaCurrent = id === at ? "true" : null;
      line.tabIndex = id === at ? 0 : -1;
    }
    const current = this.#lines.get(at);
    if (!current) return;
    if (hadFocus) current.focus({ preventScroll: true });
    const top = current.offsetTop - this.scrollTop;
    if (top < 0 || top + current.offsetHeight > this.clientHeight) this.scrollTop += top - this.clientHeight / 2;
  }

  /** @param {Row} row @param {string[]} names */
  #item(row, names) {
    const { id, kind, seat, name, rack, turn, score, computed, total, notes = [], faults = [], depth, begins } = row;
    const isMisscored = typeof computed === "number" && computed !== score;
    const cells = [
      el("span", { class: "turn" }, turn),
      el("span", { class: "move" }, name),
      el("span", { class: `score ${isMisscored ? "misscored" : ""}` }, score !== undefined && signed(score)),
      el("span", { class: "total" }, total),
      seat >= 0 &&
        el("span", { class: "who" }, el("span", {}, names[seat]), rack && el("span", { class: "held" }, rack)),
      row.finding && el("span", { class: `finding ${row.finding.kind}` }, row.finding.text),
    ];
    const attributes = { class: "line", "data-seat": seat, "data-kind": kind };
    const line =
      this.onChoose && id !== undefined
        ? el("button", { ...attributes, onclick: () => this.onChoose?.(id) }, cells)
        : el("div", attributes, cells);
    this.#lines.set(id, line);
    const item = el(
      "li",
      { class: depth ? `variation ${begins ? "begins" : ""}` : null },
      line,
      faults.map((text) => el("p", { class: "fault" }, sentence(text))),
      notes.map((text) => el("p", { class: "remark" }, text)),
    );
    if (depth) item.style.setProperty("--depth", String(Math.min(depth, DEEPEST)));
    return item;
  }
}

customElements.define("k-score-sheet", ScoreSheet);

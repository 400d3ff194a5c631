// <k-plays>: the best plays of a position, by equity at once, and then by simulation or a solver.

import { Job } from "../../components/job.js";
import { askWhy } from "../../components/scrabble/why.js";
import { table } from "../../components/table.js";
import { el, fill, note, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { percent, signed } from "../../lib/text.js";
import { Solution } from "./solution.js";

/** @import { MoveEntry } from "../../components/scrabble/move-entry.js" */
/** @import { Drawn } from "../../components/scrabble/types.js" */
/** @import { Intent, View } from "./session.js" */
/** @import { Endgame } from "./solution.js" */
/**
 * Each kind of search gives some of these.
 * @typedef {object} Figures
 * @property {string} leave
 * @property {number} equity
 * @property {number} win
 * @property {number} value
 * @property {boolean} proved
 * @property {boolean} guaranteed
 * @property {number} rollouts
 * @property {{ heat: number[][] } | null} replies
 */
/** @typedef {{ moves: (Drawn & Figures)[], notes: string[], confidence: number, bag?: number } & Endgame} Found */

const HEATED = 8; // plays
/** @param {Figures} move */
const proof = (move) => (move.proved ? (move.guaranteed ? "guaranteed" : "proved") : "estimate");

export class Plays extends HTMLElement {
  /** Whether the rack that has been typed was refused. */
  isWrong = false;
  /** @type {View | undefined} */
  #view;
  /** @type {MoveEntry | undefined} */
  #entry;
  /** @type {(intent: Intent) => unknown} */
  #send = () => {};
  /** @type {Drawn[]} */
  #moves = [];
  /** @type {Found["moves"] | null} Those that have a heat map, while it is on. */
  #heated = null;
  #heading = el("h2");
  #search = el("button", { class: "primary", onclick: guarded(this, () => this.#run()) });
  #heat = el("button", { onclick: guarded(this, () => this.#toggleHeat()) }, "Heat map");
  #list = el("div", { class: "scroll" });
  #remark = el("p", { class: "note" });
  #solution = new Solution();
  #job = new Job();

  /** @param {MoveEntry} entry @param {(intent: Intent) => unknown} send */
  connect(entry, send) {
    [this.#entry, this.#send] = [entry, send];
    this.#solution.connect(entry, send);
    const heading = el("div", { class: "heading small" }, this.#heading, this.#heat, this.#search);
    fill(this, heading, this.#job, this.#list, this.#solution.node, this.#remark);
  }

  /** What has been found stays for as long as the position and the word list do. @param {View} view */
  show(view) {
    const old = this.ariaBusy ? undefined : this.#view;
    this.#view = view;
    [this.ariaBusy, this.isWrong] = [null, false];
    if (old?.position.cgp === view.position.cgp && old.lexicon === view.lexicon && old.over === view.over) {
      return this.#solution.rewind();
    }
    this.#reset();
    this.#search.textContent = view.search === "solve" ? "Solve" : "Simulate";
    this.#search.disabled = this.#heat.disabled = !view.moves.length;
    this.#heat.hidden = !view.position.bag;
    this.#fill("Best plays", view.moves, ["Leave", "Equity"], (x) => [x.leave, x.equity.toFixed(1)], view.notes);
    if (!view.moves.length)
      fill(this.#list, note(view.over ? "The game is over." : "Type a rack to see its best plays."));
  }

  /** After the board has been drawn afresh. */
  redraw() {
    this.#point(null);
  }

  /** The rack is being changed, so these are no longer its plays. @param {boolean} [isWrong] */
  outdate(isWrong = false) {
    this.#reset();
    [this.ariaBusy, this.isWrong] = ["true", isWrong];
    this.#search.disabled = this.#heat.disabled = true;
    if (isWrong) this.#fill("Best plays", [], [], () => [], []);
  }

  #reset() {
    this.#job.cancel();
    this.#solution.clear();
    this.#heated = null;
    this.#heat.ariaPressed = "false";
  }

  /**
   * @template {Drawn} Move
   * @param {string} heading
   * @param {Move[]} moves
   * @param {string[]} columns
   * @param {(move: Move) => string[]} cells
   * @param {string[]} remarks
   */
  #fill(heading, moves, columns, cells, remarks) {
    this.#moves = moves;
    this.#heading.textContent = heading;
    this.#remark.textContent = remarks.join(" ");
    const rows = moves.map((move) => [move.name, move.score, ...cells(move)]);
    const choose = (/** @type {number} */ n) => this.ariaBusy || this.#send({ do: "play", move: moves[n].move });
    const point = (/** @type {number | null} */ n) => this.#point(n === null ? null : moves[n]);
    const why = (/** @type {number} */ n) => this.#view && askWhy(this.#view, moves[n].name, n ? moves[0].name : "");
    refill(this.#list, rows.length > 0 && table([["Move", "Score", ...columns], rows], { choose, point, why }));
  }

  /** @param {Drawn | null} move */
  #point(move) {
    if (move) this.#solution.rewind();
    const shown = move ?? this.#heated?.[0];
    const heat = this.#heated?.find((each) => each.move === shown?.move)?.replies?.heat;
    this.#entry?.board.overlay({ shown: shown?.laid ?? [], heat });
  }

  async #run() {
    const view = this.#view;
    if (!view) return;
    const form = { cgp: view.position.exact, lexicon: view.lexicon };
    await this.#job.run(`/scrabble/${view.search}`, form, "Searching", (/** @type {Found} */ found) => {
      const { moves, notes } = found;
      if (view.search === "simulate") {
        const rollouts = moves[0].rollouts.toLocaleString("en");
        const confidence = found.confidence > 0.99 ? "Over 99%" : percent(found.confidence, 0);
        const sure = `${confidence} sure of the first, after ${rollouts} rollouts.`;
        const cells = (/** @type {Figures} */ x) => [x.leave, percent(x.win), x.equity.toFixed(1)];
        this.#fill("Simulation", moves, ["Leave", "Win", "Equity"], cells, [sure, ...notes]);
      } else if (found.steps) {
        this.#fill("Endgame", moves, ["Gain", ""], (x) => [signed(x.value), proof(x)], notes);
        this.#solution.show(found, view);
      } else {
        this.#fill(found.bag ? "Pre-endgame" : "Endgame", moves, ["Win", ""], (x) => [percent(x.win), proof(x)], notes);
      }
    });
  }

  async #toggleHeat() {
    if (this.#heated || !this.#view) {
      this.#heated = null;
      this.#remark.textContent = this.#view?.notes.join(" ") ?? "";
    } else {
      const moves = this.#moves.slice(0, HEATED).map((x) => x.move);
      const form = { cgp: this.#view.position.exact, lexicon: this.#view.lexicon, moves, plies: 1, rollouts: 1 };
      /** @type {Found | undefined} */
      const found = await this.#job.run("/scrabble/simulate", { ...form, replies: true }, "Playing the replies");
      if (!found) return;
      this.#heated = found.moves.toSorted((a, b) => moves.indexOf(a.move) - moves.indexOf(b.move));
      this.#remark.textContent = `Each number is the chance in 100 that the reply covers that square. Point at any of the first ${moves.length} plays.`;
    }
    this.#heat.ariaPressed = String(Boolean(this.#heated));
    this.#point(null);
  }
}

customElements.define("k-plays", Plays);

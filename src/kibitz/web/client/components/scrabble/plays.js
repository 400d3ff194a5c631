// The best plays of a position: by equity at once, and then by simulation or a solver.

import { Task } from "../../lib/api.js";
import { $, guarded, note, percent, refill, signed, table } from "../../lib/dom.js";
import { lineNames, moveName } from "./notation.js";

const FULLEST_TO_SOLVE = 6;
const OUTCOMES = { win: "The mover wins", tie: "It is a tie", loss: "The mover loses" };
const proof = (move) => (move.proved ? (move.guaranteed ? "guaranteed" : "proved") : "estimate");

// Each kind of answer: its headings, a move's cells, and a remark.
const KINDS = {
  equity: [["Leave", "Equity"], (x) => [x.leave, x.equity.toFixed(1)], (found) => found.notes.join(" ")],
  simulation: [
    ["Leave", "Win", "Equity", "Rollouts"],
    (x) => [x.leave, percent(x.win), x.equity.toFixed(1), x.rollouts.toLocaleString("en")],
    (found) => [`${percent(found.confidence, 0)} sure of the first.`, ...found.notes].join(" "),
  ],
  endgame: [
    ["Gain", ""],
    (x) => [signed(x.value), proof(x)],
    (found, board) => [found.outcome ? `${OUTCOMES[found.outcome]}: proved.` : "Who wins is not proved.", lineNames(found.line, board).join(", "), ...found.notes].join(" "),
  ],
  preendgame: [["Win", ""], (x) => [percent(x.win), proof(x)], (found) => found.notes.join(" ")],
};

export class Plays {
  #position;
  #moves = [];
  #heated = null; // the move that the heat map is for

  constructor(board, play) {
    Object.assign(this, { board, play, task: new Task($("engine")) });
    $("search").onclick = guarded($("engine"), () => this.#search());
    $("heat").onclick = guarded($("engine"), () => this.#toggleHeat());
  }

  show(position) {
    this.task.cancel();
    [this.#position, this.#heated] = [position, null];
    $("heat").ariaPressed = false;
    $("search").textContent = position.bag > FULLEST_TO_SOLVE ? "Simulate" : "Solve";
    $("search").disabled = $("heat").disabled = !position.moves.length;
    this.#list("Best plays", "equity", position);
  }

  #list(heading, kind, found) {
    const [headings, cells, remark] = KINDS[kind];
    const moves = (this.#moves = found.moves);
    const rows = moves.map((x) => [moveName(x.move, this.#position.board), x.score, ...cells(x)]);
    const actions = { choose: (n) => this.play(moves[n].move), point: (n) => this.#point(moves[n]?.move) };
    $("heading").textContent = heading;
    $("remark").textContent = remark(found, this.#position.board);
    refill($("plays"), rows.length ? table([["Move", "Score", ...headings], rows], actions) : note("Type a rack to see its best plays."));
  }

  #point(move) {
    this.board.preview(move ?? this.#heated?.move);
    this.board.heat(this.#heated?.all.get(move ?? this.#heated.move));
  }

  async #search() {
    const { cgp, lexicon, bag } = this.#position;
    const solved = (found) => (found.line ? ["Endgame", "endgame"] : [bag ? "Pre-endgame" : "Endgame", "preendgame"]);
    const [path, kindOf] = bag > FULLEST_TO_SOLVE ? ["simulate", () => ["Simulation", "simulation"]] : ["solve", solved];
    await this.task.run(`/scrabble/${path}`, { cgp, lexicon }, "Searching", (found) => this.#list(...kindOf(found), found));
  }

  async #toggleHeat() {
    if (this.#heated) {
      this.#heated = null;
      $("remark").textContent = "";
    } else {
      const { cgp, lexicon } = this.#position;
      const moves = this.#moves.slice(0, 8).map((x) => x.move);
      const form = { cgp, lexicon, moves, plies: 1, rollouts: 1, replies: true };
      const found = await this.task.run("/scrabble/simulate", form, "Playing the replies");
      if (!found) return;
      this.#heated = { move: moves[0], all: new Map(found.moves.map((x) => [x.move, x.replies?.heat])) };
      $("remark").textContent = `Each number is the chance in 100 that the reply covers that square. Point at any of the first ${moves.length} plays.`;
    }
    $("heat").ariaPressed = Boolean(this.#heated);
    this.#point();
  }
}

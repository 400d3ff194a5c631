// One turn of a reviewed game: as it was judged, or as a puzzle with the answer hidden.

import { Board } from "/static/board/board.js";
import { Puzzle, shortfall } from "../../components/scrabble/puzzle.js";
import { Rack } from "../../components/scrabble/rack.js";
import { askWhy, keyed } from "../../components/scrabble/why.js";
import { table } from "../../components/table.js";
import { Latest } from "../../lib/api.js";
import { $, el, fill, note, refill } from "../../lib/dom.js";
import { capitalised, percent } from "../../lib/text.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Judged } from "../../components/scrabble/puzzle.js" */
/** @import { Attempt } from "../../components/scrabble/types.js" */
/** @import { Game, Option, Turn } from "./types.js" */

const [board, puzzle] = [$("board", Board), $("puzzle", Puzzle)];
const judging = new Latest();

/** @param {string | null} kind @param {string} text */
const finding = (kind, text) => el("p", { class: `finding ${kind ?? ""}` }, capitalised(text));

/** @param {Turn} turn */
const isInDoubt = (turn) => turn.verdict === "mistake" || turn.verdict === "unsure";

/** @param {Turn} turn */
function remarksOn(turn) {
  const luck = turn.luck_text && `The draw${turn.drawn && ` of ${turn.drawn}`} was worth ${turn.luck_text}.`;
  const deduced = turn.rack_deduced && "The tiles on the rack are deduced.";
  return [luck, turn.withdrawn && "It was challenged off.", deduced].filter(Boolean);
}

/** @param {Game} game @param {Turn} turn @param {Child} [outcome] Of trying it again. */
export function showJudged(game, turn, outcome) {
  judging.cancel();
  [$("reading").hidden, puzzle.hidden] = [false, true];
  const better = isInDoubt(turn) ? turn.best[0] : undefined;
  /** @param {Option} [other] */
  const draw = (other = better) => {
    const second = other?.move === turn.move ? undefined : other;
    board.show(turn.position, { last: turn.last, shown: turn.laid, second: second?.laid });
    const name = second && `${second === turn.best[0] ? "Best: " : ""}${second.name}`;
    fill($("legend"), keyed("shown", `Played: ${turn.name}`), name && keyed("second", name));
  };
  draw();
  $("held", Rack).show(turn.position.tiles, turn.position.points);
  const line = turn.verdict === "unsure" ? ", which is too near the line to call" : "";
  fill(
    $("verdict"),
    outcome,
    finding(turn.verdict, turn.label),
    turn.cost && turn.verdict !== "best" && el("p", {}, `It cost ${turn.cost}${line}.`),
    turn.reasons.map((text) => el("p", {}, text)),
    note(remarksOn(turn).join(" ")),
    turn.notes.map((text) => el("blockquote", {}, text)),
  );
  const listed = [turn, ...turn.best.filter((each) => each.move !== turn.move)];
  const titles = ["Played", turn.best[0]?.move === turn.move ? "" : "Best"];
  const rows = listed.map((x, n) => [titles[n] ?? "", x.name, x.score, x.leave, percent(x.win)]);
  const point = (/** @type {number | null} */ n) => draw(n ? listed[n] : undefined);
  /** The move that was played is set beside the best of the others, and any other beside that move. */
  const why = (/** @type {number} */ n) =>
    askWhy({ ...turn, lexicon: game.lexicon }, listed[n].name, listed[n ? 0 : 1]?.name);
  const actions = { choose: point, point, why: turn.can_explain && game.is_kept ? why : undefined };
  refill($("options"), turn.best.length > 0 && table([["", "Move", "Score", "Leave", "Win"], rows], actions));
}

/** @param {Game} game @param {Turn} turn @param {(move: Attempt) => Promise<Judged & { is_repeat: boolean }>} judge */
export function showAsPuzzle(game, turn, judge) {
  judging.cancel();
  [$("reading").hidden, puzzle.hidden] = [true, false];
  puzzle.pose({ ...turn, lexicon: game.lexicon });
  /** @param {Child} [outcome] */
  const reveal = (outcome) => {
    showJudged(game, turn, outcome);
    $("mistake").focus({ preventScroll: true });
  };
  const giveUp = el("div", { class: "row small" }, el("button", { onclick: () => reveal() }, "Show the answer"));
  const ask = () => fill($("verdict"), el("p", {}, `${turn.name} was played here. Find the best move.`));
  ask();
  fill($("options"), giveUp);
  puzzle.onChange = ask;
  puzzle.onAttempt = async (move) => {
    const attempt = await judging.of(judge(move));
    if (attempt.correct)
      return reveal([finding("best", `Right: ${attempt.name}`), el("p", {}, attempt.comment), el("hr")]);
    if (!puzzle.holds(move)) return;
    const cause = attempt.is_repeat ? "That is the move that was played." : shortfall(attempt);
    fill($("verdict"), finding("mistake", `${attempt.name} is not the best`), el("p", {}, `${cause} Try another.`));
  };
}

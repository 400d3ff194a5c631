// A card that is a position, with one attempt at its best move.

import { Players } from "../../components/scrabble/players.js";
import { Puzzle } from "../../components/scrabble/puzzle.js";
import { Unseen } from "../../components/scrabble/unseen.js";
import { askWhy, keyed } from "../../components/scrabble/why.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note } from "../../lib/dom.js";
import { sentence } from "../../lib/text.js";
import { comesBack, offer, verdict } from "./desk.js";

/** @import { Judged } from "../../components/scrabble/puzzle.js" */
/** @import { Attempt, Drawn, Picture } from "../../components/scrabble/types.js" */
/** @import { Card, Desk } from "./desk.js" */
/** @typedef {{ attempt: Judged, answer: Drawn, tags: string[], source: string, due: string }} Outcome */

const puzzle = $("puzzle", Puzzle);

/** @param {Card & { position: Picture, lexicon: string }} card @param {Desk} desk */
export function askPuzzle(card, desk) {
  const { position, lexicon } = card;

  async function analyse() {
    const made = await api("/scrabble/analyses", { cgp: position.cgp, lexicon, brief: true });
    location.assign(`/analysis/${made.id}`);
  }

  /** @param {Attempt | null} move */
  async function answer(move) {
    /** @type {Outcome} */
    const outcome = await desk.whileShown(api(`/study/puzzles/${card.id}/attempts`, { move }));
    const { attempt, answer, tags, source, due } = outcome;
    const other = attempt.move && attempt.move !== answer.move ? attempt : null;
    puzzle.reveal(other?.laid ?? [], answer.laid);
    fill($("legend"), other && keyed("shown", `Yours: ${other.name}`), keyed("second", `Answer: ${answer.name}`));
    fill(
      $("outcome"),
      attempt.correct ? verdict("best", `Right: ${attempt.name}`) : verdict("mistake", `The answer is ${answer.name}`),
      el("p", {}, attempt.comment.replace(`The answer is ${answer.name}.`, "").trim()),
      note([tags.join(", "), source && `from ${source}`].filter(Boolean).map(sentence).join(" ")),
      comesBack(due),
    );
    const [next] = offer($("puzzleTools"), [
      ["Next", desk.next, "primary"],
      ["Why?", () => askWhy(card, answer.name, other?.name)],
      ["Open in analysis", analyse],
      ["Remove", desk.remove, "quiet"],
    ]);
    next.focus();
    desk.answered(attempt.correct);
  }

  puzzle.pose(card);
  puzzle.onAttempt = answer;
  $("players", Players).show(["You", "Opponent"], position.scores, 0);
  $("unseen", Unseen).show(position);
  fill($("legend"));
  fill($("outcome"), el("h2", {}, "Find the best move"), note(`The word list is ${lexicon}. You have one try.`));
  offer($("puzzleTools"), [
    ["Show the answer", () => answer(null)],
    ["Skip", desk.skip, "quiet"],
    ["Remove", desk.remove, "quiet"],
  ]);
  return puzzle;
}

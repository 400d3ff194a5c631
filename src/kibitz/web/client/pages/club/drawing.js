// Drawing a game between people.

import { Clock } from "../../components/scrabble/clock.js";
import { MoveEntry } from "../../components/scrabble/move-entry.js";
import { Players } from "../../components/scrabble/players.js";
import { ScoreSheet } from "../../components/scrabble/score-sheet.js";
import { Unseen } from "../../components/scrabble/unseen.js";
import { $ } from "../../lib/dom.js";
import { showError } from "../../lib/errors.js";
import { isAnswer, keysOf } from "./keys.js";
import { showLink, termsOf } from "./links.js";

/** @import { Laid } from "/static/board/board.js" */
/** @import { Deal, Offer } from "../../components/scrabble/seat.js" */
/** @import { Picture, Row } from "../../components/scrabble/types.js" */
/** @import { Outline } from "./links.js" */
/**
 * As api/club/views.py makes it. Pairs are by seat, but a seat's `position` has its own score first.
 * @typedef {object} Table
 * @property {number | null} seat
 * @property {number[]} clocks
 * @property {boolean[]} running
 * @property {boolean[]} present
 * @property {string} [invitation]
 * @property {string} [watch]
 * @property {number} revision Once both seats are taken, and so are the two fields that follow.
 * @property {number[]} owing The seats whose links a draw waits for.
 * @property {Offer | null} [offer]
 * @property {Picture} [position] Once the racks are dealt, and so are the fields that follow.
 * @property {number} mover
 * @property {Laid[]} last
 * @property {Laid[]} pending
 * @property {Row[]} rows
 * @property {string[]} [choices]
 * @property {string[]} challengeable
 * @property {number} result Once it is over, and so are the fields that follow.
 * @property {string} [gcg]
 * @property {object} [record]
 * @property {{ id: string, asker: number }} [rematch]
 */
/** @typedef {Outline & Deal & Table} Game */

export const entry = $("entry", MoveEntry);
const clocks = [new Clock(), new Clock()];

/** @param {Game} game */
const handoverOf = ({ id, seat }) => (seat === null ? undefined : keysOf(id)?.handover);

/** @param {Game} game */
function status(game) {
  const { next, seat, names, mover, result, owing, running, present, challengeable } = game;
  if (handoverOf(game)) return "Your seat is waiting for your other device.";
  if (next === "guest") {
    if (seat === null) return "One seat is still empty.";
    if (names[1 - seat]) return `Waiting for ${names[1 - seat]} to accept the rematch.`;
    if (!game.invitation) return "Nobody took the other seat, and its link has expired.";
    return "Send this link to your opponent. It works once, within a week.";
  }
  if (next === "over") {
    if (result === 0.5) return "A tie.";
    const [forfeit] = game.rows.filter(({ kind }) => kind === "forfeit");
    const cause = forfeit ? ` ${forfeit.seat === seat ? "You" : names[forfeit.seat]} ${forfeit.move}.` : "";
    return (seat === null ? `${names[1 - result]} wins.` : seat === result ? "You lose." : "You win.") + cause;
  }
  if (next === "link") {
    const absent = owing.filter((x) => x !== seat && (running[x] || (!game.position && !present[x])));
    const who = absent.map((x) => names[x]).join(" and ");
    if (!who) return "Drawing…";
    if (!game.position) return `Waiting for ${who} to open the game. The clocks start when the racks are dealt.`;
    return `The draw is waiting for ${who}, whose clock is running.${seat === null ? "" : " Yours is not."}`;
  }
  if (mover !== seat) {
    const isOpen = seat !== null && game.regulations.challenge !== "void" && game.rows.at(-1)?.kind === "play";
    const doing = `${names[mover]} is ${present[mover] ? "thinking" : "away, and the clock is running"}.`;
    return isOpen ? `${doing} Any new tiles come once your play stands.` : doing;
  }
  if (game.choices?.includes("accept"))
    return `Your turn. ${names[1 - mover]} is out, so accept the play or challenge ${challengeable.join(", ")}.`;
  return `Your turn.${challengeable.length ? ` You may challenge ${challengeable.join(", ")}.` : ""}`;
}

/** @param {Game} game */
export function draw(game) {
  const { position, seat, next } = game;
  const [names, handover] = [game.names.map((name) => name || "Empty seat"), handoverOf(game)];
  const choices = handover ? [] : (game.choices ?? []);
  const hadFocus = ["turn", "ruling"].some((id) => $(id).contains(document.activeElement));
  document.title = `${choices.length ? "Your turn · " : ""}${names.join(" vs ")} · Kibitz`;
  if ($("status").textContent !== status(game)) $("status").textContent = status(game);
  $("terms").textContent = termsOf(game);
  showLink($("invitation"), "For your opponent", "join", game.invitation);
  showLink($("handover"), "For your other device", "seat", handover);
  showLink($("watching"), "For watchers, who see no racks", "watch", game.watch);
  $("table").classList.toggle("bare", !position);
  $("table").classList.toggle("watching", seat === null);
  entry.inert = seat === null;
  [$("table").hidden, $("moving").hidden, $("turn").hidden] = [false, !handover, next === "over"];
  $("hand").hidden = seat === null || Boolean(handover);
  $("resign").hidden = seat === null || !position || next === "over";
  // They keep the focus while they wait for the player's turn, as a disabled button would not.
  for (const id of ["play", "exchange", "pass"]) $(id).ariaDisabled = String(!choices.includes(id));
  for (const id of ["challenge", "accept"]) $(id).hidden = !choices.includes(id);
  if (hadFocus && !document.activeElement?.checkVisibility()) $(next === "over" ? "state" : "move").focus();
  for (const [side, clock] of clocks.entries()) clock.show(game.clocks[side], game.running[side]);
  const scores = position?.scores ?? [0, 0];
  const waitedFor = game.running.includes(true) ? game.running.indexOf(true) : null;
  $("players", Players).show(names, seat ? scores.toReversed() : scores, waitedFor, clocks);
  if (!position) return;
  entry.show(position, game.last);
  entry.board.overlay({ shown: game.pending });
  $("unseen", Unseen).show(position);
  $("sheet", ScoreSheet).show(game.rows, names);
}

/** @param {unknown} error */
export function drawCutOff(error) {
  const cause = isAnswer(error) ? error.message : "the club does not answer";
  if ($("table").hidden) return showError($("main"), `${cause}; this page will keep trying`);
  $("status").textContent = "The connection is lost. Trying again…";
  for (const clock of clocks) clock.stop();
}

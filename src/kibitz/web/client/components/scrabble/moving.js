// Choosing a move in a game whose deal is checked.

import { el } from "../../lib/dom.js";
import { ask, confirmation } from "../dialog.js";

/** @import { MoveEntry } from "./move-entry.js" */
/** @import { Seat } from "./seat.js" */
/** @import { Attempt, Trial } from "./types.js" */

const WORDS = /^(challenge|accept|resign)$/i;

/**
 * The move in GCG's form. The seat notes what it spends, and will release a link for nothing else.
 * @param {Attempt} attempt
 * @param {(move: Attempt) => Promise<Trial>} judge
 * @param {Seat | null} seat
 */
export async function declared(attempt, judge, seat) {
  if (typeof attempt === "string" && WORDS.test(attempt)) return attempt.toLowerCase();
  const found = await judge(attempt);
  if (found.fault !== null) throw new Error(found.fault);
  seat?.ask(found.laid.length ? found.used : [], found.laid.length ? [] : found.used);
  return found.move;
}

/** @param {string[]} rack */
export async function exchangeOf(rack) {
  const boxes = rack.map((value) => el("input", { type: "checkbox", value }));
  const choices = el("div", { class: "choices swapping" }, ...boxes.map((box) => el("label", {}, box, box.value)));
  if (!(await ask("Exchange which tiles?", choices, confirmation("Exchange")))) return null;
  const tiles = boxes.filter((box) => box.checked).map(({ value }) => (value[1] ? `[${value}]` : value));
  return tiles.length ? `-${tiles.join("")}` : null;
}

/** @param {MoveEntry} entry */
export function laidOrTyped({ attempt }) {
  if (!attempt) throw new Error("lay some tiles, or type a move");
  return attempt;
}

/** @param {string} question @param {string} action @param {string} move */
export const confirmed = (question, action, move) => async () =>
  (await ask(question, confirmation(action))) ? move : null;

// Telling what was added to the study box.

import { counted } from "../lib/text.js";

/** @typedef {{ added: number, already: number, left_out: string[] }} Added */

const NAMED = 5; // of those that were left out

/** @param {Added} result */
export function addedText({ added, already, left_out }) {
  const more = left_out.length > NAMED ? `, and ${(left_out.length - NAMED).toLocaleString("en")} more` : "";
  return [
    (added || !already) && `Added ${counted(added, "card")}.`,
    already && `Already in your study box: ${already.toLocaleString("en")}.`,
    left_out.length && `Left out, with no answer in the word list: ${left_out.slice(0, NAMED).join(", ")}${more}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

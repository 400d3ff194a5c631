// What the two kinds of card share.

import { el, note, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { fromNow } from "../../lib/text.js";

/** @typedef {{ id: number, question: string, count: number, why: "new" | "due" | "changed" }} Card */
/**
 * What a card may do to the sitting.
 * @typedef {object} Desk
 * @property {string} lexicon
 * @property {<T>(work: Promise<T>) => Promise<T>} whileShown Its answer is dropped once another card is shown.
 * @property {(isRight: boolean) => unknown} answered
 * @property {() => unknown} next
 * @property {() => unknown} skip
 * @property {() => unknown} remove
 */

/** @param {string} kind @param {string} text */
export const verdict = (kind, text) => el("p", { class: `verdict finding ${kind}` }, text);

/** @param {string} due */
export const comesBack = (due) => note(`It comes back ${fromNow(new Date(due))}.`);

/**
 * Fills a row with buttons, and returns them. A failure is shown under the row.
 * @param {HTMLElement} row
 * @param {([label: string, action: () => unknown, kind?: string] | false)[]} tools
 */
export function offer(row, tools) {
  const place = row.parentElement ?? row;
  const buttons = tools.flatMap((x) => (x ? el("button", { class: x[2], onclick: guarded(place, x[1]) }, x[0]) : []));
  refill(row, buttons);
  return buttons;
}

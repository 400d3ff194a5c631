// A link's secret follows its #, which a browser sends to no server and puts in no Referer.

import { el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { copy } from "../../lib/files.js";

const LOOPBACK = /^(localhost|127\.|\[::1\])/;
const CHALLENGES = { void: "none", single: "free", "5pt": "5 points", "10pt": "10 points" };

/** @typedef {{ clock: number, increment: number, overtime: number, challenge: string }} Regulations */
/** @typedef {{ id: string, names: string[], lexicon: string, national: string, regulations: Regulations }} Outline */

export function linkInAddress() {
  const [kind, secret = ""] = location.hash.slice(1).split("=");
  return { kind, secret: secret.replace(/[^\w-]/g, "") }; // a message may have ended it with a full stop
}

export const forgetLink = () => history.replaceState(null, "", location.pathname);

/** A link with a button that copies it; or with no secret, nothing. @param {HTMLElement} place @param {string} label @param {string} kind @param {string} [secret] */
export function showLink(place, label, kind, secret) {
  const value = `${location.origin}${location.pathname}#${kind}=${secret}`;
  if (!secret) return fill(place);
  if (place.querySelector("input")?.value === value) return;
  /** @type {HTMLInputElement} */
  const field = el("input", { readonly: "", value, onfocus: () => field.select() });
  /** @type {HTMLButtonElement} */
  const button = el("button", { type: "button", onclick: guarded(place, () => copy(value, button)) }, "Copy");
  const isLocal = kind !== "watch" && LOOPBACK.test(location.hostname);
  fill(
    place,
    el("div", { class: "row link" }, el("label", { class: "wide" }, label, field), button),
    isLocal && note("This address works only on this machine."),
  );
}

/** @param {Outline} game */
export function termsOf({ lexicon, national, regulations: { clock, increment, overtime, challenge } }) {
  const minutes = (/** @type {number} */ seconds) => `${+(seconds / 60).toFixed(2)} min`;
  const time = [
    `${minutes(clock)} each`,
    increment && `${increment} s added a move`,
    overtime ? `${minutes(overtime)} of overtime` : "no overtime",
  ];
  const challenges = /** @type {Record<string, string>} */ (CHALLENGES)[challenge] ?? challenge;
  return `Word list: ${lexicon}.\nRegulations: ${national}.\nChallenges: ${challenges}.\nClock: ${time.filter(Boolean).join(", ")}.`;
}

// A short message at the foot of the page, perhaps with one thing to do about it.

import { $, el, fill, iconButton } from "../lib/dom.js";
import { guarded } from "../lib/errors.js";

const SHOWN_FOR = 12000; // milliseconds
let timer = 0;

export const dismissToast = () => fill($("toast"));

/** @param {string} text @param {{ label: string, run: () => unknown }} [action] */
export function toast(text, action) {
  const run = guarded($("main"), () => {
    dismissToast();
    return action?.run();
  });
  const button = action && el("button", { onclick: run }, action.label);
  fill($("toast"), el("div", {}, el("span", {}, text), button, iconButton("close", "Dismiss", dismissToast)));
  clearTimeout(timer);
  timer = setTimeout(() => $("toast").matches(":hover, :focus-within") || dismissToast(), SHOWN_FOR);
}

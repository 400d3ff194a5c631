// What holds on every page.

import { $ } from "./dom.js";

// The address says which game is open, so the skip link must not change it.
$("skip").onclick = (event) => {
  event.preventDefault();
  $("main").focus();
};

// The server refuses a second intent from one revision. But a quick answer may come between the two
// clicks of a double click, or the repeats of a held key, so those count only in [data-repeats].
/** @param {Event} event */
function once(event) {
  if (!(event.target instanceof Element) || event.target.closest("[data-repeats]")) return;
  if (!event.target.closest("button, tr[tabindex], form, k-board") || event.target.matches("textarea")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.closest("button, tr")) once(event);
  },
  true,
);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && once(event), true);

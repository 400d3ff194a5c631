// Showing what went wrong, beside where it did.

import { el } from "./dom.js";
import { sentence } from "./text.js";

export function clearErrors() {
  for (const node of document.querySelectorAll(".error")) node.remove();
}

/** @param {Element} place @param {unknown} error */
export function showError(place, error) {
  if (error instanceof Error && error.name === "AbortError") return; // something newer took its place
  clearErrors();
  const message = el(
    "p",
    { class: "error", role: "alert" },
    sentence(error instanceof Error ? error.message : `${error}`),
  );
  place.append(message);
  message.scrollIntoView({ block: "nearest" });
}

/**
 * An event handler whose failure is shown at the end of `place`.
 * @template {unknown[]} A
 * @param {Element} place
 * @param {(...values: A) => unknown} action
 */
export function guarded(place, action) {
  return async (/** @type {A} */ ...values) => {
    if (values[0] instanceof SubmitEvent) values[0].preventDefault();
    clearErrors();
    try {
      await action(...values);
    } catch (error) {
      showError(place, error);
    }
  };
}

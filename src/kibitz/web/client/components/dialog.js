// Questions that must be answered before the page goes on.

import { el, valuesOf } from "../lib/dom.js";
import { guarded } from "../lib/errors.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {string} title @param {Child[]} children */
function opened(title, children) {
  const form = el("form", { method: "dialog", class: "fields" }, el("h2", {}, title), ...children);
  const dialog = document.body.appendChild(el("dialog", { "aria-label": title }, form));
  dialog.showModal();
  /** @type {Promise<string>} */
  const closed = new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
  return { form, dialog, closed };
}

/**
 * Resolves with the value of the button that closes it, or "" for Escape.
 * @param {string} title
 * @param {...Child} children
 */
export const ask = (title, ...children) => opened(title, children).closed;

/** The buttons that end a dialog. @param {string} action */
export function confirmation(action) {
  /** @type {HTMLButtonElement} */
  const cancel = el("button", { type: "button", onclick: () => cancel.closest("dialog")?.close("") }, "Cancel");
  return el("div", { class: "row ending" }, el("button", { value: "yes", class: "primary" }, action), cancel);
}

/**
 * A form that stays open, with the cause, for as long as `submit` fails.
 * @param {string} title
 * @param {string} action
 * @param {Child[]} fields
 * @param {(values: ReturnType<typeof valuesOf>) => Promise<unknown>} submit
 */
export function askUntilDone(title, action, fields, submit) {
  const { form, dialog, closed } = opened(title, [...fields, confirmation(action)]);
  form.onsubmit = guarded(form, async () => {
    await submit(valuesOf(form));
    dialog.close("yes");
  });
  return closed;
}

/** @param {string} label @param {HTMLElement} control */
export const labelled = (label, control) => el("label", {}, label, control);

// Tables whose rows can be pointed at and chosen, with the mouse or the keyboard.

import { el } from "../lib/dom.js";

/** @typedef {[headings: string[], rows: (string | number)[][]]} Cells */
/**
 * @typedef {object} Actions
 * @property {(row: number) => unknown} [choose]
 * @property {(row: number | null) => unknown} [point] Null is for no row.
 * @property {(row: number) => unknown} [why] Each row of moves that can be chosen then has a button to ask that.
 */

/** @param {Cells} cells @param {Actions} [actions] */
export function table([headings, rows], { choose, point, why } = {}) {
  const kinds = headings.map((_, n) => {
    const cells = rows.map((row) => String(row[n]));
    if (cells.every((cell) => /^$|^[-+<>]?\d[\d,.e-]*%?$/.test(cell)) && cells.some(Boolean)) return "number";
    return cells.some((cell) => cell.length > 45) ? "prose" : null;
  });
  /** @param {"th" | "td"} tag @param {(string | number)[]} row */
  const line = (tag, row) => el("tr", {}, ...row.map((cell, n) => el(tag, { class: kinds[n] }, cell)));
  const body = rows.map((row) => line("td", row));
  for (const [n, row] of choose ? body.entries() : []) {
    const label = `Why ${rows[n][headings.indexOf("Move")]}?`;
    const asker = why && el("button", { class: "quiet", tabindex: -1, "aria-label": label, title: label }, "Why?");
    if (asker) {
      row.append(el("td", { class: "asking" }, asker));
      // Tab reaches only the button of the row that has the focus.
      row.addEventListener("focusin", () => (asker.tabIndex = 0));
      row.addEventListener("focusout", (event) => (asker.tabIndex = event.relatedTarget === asker ? 0 : -1));
    }
    row.tabIndex = n ? -1 : 0;
    row.onclick = (event) => (event.target === asker ? why : choose)?.(n);
    row.onpointerenter = row.onfocus = () => point?.(n);
    row.onpointerleave = row.onblur = () => point?.(null);
    row.onkeydown = (event) => {
      if (event.key === "Enter" && event.target === row) choose?.(n);
      else if (event.key === "ArrowDown") body[n + 1]?.focus();
      else if (event.key === "ArrowUp") body[n - 1]?.focus();
      else return;
      event.preventDefault();
    };
  }
  return el("table", {}, el("thead", {}, line("th", why ? [...headings, ""] : headings)), el("tbody", {}, body));
}

/** One that scrolls sideways on a narrow screen. @param {Cells} cells @param {Actions} [actions] */
export const wideTable = (cells, actions) => el("div", { class: "sideways" }, table(cells, actions));

// Tables whose rows can be pointed at and chosen, with the mouse or the keyboard.

import { el } from "../lib/dom.js";

/** @typedef {[headings: string[], rows: (string | number)[][]]} Cells */
/**
 * @typedef {object} Actions
 * @property {(row: number) => unknown} [choose]
 * @property {(row: number | null) => unknown} [point] Null is for no row.
 */

/** @param {Cells} cells @param {Actions} [actions] */
export function table([headings, rows], { choose, point } = {}) {
  const kinds = headings.map((_, n) => {
    const cells = rows.map((row) => String(row[n]));
    if (cells.every((cell) => /^$|^[-+]?\d[\d,.e-]*%?$/.test(cell)) && cells.some(Boolean)) return "number";
    return cells.some((cell) => cell.length > 45) ? "prose" : null;
  });
  /** @param {"th" | "td"} tag @param {(string | number)[]} row */
  const line = (tag, row) => el("tr", {}, ...row.map((cell, n) => el(tag, { class: kinds[n] }, cell)));
  const body = rows.map((row) => line("td", row));
  for (const [n, row] of choose ? body.entries() : []) {
    row.tabIndex = n ? -1 : 0;
    row.onclick = () => choose?.(n);
    row.onpointerenter = row.onfocus = () => point?.(n);
    row.onpointerleave = row.onblur = () => point?.(null);
    row.onkeydown = (event) => {
      if (event.key === "Enter") choose?.(n);
      else if (event.key === "ArrowDown") body[n + 1]?.focus();
      else if (event.key === "ArrowUp") body[n - 1]?.focus();
      else return;
      event.preventDefault();
    };
  }
  return el("table", {}, el("thead", {}, line("th", headings)), el("tbody", {}, body));
}

/** One that scrolls sideways on a narrow screen. @param {Cells} cells @param {Actions} [actions] */
export const wideTable = (cells, actions) => el("div", { class: "sideways" }, table(cells, actions));

// Pieces of small plots, in SVG.

import { svg } from "../lib/dom.js";

/** @type {(low: number, high: number, from: number, to: number) => (value: number) => number} */
export const scale = (low, high, from, to) => (value) => from + ((value - low) * (to - from)) / (high - low || 1);

/** @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 @param {string} [kind] */
export const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });

/** @param {number} x @param {number} y @param {string | number} words */
export const text = (x, y, words, anchor = "start") => svg("text", { x, y: y + 4, "text-anchor": anchor }, words);

/** @param {number} low @param {number} high */
export function ticks(low, high) {
  const rough = (high - low) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough) ?? rough;
  return Array.from({ length: 7 }, (_, n) => (Math.ceil(low / step) + n) * step).filter((value) => value <= high);
}

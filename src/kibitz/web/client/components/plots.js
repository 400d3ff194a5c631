// Small plots, in SVG.

import { svg } from "../lib/dom.js";
import { signed } from "../lib/text.js";

/** @import { Child } from "../lib/dom.js" */

const WIDTH = 520;

/** @type {(low: number, high: number, from: number, to: number) => (value: number) => number} */
export const scale = (low, high, from, to) => (value) => from + ((value - low) * (to - from)) / (high - low || 1);

/** @param {string} label @param {number} height @param {...Child} parts */
const frame = (label, height, ...parts) =>
  svg("svg", { class: "plot", role: "img", "aria-label": label, viewBox: `0 0 ${WIDTH} ${height}` }, ...parts);

/** @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 @param {string} [kind] */
export const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });

/** @param {number} x @param {number} y @param {string | number} words */
export const text = (x, y, words, anchor = "start") => svg("text", { x, y: y + 4, "text-anchor": anchor }, words);

/** @param {number} low @param {number} high */
function ticks(low, high) {
  const rough = (high - low) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough) ?? rough;
  return Array.from({ length: 7 }, (_, n) => (Math.ceil(low / step) + n) * step).filter((value) => value <= high);
}

/** @param {{ player: string, elo: number, elo_low: number, elo_high: number }[]} ratings */
export function ratingsPlot(ratings) {
  const ends = ratings.flatMap((rating) => [rating.elo_low, rating.elo_high]);
  const [low, high, bottom] = [Math.min(...ends) - 5, Math.max(...ends) + 5, 24 * ratings.length + 4];
  const x = scale(low, high, 190, WIDTH - 16);
  return frame(
    "Elo ratings, with 95% intervals",
    bottom + 18,
    ticks(low, high).map((elo) => [line(x(elo), 0, x(elo), bottom), text(x(elo), bottom + 9, signed(elo), "middle")]),
    ratings.map((rating, n) => [
      text(182, 24 * n + 14, rating.player.replace(/^(.{27}).{2,}/u, "$1…"), "end"),
      line(x(rating.elo_low), 24 * n + 14, x(rating.elo_high), 24 * n + 14, "strong"),
      svg("circle", { cx: x(rating.elo), cy: 24 * n + 14, r: 4 }),
    ]),
  );
}

/** @param {string} label @param {number[][]} points Each is the games so far, and the lead with its interval. */
export function coursePlot(label, points) {
  const [games, elo, least, most] = points[points.length - 1];
  const reach = Math.min(1000, 3 * (most - least)) || 1;
  const [x, height] = [scale(0, games, 46, WIDTH - 16), scale(elo - reach, elo + reach, 140, 26)];
  const y = (/** @type {number} */ value) => Math.min(140, Math.max(26, height(value)));
  const path = (/** @type {number} */ column) => points.map((point) => `${x(point[0])},${y(point[column])}`);
  return frame(
    label,
    162,
    text(0, 6, label),
    ticks(elo - reach, elo + reach).map((value) => [
      line(46, y(value), WIDTH - 16, y(value)),
      text(40, y(value), signed(value), "end"),
    ]),
    text(WIDTH - 16, 152, `${games.toLocaleString("en")} games`, "end"),
    svg("polygon", { points: [...path(2), ...path(3).reverse()].join(" ") }),
    svg("polyline", { class: "strong", points: path(1).join(" ") }),
  );
}

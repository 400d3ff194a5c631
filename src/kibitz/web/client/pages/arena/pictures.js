// Ratings, and the course of a match. Names are text beside the drawing, so none is cut.

import { scale, ticks } from "../../components/plots.js";
import { el, svg } from "../../lib/dom.js";
import { counted, signed } from "../../lib/text.js";

/** @typedef {{ name: string, elo: number, elo_low: number, elo_high: number }} Rating */
/** @typedef {[games: number, elo: number, low: number, high: number]} Point */

const [WIDTH, LEFT, TOP, BOTTOM] = [520, 56, 10, 150];

/** @param {Rating[]} ratings */
export function ratingsPicture(ratings) {
  const ends = ratings.flatMap((rating) => [rating.elo_low, rating.elo_high]);
  const share = scale(Math.min(...ends), Math.max(...ends), 2, 98);
  const rows = ratings.map(({ name, elo, elo_low, elo_high }) => {
    const [cx, x1, x2] = [elo, elo_low, elo_high].map((value) => `${share(value)}%`);
    const [y1, y2] = ["50%", "50%"];
    const range = svg(
      "svg",
      { role: "img", "aria-label": `from ${signed(elo_low)} to ${signed(elo_high)}` },
      svg("line", { x1: 0, x2: "100%", y1, y2 }),
      svg("line", { x1, x2, y1, y2, class: "strong" }),
      svg("circle", { cx, cy: y1, r: 5 }),
    );
    return [el("b", {}, name), range, el("span", {}, signed(elo))];
  });
  return el("div", { class: "ratings" }, rows);
}

/** @param {string} label @param {Point[]} points */
export function coursePicture(label, points) {
  const [games, elo, least, most] = points[points.length - 1];
  const reach = Math.max(5, Math.min(1000, 3 * (most - least)));
  const [x, height] = [scale(0, games, LEFT, WIDTH - 4), scale(elo - reach, elo + reach, BOTTOM, TOP)];
  /** @param {number} value */
  const y = (value) => Math.min(BOTTOM, Math.max(TOP, height(value)));
  /** @param {number} column */
  const path = (column) => points.map((point) => `${x(point[0])},${y(point[column])}`);
  return svg(
    "svg",
    { class: "plot", role: "img", "aria-label": label, viewBox: `0 0 ${WIDTH} ${BOTTOM + 24}` },
    ticks(elo - reach, elo + reach).map((value) => [
      svg("line", { x1: LEFT, x2: x(games), y1: y(value), y2: y(value), class: value ? null : "zero" }),
      svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, value ? signed(value) : "level"),
    ]),
    svg("text", { x: x(games), y: BOTTOM + 18, "text-anchor": "end" }, counted(games, "game")),
    svg("polygon", { points: [...path(2), ...path(3).reverse()].join(" ") }),
    svg("polyline", { class: "strong", points: path(1).join(" ") }),
    svg("circle", { cx: x(games), cy: y(elo), r: 3 }),
  );
}

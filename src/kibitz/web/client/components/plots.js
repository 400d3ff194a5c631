// Small plots, in SVG.

import { svg } from "../lib/dom.js";
import { signed } from "../lib/text.js";

const WIDTH = 520;
const scale = (low, high, from, to) => (value) => from + ((value - low) * (to - from)) / (high - low || 1);
const frame = (label, height, ...parts) =>
  svg("svg", { class: "plot", role: "img", "aria-label": label, viewBox: `0 0 ${WIDTH} ${height}` }, ...parts);
const line = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
const text = (x, y, words, anchor = "start") => svg("text", { x, y: y + 4, "text-anchor": anchor }, words);

function ticks(low, high) {
  const rough = (high - low) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  return Array.from({ length: 7 }, (_, n) => (Math.ceil(low / step) + n) * step).filter((value) => value <= high);
}

// `chances` start before the first turn. `choose` is given a turn's place among them.
export function chancePlot(label, chances, marked, at, choose) {
  const [x, y] = [scale(0, chances.length - 1, 40, WIDTH - 8), scale(0, 1, 142, 26)];
  const plot = frame(
    label,
    150,
    text(0, 6, label),
    [0, 0.5, 1].map((level) => [line(40, y(level), WIDTH - 8, y(level)), text(34, y(level), `${100 * level}%`, "end")]),
    line(x(at), y(0), x(at), y(1), "cursor"),
    svg("polyline", { class: "strong", points: chances.map((chance, n) => `${x(n)},${y(chance)}`).join(" ") }),
    marked.map((n) => svg("circle", { class: "mark", cx: x(n), cy: y(chances[n]), r: 4 })),
  );
  plot.onclick = (event) => {
    const box = plot.getBoundingClientRect();
    choose(Math.round(scale(40, WIDTH - 8, 0, chances.length - 1)((WIDTH * (event.clientX - box.left)) / box.width)));
  };
  return plot;
}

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

// Each point is the games so far, and the lead with its interval.
export function coursePlot(label, points) {
  const [games, elo, least, most] = points.at(-1);
  const reach = Math.min(1000, 3 * (most - least)) || 1;
  const [x, height] = [scale(0, games, 46, WIDTH - 16), scale(elo - reach, elo + reach, 140, 26)];
  const y = (value) => Math.min(140, Math.max(26, height(value)));
  const path = (column) => points.map((point) => `${x(point[0])},${y(point[column])}`);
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

// The course of a game, and of a season.

import { line, scale, text } from "../../components/plots.js";
import { svg } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Game, Player } from "./types.js" */

const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [380, 40, 370, 8, 118];
const FLAG = 14; // the side of a turning point's number
const y = scale(0, 1, BOTTOM, TOP);

/** Its scale runs from 0 to 100%. @param {string} label @param {number} height @param {...Child} parts */
const chart = (label, height, ...parts) =>
  svg(
    "svg",
    { class: "plot chart", role: "img", "aria-label": label, viewBox: `0 0 ${WIDTH} ${height}` },
    [0, 0.5, 1].map((x) => [line(LEFT, y(x), RIGHT, y(x)), text(LEFT - 6, y(x), `${100 * x}%`, "end")]),
    ...parts,
  );

/** A turn's place among the game's, or -1. @param {Game} game @param {{ turn: number, seat?: number }} wanted */
export const rowOf = (game, { turn, seat }) =>
  game.turns.findIndex((x) => x.turn === turn && x.seat === (seat ?? x.seat));

/**
 * The first player's chance of winning, with the mistakes and the turning points.
 * @param {Game} game
 * @param {number} at A place among its turns, as `choose` is given.
 * @param {(row: number) => unknown} choose
 */
export function chanceGraph(game, at, choose) {
  const after = game.turns.map((turn) => (turn.seat ? 1 - turn.win : turn.win));
  const [chances, x] = [[game.split.start, ...after], scale(-1, after.length - 1, LEFT, RIGHT)];
  const points = chances.map((chance, n) => `${x(n - 1)},${y(chance)}`).join(" ");
  /** @type {[across: number, head: number][]} */
  const flags = [];
  const moments = game.story.moments.map((moment, n) => {
    // A draw comes before its move.
    const [row, isDraw] = [rowOf(game, moment), moment.kind === "draw"];
    const [across, foot] = isDraw ? [x(row - 0.5), y((chances[row] + after[row]) / 2)] : [x(row), y(after[row])];
    const step = foot < y(0.5) ? FLAG + 2 : -FLAG - 2;
    let head = foot + step;
    while (flags.some(([x, y]) => Math.abs(x - across) <= FLAG && Math.abs(y - head) <= FLAG)) head += step / 4;
    flags.push([across, head]);
    return svg(
      "g",
      { class: "moment" },
      svg("title", {}, moment.text),
      line(across, foot, across, head),
      svg("rect", { x: across - FLAG / 2, y: head - FLAG / 2, width: FLAG, height: FLAG, rx: 3 }),
      text(across, head, n + 1, "middle"),
    );
  });
  const graph = chart(
    `${game.sides[0].name}'s chance of winning, turn by turn`,
    BOTTOM + 8,
    svg("polygon", { points: `${LEFT},${y(0.5)} ${points} ${RIGHT},${y(0.5)}` }),
    line(x(at), BOTTOM, x(at), TOP, "cursor"),
    svg("polyline", { class: "strong", points }),
    moments,
    game.turns.map(
      (turn, n) => turn.verdict === "mistake" && svg("circle", { class: "mistake", cx: x(n), cy: y(after[n]), r: 4 }),
    ),
  );
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect();
    choose(Math.round(scale(LEFT, RIGHT, -1, after.length - 1)((WIDTH * (event.clientX - box.left)) / box.width)));
  };
  return graph;
}

/** The share of turns with no mistake, game by game. @param {Player} player */
export function accuracyGraph({ accuracies, trend }) {
  const [last, mean] = [accuracies.length - 1, accuracies.reduce((a, b) => a + b) / accuracies.length];
  const x = scale(0, last, LEFT + 8, RIGHT - 8);
  const fitted = (/** @type {number} */ side) => y(Math.min(1, Math.max(0, mean + side * (trend?.change ?? 0))));
  return chart(
    `Turns with no mistake, game by game: ${accuracies.map((share) => `${Math.round(100 * share)}%`).join(", ")}`,
    BOTTOM + 22,
    trend && line(x(0), fitted(-0.5), x(last), fitted(0.5), "trend"),
    accuracies.map((share, n) => svg("circle", { cx: x(n), cy: y(share), r: last > 40 ? 2 : 3.5 })),
    text(LEFT, BOTTOM + 13, "First game"),
    text(RIGHT, BOTTOM + 13, "Latest", "end"),
  );
}

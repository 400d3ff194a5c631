// What each move cost, in points. A tab remembers its last few reviews, so a reload keeps them.

import { line as rule, scale, text, ticks } from "../../components/plots.js";
import { table } from "../../components/table.js";
import { el, note, svg } from "../../lib/dom.js";
import { capitalised, counted } from "../../lib/text.js";

/** @import { Colour, Line } from "./state.js" */
/**
 * @typedef {object} Reviewed
 * @property {number} number
 * @property {Colour} colour
 * @property {string} move
 * @property {string} best
 * @property {number} lead Black's, after it.
 * @property {number} points_lost
 * @property {string[]} line From the best move.
 * @property {boolean} is_mistake
 */
/** @typedef {{ moves: Reviewed[], note: string }} Review */

const [KEY, REMEMBERED, LISTED] = ["go reviews 1", 6, 10];
const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [380, 46, 374, 8, 118];
/** @type {(Review & { of: string })[]} The latest first. */
let reviews = JSON.parse(sessionStorage[KEY] ?? "[]");

/** @param {Line} line @param {number} count */
const opening = (line, count) =>
  JSON.stringify([line.id, line.game, line.rules, line.komi, line.moves.slice(0, count), line.positions[count]]);

/** One that is of this line's moves, or of its first ones. @param {Line} line */
export const reviewOf = (line) => reviews.find(({ of, moves }) => of === opening(line, moves.length));

/** @param {Line} line @param {Review} review */
export function remember(line, review) {
  if (!review.moves.length) return;
  reviews = [{ ...review, of: opening(line, review.moves.length) }, ...reviews].slice(0, REMEMBERED);
  sessionStorage[KEY] = JSON.stringify(reviews);
}

/** @param {number} lead Black's. */
const score = (lead, digits = 1) =>
  Number(lead.toFixed(digits)) ? `${lead > 0 ? "B" : "W"}+${Math.abs(lead).toFixed(digits)}` : "even";

/** @param {Reviewed[]} moves @param {number} at @param {(number: number) => unknown} go */
function graph(moves, at, go) {
  const leads = moves.map(({ lead }) => lead);
  const [low, high] = [Math.min(-5, ...leads), Math.max(5, ...leads)];
  const [x, y] = [scale(0, moves.length, LEFT, RIGHT), scale(low, high, BOTTOM, TOP)];
  const points = moves.map(({ number, lead }) => `${x(number)},${y(lead)}`).join(" ");
  const node = svg(
    "svg",
    { class: "plot", role: "img", "aria-label": "The score, move by move", viewBox: `0 0 ${WIDTH} ${BOTTOM + 8}` },
    ticks(low, high).map((value) => [
      rule(LEFT, y(value), RIGHT, y(value)),
      text(LEFT - 6, y(value), score(value, 0), "end"),
    ]),
    svg("polygon", { points: `${x(1)},${y(0)} ${points} ${RIGHT},${y(0)}` }),
    at <= moves.length && rule(x(at), BOTTOM, x(at), TOP, "cursor"),
    svg("polyline", { class: "strong", points }),
    moves.map((move) => move.is_mistake && svg("circle", { cx: x(move.number), cy: y(move.lead), r: 3 })),
  );
  node.onclick = (event) => {
    const box = node.getBoundingClientRect();
    go(Math.round(scale(LEFT, RIGHT, 0, moves.length)((WIDTH * (event.clientX - box.left)) / box.width)));
  };
  return node;
}

/** @param {Reviewed} [next] */
function cost(next) {
  if (!next) return "";
  const { colour, move, best, points_lost } = next;
  const start = `Next, ${capitalised(colour)} ${move === "pass" ? "passed" : `played ${move}`}`;
  if (points_lost < 0.05) return `${start}. Kibitz finds nothing better.`;
  return `${start}, and lost ${points_lost.toFixed(1)} points against ${best === "pass" ? "a pass" : best}.`;
}

/** @param {Reviewed[]} moves */
function totals(moves) {
  return ["black", "white"].map((colour) => {
    const own = moves.filter((x) => x.colour === colour);
    const [lost, mistakes] = [own.reduce((sum, x) => sum + x.points_lost, 0), own.filter((x) => x.is_mistake)];
    const mean = (lost / own.length).toFixed(1);
    return own.length
      ? `${capitalised(colour)} lost ${mean} points a move, with ${counted(mistakes.length, "mistake")}. `
      : "";
  });
}

/**
 * @param {Review} review
 * @param {Line} line
 * @param {number} at
 * @param {(number: number, withLine?: boolean) => unknown} go To the position after so many moves.
 */
export function reviewed({ moves, note: basis }, line, at, go) {
  const mistakes = moves.filter((x) => x.is_mistake);
  const worst = mistakes
    .toSorted((a, b) => b.points_lost - a.points_lost)
    .slice(0, LISTED)
    .sort((a, b) => a.number - b.number);
  const rows = worst.map((x) => [
    x.number,
    `${capitalised(x.colour)} ${x.move}`,
    x.best,
    x.points_lost.toFixed(1),
    score(x.lead),
  ]);
  const headings = ["Move", "Played", "Better", "Points lost", "Score"];
  return [
    moves.length < line.moves.length && note(`This covers the first ${moves.length} of ${line.moves.length} moves.`),
    graph(moves, at, go),
    el("p", { id: "cost" }, cost(moves[at]) || "Step back to see what each move cost."),
    rows.length > 0 && table([headings, rows], { choose: (n) => go(worst[n].number - 1, true) }),
    rows.length > 0 &&
      note(`${mistakes.length > LISTED ? `These are the ${LISTED} worst. ` : ""}Choose one to see the better line.`),
    el("p", {}, totals(moves)),
    note(basis),
  ];
}

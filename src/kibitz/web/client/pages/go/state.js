// What the page says of a line of play.

import { table } from "../../components/table.js";
import { $, el, fill } from "../../lib/dom.js";
import { capitalised, counted } from "../../lib/text.js";

/** @typedef {"black" | "white"} Colour */
/** @typedef {{ points: Record<Colour, Record<string, number>>, territory: Record<string, Colour> }} Count */
/**
 * One line of a game in the library.
 * @typedef {object} Line
 * @property {string} id
 * @property {number} revision
 * @property {Colour | null} colour The person's, against the bot.
 * @property {"player" | "bot" | "over" | null} next Null unless this is the line that is played against the bot.
 * @property {number} size
 * @property {number} komi
 * @property {string} rules
 * @property {number} game
 * @property {number} games
 * @property {number} variation
 * @property {{ variation: number, number: number, move: string }[]} branches
 * @property {Record<number, string>} comments
 * @property {string[]} names
 * @property {string} result
 * @property {[Colour, string][]} moves
 * @property {Colour} mover
 * @property {string[]} positions
 * @property {Record<Colour, number>[]} taken
 * @property {string[]} dead
 * @property {Count | null} count
 * @property {string} sgf
 * @property {string[]} notes
 */

/** @type {Colour[]} */
const COLOURS = ["black", "white"];
/** @type {Record<string, string>} */
const CAUSES = { R: " by resignation", T: " on time", F: " by forfeit" };

/** @param {string} title As SGF writes it. */
export const rulesName = (title) => (title === "NZ" ? "New Zealand" : title);

/** @param {Line} line @param {number} at */
export const moverAt = (line, at) => line.moves[at]?.[0] ?? line.mover;

/** @param {string} result As SGF writes it. */
function outcome(result) {
  const [, side, margin] = /^([BW])\+(.*)$/.exec(result) ?? [];
  if (!side) return /^(0|draw|jigo)$/i.test(result) ? "It is a draw." : `Result: ${result}.`;
  const how = Number(margin) ? ` by ${counted(Number(margin), "point")}` : (CAUSES[margin[0]] ?? "");
  return `${side === "B" ? "Black" : "White"} wins${how}.`;
}

/** @param {Line} line @param {number} at */
function status(line, at) {
  const [colour, move] = line.moves[at - 1] ?? [];
  const total = line.moves.length;
  const start = total ? `${counted(total, "move")} to come. ` : "";
  const last = move ? `Move ${at} of ${total}: ${capitalised(colour)} ${move === "pass" ? "passed" : move}. ` : start;
  const isAtEnd = at === total;
  if (isAtEnd && line.result && line.result !== "?" && line.variation === 1) return last + outcome(line.result);
  if (isAtEnd && line.next) return last + (line.next === "player" ? "Your turn." : "Kibitz is to move.");
  return `${last}${capitalised(moverAt(line, at))} to play.${line.variation > 1 ? " This is a variation." : ""}`;
}

/** @param {Count} count */
function countTable({ points }) {
  const parts = Object.keys(points.white).map((part) => [
    capitalised(part),
    ...COLOURS.map((x) => points[x][part] ?? ""),
  ]);
  const totals = COLOURS.map((colour) => Object.values(points[colour]).reduce((a, b) => a + b));
  return table([
    ["The count", "Black", "White"],
    [...parts, ["Total", ...totals]],
  ]);
}

/** @param {Line} line @param {number} at */
export function describe(line, at) {
  const sides = COLOURS.map((colour, n) =>
    el(
      "p",
      {},
      el(
        "b",
        {},
        line.names[n] && el("span", { class: "unseen" }, `${colour}: `),
        line.names[n] || capitalised(colour),
      ),
      el("span", { class: "note" }, counted(line.taken[at][colour], "prisoner")),
    ),
  );
  fill($("sides"), sides);
  fill($("terms"), `${rulesName(line.rules)} rules · komi ${line.komi}`);
  fill($("status"), status(line, at));
  fill($("count"), at === line.moves.length && line.count && countTable(line.count));
  fill($("comment"), line.comments[at]);
  fill($("notes"), line.notes.length > 0 && `About the file: ${line.notes.join("; ")}.`);
}

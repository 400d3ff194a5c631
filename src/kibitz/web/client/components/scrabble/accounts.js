// The deal's protocol knows no game, so a record can verify and still hold moves that the players never saw.
// A host could give a friend free exchanges in that way. Here the record is held against the game on show.

/** @import { Picture, Row } from "./types.js" */
/** @typedef {{ number: number, seat: string, play: string[], exchange: number }} Spending */
/** @typedef {{ header: { seats: { name: string }[] }, steps: { receipt: Spending, links: unknown }[] }} DealRecord */

/** A tile on the board, as the bag knew it. @param {string} tile @param {Picture["points"]} points */
export const asDealt = (tile, points) => (tile in points ? tile : "?");

/**
 * The first step that the board and the score sheet do not account for, if there is one.
 * @param {DealRecord} record One that has verified.
 * @param {Pick<Picture, "board" | "points">} position
 * @param {Pick<Row, "kind" | "seat" | "move">[]} rows
 */
export function unaccounted({ header, steps }, { board, points }, rows) {
  const laid = board.flat().flatMap((tile) => (tile ? asDealt(tile, points) : []));
  const exchanges = rows.filter(({ kind }) => kind === "exchange");
  for (const { receipt } of steps.filter(({ links }) => links)) {
    const step = receipt.number;
    for (const tile of receipt.play) {
      if (!laid.includes(tile)) return { step, error: `${receipt.seat} spent ${tile}, which is not on the board` };
      laid.splice(laid.indexOf(tile), 1);
    }
    if (!receipt.exchange) continue;
    const row = exchanges.shift();
    const count = Number(row?.move?.slice(1)) || receipt.exchange; // a player's own row names the tiles
    if (!row || header.seats[row.seat].name !== receipt.seat || count !== receipt.exchange)
      return { step, error: `${receipt.seat} made an exchange that is not on the score sheet` };
  }
  return null;
}

// The tiles that are being laid, and the cursor. Whether they make a move is for the server to say.

/** @import { Laid, Square } from "/static/board/board.js" */

/** The tile on a rack that a laid one came from. @param {string} tile */
export const rackTile = (tile) => (tile === tile.toUpperCase() ? tile : "?");

export class Laying {
  /** @type {Laid[]} In the order in which they were laid. */
  tiles = [];
  /** @type {Square | null} */
  cursor = null;
  across = true;
  /** @type {string[][]} */
  board = [];

  /** @param {Square} square */
  has = ([row, column]) => this.board[row]?.[column] !== undefined;

  /** @param {Square} square */
  laidOn = ([row, column]) => this.tiles.find((laid) => laid[0] === row && laid[1] === column);

  /** @param {Square} square */
  isFree = (square) => this.board[square[0]]?.[square[1]] === "" && !this.laidOn(square);

  /** A second time on one square turns the cursor. @param {Square} square */
  point(square) {
    if (String(square) === String(this.cursor)) this.across = !this.across;
    if (this.has(square)) this.cursor = square;
  }

  /**
   * On the first free square from this one on. The cursor goes to the next.
   * @param {string} tile
   * @param {Square} from
   */
  put(tile, from) {
    const square = this.#nextFree(from);
    if (!square) return;
    this.tiles.push([...square, tile]);
    this.cursor = this.#nextFree(square) ?? square;
  }

  /** By default, the last that was laid. */
  takeBack(laid = this.tiles.at(-1)) {
    if (!laid) return;
    this.tiles = this.tiles.filter((each) => each !== laid);
    this.cursor = [laid[0], laid[1]];
  }

  /** The tiles of a rack that are not laid. @param {string[]} rack */
  leftOf(rack) {
    const left = [...rack];
    for (const [, , tile] of this.tiles) {
      if (left.includes(rackTile(tile))) left.splice(left.indexOf(rackTile(tile)), 1);
    }
    return left;
  }

  /**
   * What a key lays: its letter, or a blank for it if that is asked for or is all that the rack has.
   * @param {string} letter
   * @param {boolean} asBlank
   * @param {string[]} rack
   * @param {boolean} isStrict Whether only the rack's tiles may be laid.
   */
  tileFor(letter, asBlank, rack, isStrict) {
    const left = this.leftOf(rack);
    if (left.includes("?") && (asBlank || !left.includes(letter))) return letter.toLowerCase();
    if (left.includes(letter)) return asBlank && !isStrict ? letter.toLowerCase() : letter;
    if (isStrict) return null;
    return asBlank ? letter.toLowerCase() : letter;
  }

  /** @param {Square} from @returns {Square | null} */
  #nextFree([row, column]) {
    while (this.has([row, column]) && !this.isFree([row, column])) {
      [row, column] = this.across ? [row, column + 1] : [row + 1, column];
    }
    return this.has([row, column]) ? [row, column] : null;
  }
}

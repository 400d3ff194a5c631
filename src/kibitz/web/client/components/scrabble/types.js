// What the server says about Scrabble. api/scrabble/pictures.py makes these.

/** @import { Laid, Square } from "/static/board/board.js" */

/**
 * A position, from the mover's side.
 * @typedef {object} Picture
 * @property {string} cgp
 * @property {string} exact The same for a search, with the tiles that the last move laid.
 * @property {string[]} layout
 * @property {string[][]} board
 * @property {Square} start
 * @property {Record<string, number>} points Of each tile in the set. "?" is the blank.
 * @property {string[]} vowels
 * @property {string} rack As it is typed.
 * @property {string[]} tiles The rack's.
 * @property {[number, number]} scores
 * @property {number} bag
 * @property {[tile: string, count: number][]} pool The unseen tiles.
 */

/** @typedef {{ move: string, name: string, score: number, laid: Laid[] }} Drawn A move. */

/** @typedef {string | Laid[]} Attempt A move as it was typed, or as it was laid. */

/** @typedef {(Drawn & { fault: null, words: string[], used: string[], invalid?: string[] }) | { fault: string, laid: Laid[] }} Trial */

/**
 * A line of a score sheet. In a game with variations, it has an id and a place in the tree.
 * @typedef {object} Row
 * @property {string} kind
 * @property {number} seat
 * @property {string} name
 * @property {string} [move]
 * @property {string} [rack]
 * @property {number | null} [turn]
 * @property {number} [score]
 * @property {number | null} [computed] What the rules give, where they say.
 * @property {number} [total]
 * @property {string[]} [notes]
 * @property {string[]} [faults]
 * @property {{ kind: string, text: string }} [finding] A review's.
 * @property {number} [id]
 * @property {number} [parent] The id of the row before it, or 0.
 * @property {number} [depth] How many variations it is within.
 * @property {boolean} [begins] Whether it is the first of one.
 */

export {};

// What the server says about a review. api/scrabble/coach/views.py makes these.

/** @import { Laid } from "/static/board/board.js" */
/** @import { Drawn, Picture } from "../../components/scrabble/types.js" */
/** @import { Cells } from "../../components/table.js" */

/** @typedef {Drawn & { leave: string, win: number }} Option */
/**
 * @typedef {object} Findings
 * @property {number} turn The choice to let a phony stand has the number of that phony's turn.
 * @property {number} seat
 * @property {string} rack
 * @property {boolean} rack_deduced
 * @property {boolean} withdrawn
 * @property {[number, number]} scores Before it, by seat.
 * @property {Picture} position
 * @property {Laid[]} last
 * @property {Option[]} best
 * @property {"best" | "good" | "mistake" | "unsure" | null} verdict
 * @property {string} label
 * @property {string | null} cost
 * @property {number} win_cost
 * @property {string[]} reasons
 * @property {string} drawn
 * @property {string} luck_text
 * @property {string[]} notes
 * @property {boolean} can_explain
 * @property {boolean} can_retry
 */
/** @typedef {Option & Findings} Turn */
/** @typedef {{ turn: number, seat: number, kind: "draw" | "move", text: string }} Moment */
/**
 * @typedef {object} Game
 * @property {string} file
 * @property {string} title
 * @property {string} lexicon
 * @property {boolean} is_kept Whether that word list still is.
 * @property {{ name: string, score: number }[]} sides
 * @property {Turn[]} turns
 * @property {{ start: number }} split
 * @property {{ sentence: string, moments: Moment[] }} story
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {string} gcg
 */
/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string[]} also Names that have been merged with it.
 * @property {string[]} others Those that could be.
 * @property {number} games
 * @property {number[]} accuracies
 * @property {{ change: number, low: number, high: number } | null} trend
 * @property {string} mistakes
 * @property {Cells | null} costliest
 * @property {[game: number, turn: number, seat: number][]} places Of those.
 * @property {string} words
 * @property {Cells | null} luck
 * @property {string[]} fortune
 */
/**
 * @typedef {object} Season
 * @property {{ file: string, title: string, mistakes: (number | null)[] }[]} games
 * @property {string[]} notes
 * @property {string[]} faults The first of those notes, which are about files that were not reviewed in full.
 * @property {Cells} table
 * @property {Player[]} players
 */

export {};

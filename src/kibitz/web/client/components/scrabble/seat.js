// The player's side of a verifiable deal. Its secret and receipts stay in this browser.

import { Chain, checkBrowser, checkHidden, checkSlip, hash, hex, same, verify } from "/protocol.js";
import { asDealt, unaccounted } from "./accounts.js";

/** @import { Header, Hidden, Receipt, Slip } from "/protocol.js" */
/** @import { Laid } from "/static/board/board.js" */
/** @import { DealRecord } from "./accounts.js" */
/** @import { Picture, Row } from "./types.js" */
/** @typedef {{ receipt: Receipt, hidden: Hidden | null }} Offer */
/** @typedef {{ id: string, header: Header, slips: Slip[], next: string }} Deal */
/** @typedef {{ secret: string, header: Header, moves: (Offer & { slip: Slip | null })[], asked: string[][][] }} Kept */

const FULL_RACK = 7; // the seat does not take the host's word for how many tiles are due
const LINKS = 1000;

/** @param {unknown} condition @param {string} fault @returns {asserts condition} */
function demand(condition, fault) {
  if (!condition) throw new Error(`the host broke the deal's protocol: ${fault}`);
}

/** @param {string[]} hand @param {string[]} items */
function without(hand, items, fault = "you do not hold") {
  const left = [...hand];
  for (const item of items) {
    demand(left.includes(item), `${fault} ${item}`);
    left.splice(left.indexOf(item), 1);
  }
  return left;
}

export class Seat {
  /** @type {string[]} The first is the commitment, and the last is the secret. */
  links = [];
  key = "";

  /** @param {string} secret */
  static async from(secret) {
    await checkBrowser();
    const links = [secret];
    while (links.length <= LINKS) links.push(await hash("link", links.at(-1)));
    return Object.assign(new Seat(), { links: links.reverse() });
  }

  static fresh() {
    return Seat.from(hex(crypto.getRandomValues(new Uint8Array(32))));
  }

  /** Null if the game was begun in another browser. @param {Deal} game @returns {Promise<Seat | null>} */
  static async of(game) {
    const kept = JSON.parse(localStorage[`seat ${game.id}`] ?? "null");
    return kept && Object.assign(await Seat.from(kept.secret), { key: `seat ${game.id}` });
  }

  /** Read afresh each time, as another tab may have added to it. @returns {Kept} */
  get #kept() {
    return JSON.parse(localStorage[this.key]);
  }

  get #name() {
    return this.#kept.header.seats.find((seat) => seat.commitment === this.links[0])?.name;
  }

  /** @param {Partial<Kept>} changes */
  #keep(changes) {
    localStorage[this.key] = JSON.stringify({ ...this.#kept, ...changes });
  }

  /** @param {Deal} game */
  async join(game) {
    const { header } = await Chain.from(game.header);
    demand(
      header.seats.some((seat) => seat.commitment === this.links[0]),
      "the header does not seat you",
    );
    this.key = `seat ${game.id}`;
    localStorage[this.key] ??= JSON.stringify({ version: 1, secret: this.links.at(-1), header, moves: [], asked: [] });
  }

  /**
   * What the next move will spend. Two tabs may each ask, and the server takes one.
   * @param {string[]} play
   * @param {string[]} exchange
   */
  ask(play, exchange) {
    this.#keep({ asked: [...this.#kept.asked.slice(-9), [play.toSorted(), exchange.toSorted()]] });
  }

  /** Check a receipt and keep it; only then does its link leave the browser. @param {Offer} offer */
  release({ receipt, hidden }) {
    return navigator.locks.request(this.key, async () => {
      const { header, moves, asked } = this.#kept;
      if (same(moves[receipt.number - 1]?.receipt, receipt)) return this.links[receipt.number];
      const chain = await Chain.from(header);
      for (const move of moves) await chain.add(move.receipt);
      const inBag = chain.left;
      await chain.add(receipt);
      const held = moves.reduce(
        (sum, { receipt: x }) => sum + (x.seat === receipt.seat ? x.draw - x.play.length : 0),
        0,
      );
      demand(
        receipt.draw === Math.min(inBag, FULL_RACK - held + receipt.play.length) && !receipt.discard,
        "a rack is not filled to seven",
      );
      /** @type {Partial<Kept>} */
      const changes = { moves: [...moves, { receipt, hidden, slip: null }] };
      if (receipt.seat === this.#name) {
        await checkHidden(receipt, hidden);
        const spent = [receipt.play.toSorted(), hidden?.exchange.toSorted() ?? []];
        demand(
          !spent.flat().length || asked.some((move) => same(move, spent)),
          "that is not the move that you asked for",
        );
        changes.asked = [];
      }
      this.#keep(changes);
      return this.links[receipt.number];
    });
  }

  /** Keep the slips, and see that the rack on show was dealt by them. @param {Deal} game @param {string[]} rack */
  take(game, rack) {
    return navigator.locks.request(this.key, async () => {
      const { header, moves } = this.#kept;
      for (const slip of game.slips) {
        const move = moves[slip.number - 1];
        demand(move && (!move.slip || same(move.slip, slip)), `there are two draws for move ${slip.number}`);
        if (!move.slip) await checkSlip(slip, move.receipt, header.host_key);
        move.slip = slip;
      }
      this.#keep({ moves });
      const mine = moves.slice(0, game.slips.at(-1)?.number ?? 0);
      /** @type {string[]} */
      let hand = [];
      for (const { receipt, hidden, slip } of mine) {
        if (slip) hand = without(hand, [...receipt.play, ...(hidden?.exchange ?? [])]).concat(slip.items);
      }
      if (game.next !== "link") without(hand, rack);
    });
  }

  /**
   * See that the tiles on show are those of the deal, and that the board holds only what receipts have spent.
   * @param {Picture} position
   * @param {Laid[]} open A play that may have no receipt yet, as it can still be challenged.
   */
  checkTiles({ board, points, tiles, pool }, open) {
    const { header, moves } = this.#kept;
    const laid = board.flat().flatMap((tile) => (tile ? asDealt(tile, points) : []));
    const shown = [...laid, ...tiles, ...pool.flatMap(([tile, count]) => Array(count).fill(tile))];
    demand(same(shown.sort(), header.items.toSorted()), "the bag was not filled with this game's tiles");
    const spent = [...moves.flatMap(({ receipt }) => receipt.play), ...open.map(([, , tile]) => asDealt(tile, points))];
    without(spent, laid, "no receipt accounts for the board's");
  }

  get receipts() {
    const { header, moves } = this.#kept;
    return { format: "kibitz-receipts", version: 1, seat: this.#name, header, moves };
  }
}

/** The receipts of every game in which this browser has been dealt tiles. */
export const allReceipts = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith("seat "))
    .flatMap((key) => {
      /** @type {Kept} */
      const { header, moves } = JSON.parse(localStorage[key]);
      const seat = moves.find((move) => move.slip)?.receipt.seat;
      return seat ? [{ format: "kibitz-receipts", version: 1, seat, header, moves }] : [];
    });

/** @param {{ record?: object, position?: Picture, rows: Row[] }} game One that is over. @param {Seat | null} seat */
export async function verdictOn({ record, position, rows }, seat) {
  const result = await verify(record, seat ? [seat.receipts] : []);
  if (result.verdict !== "pass") return result;
  const fault = unaccounted(/** @type {DealRecord} */ (record), position ?? { board: [], points: {} }, rows);
  return fault ? { ...result, verdict: "fail", ...fault } : result;
}

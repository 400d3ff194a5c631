// What this browser keeps of each game: the key that holds its seat, and the secret of its hash chain.

import { hex } from "/protocol.js";
import { Seat } from "../../components/scrabble/seat.js";
import { isRefusal, request, UNKNOWN } from "../../lib/api.js";

/**
 * @typedef {object} Keys
 * @property {string} key Shown to the server.
 * @property {string} secret Never shown.
 * @property {string} [title]
 * @property {number} [at] When the game was last open.
 * @property {string} [handover] The secret of a link that moves the seat. While it stands, no link of the chain is released.
 * @property {Keys} [next] For the rematch.
 */

export const newSecret = () => hex(crypto.getRandomValues(new Uint8Array(32)));

/** @returns {Keys} */
export const newKeys = () => ({ key: newSecret(), secret: newSecret() });

/** The fields of a request that takes a seat. @param {Keys} keys */
export const sitting = async ({ key, secret }) => ({ key, commitment: (await Seat.from(secret)).links[0] });

/** @param {string} id @returns {Keys | null} */
export const keysOf = (id) => JSON.parse(localStorage[`club ${id}`] ?? "null");

/** @param {string} id @param {Partial<Keys>} changes */
export function keep(id, changes) {
  localStorage[`club ${id}`] = JSON.stringify({ ...keysOf(id), ...changes, version: 1 });
}

/** The ids of the games that this browser has sat at, the latest first. */
export const keptGames = () =>
  Object.keys(localStorage)
    .flatMap((name) => /^club ([0-9a-f]{16})$/.exec(name)?.[1] ?? [])
    .filter((id) => keysOf(id)?.title)
    .sort((a, b) => (keysOf(b)?.at ?? 0) - (keysOf(a)?.at ?? 0));

/**
 * A request about a game. Without a secret, it is the host's.
 * @param {string} id
 * @param {string | undefined} secret
 * @param {string} [path]
 * @param {object} [body]
 * @param {string} [method]
 */
export async function call(id, secret, path = "", body = undefined, method = undefined) {
  const response = await request(`/club/games/${id}${path}`, body, { secret, method });
  return response.status === 204 ? null : response.json();
}

/** Whether the server knows this browser's key. @param {string} id */
export async function holdsSeat(id) {
  const key = keysOf(id)?.key;
  return Boolean(
    key && (await call(id, key).catch((error) => (isRefusal(error, UNKNOWN) ? null : Promise.reject(error)))),
  );
}

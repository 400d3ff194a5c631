// What this browser keeps of each game: the key that holds its seat, and the secret of its hash chain.

import { hex } from "/protocol.js";
import { Seat } from "../../components/scrabble/seat.js";
import { isRefusal, Refusal, request, UNKNOWN } from "../../lib/api.js";

/**
 * @typedef {object} Keys
 * @property {string} key Shown to the server.
 * @property {string} secret Never shown. It is empty once the receipts have made room for those of later games.
 * @property {boolean} [isVerified]
 * @property {string} [title]
 * @property {number} [at] When the game was last open.
 * @property {string} [handover] The secret of a link that moves the seat. While it stands, no link of the chain is released.
 * @property {Keys} [next] For the rematch.
 */

const PATIENCE = 20000; // milliseconds for an answer, as a dead connection may give none for minutes
const MOST_VERIFIED = 100; // whose receipts are kept; a browser gives a site room for about three times as many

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

/** The receipts of a deal that is unfinished, or that failed, are never dropped. */
export function makeRoom() {
  const verified = keptGames().filter((id) => keysOf(id)?.isVerified && keysOf(id)?.secret);
  for (const id of verified.slice(MOST_VERIFIED)) {
    keep(id, { secret: "", next: undefined });
    localStorage.removeItem(`seat ${id}`);
  }
}

/** Whether Kibitz itself refused, and not a proxy that cannot reach it. @param {unknown} error @returns {error is Refusal} */
export const isAnswer = (error) => error instanceof Refusal && ![502, 503, 504].includes(error.status);

/**
 * A request, and the JSON of its answer.
 * @param {string} path Under /api/club.
 * @param {string | undefined} secret
 * @param {object} [body]
 * @param {string} [method]
 */
export async function callClub(path, secret, body = undefined, method = undefined) {
  try {
    const response = await request(`/club${path}`, body, { secret, method, signal: AbortSignal.timeout(PATIENCE) });
    return response.status === 204 ? null : await response.json();
  } catch (error) {
    throw isAnswer(error) ? error : new Error("the club does not answer; check your connection, and try again");
  }
}

/**
 * A request about a game. Without a secret, it is the host's.
 * @param {string} id
 * @param {string | undefined} secret
 * @param {string} [path]
 * @param {object} [body]
 * @param {string} [method]
 */
export const call = (id, secret, path = "", body = undefined, method = undefined) =>
  callClub(`/games/${id}${path}`, secret, body, method);

/** Whether the server knows this browser's key. @param {string} id */
export async function holdsSeat(id) {
  const key = keysOf(id)?.key;
  return Boolean(
    key && (await call(id, key).catch((error) => (isRefusal(error, UNKNOWN) ? null : Promise.reject(error)))),
  );
}

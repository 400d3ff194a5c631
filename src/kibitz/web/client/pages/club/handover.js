// Moving a seat to another device. Its secret and receipts travel through the host in a parcel, encrypted
// with a key that comes from the link. The host gets only another hash of that link, as the ticket.

import { hash } from "/protocol.js";
import { call, keep, keysOf, newSecret } from "./keys.js";

const NONCE = 12; // bytes

/** @param {string} secret */
export const ticketOf = (secret) => hash("handover ticket", secret);

/** @param {string} secret */
async function keyOf(secret) {
  const pairs = (await hash("handover key", secret)).match(/../g) ?? [];
  const bytes = Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16));
  return crypto.subtle.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]);
}

/** @param {string} id @param {Uint8Array<ArrayBuffer>} iv */
const method = (id, iv) => ({ name: "AES-GCM", iv, additionalData: new TextEncoder().encode(id) });

/**
 * A link of the chain that left after the parcel was sealed would be one that the other device has no
 * receipt for, and it might release it again for another move. So tabs take turns with this lock.
 * @template T
 * @param {string} id
 * @param {() => Promise<T>} action
 */
export const whileSeated = (id, action) => navigator.locks.request(`club ${id}`, action);

/** @param {string} id */
export const handOver = (id) =>
  whileSeated(id, async () => {
    const [{ key, secret } = { key: "", secret: "" }, handover] = [keysOf(id) ?? undefined, newSecret()];
    const content = JSON.stringify({ version: 1, secret, seat: localStorage[`seat ${id}`] ?? null });
    const iv = crypto.getRandomValues(new Uint8Array(NONCE));
    const sealed = await crypto.subtle.encrypt(
      method(id, iv),
      await keyOf(handover),
      new TextEncoder().encode(content),
    );
    const parcel = btoa(Array.from([...iv, ...new Uint8Array(sealed)], (byte) => String.fromCharCode(byte)).join(""));
    await call(id, key, "/handover", { ticket: await ticketOf(handover), parcel });
    keep(id, { handover });
  });

/** @param {string} id */
export async function stay(id) {
  await call(id, keysOf(id)?.key, "/handover", undefined, "DELETE");
  keep(id, { handover: undefined });
}

/** @param {string} id @param {string} secret @param {string} parcel @returns {Promise<{ secret: string, seat: string | null }>} */
export async function opened(id, secret, parcel) {
  const bytes = Uint8Array.from(atob(parcel), (letter) => letter.charCodeAt(0));
  const content = await crypto.subtle
    .decrypt(method(id, bytes.slice(0, NONCE)), await keyOf(secret), bytes.slice(NONCE))
    .catch(() => Promise.reject(new Error("the host gave back something other than what your other device sent")));
  return JSON.parse(new TextDecoder().decode(content));
}

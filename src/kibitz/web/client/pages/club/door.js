// Taking a seat by a link. Opening the link does not use it up; pressing the button does.

import { checkBrowser } from "/protocol.js";
import { Refusal } from "../../lib/api.js";
import { $ } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { opened, ticketOf, whileSeated } from "./handover.js";
import { call, holdsSeat, keep, newKeys, sitting } from "./keys.js";
import { termsOf } from "./links.js";

/** @import { Outline } from "./links.js" */

/** Resolves once it has been taken. @param {string} id @param {{ kind: string, secret: string }} link @returns {Promise<void>} */
export async function takeSeat(id, link) {
  await checkBrowser();
  const ticket = link.kind === "seat" ? await ticketOf(link.secret) : link.secret;
  /** @type {Outline & { seat: number, parcel: string | null }} */
  const offer = await call(id, ticket || "none", "/seat");
  const parcel = offer.parcel ? await opened(id, link.secret, offer.parcel) : null;
  const [door, name, other] = [$("door", HTMLFormElement), $("guest", HTMLInputElement), offer.names[1 - offer.seat]];
  const keys = { ...newKeys(), ...(parcel && { secret: parcel.secret }), handover: undefined };
  $("welcome").textContent = parcel ? `Go on here as ${offer.names[offer.seat]}` : `${other} invites you to Scrabble`;
  $("offered").textContent = `${termsOf(offer)}${parcel ? "" : `\n${offer.seat ? `${other} starts` : "You start"}.`}`;
  name.value = localStorage.name ?? "";
  $("asking").hidden = name.disabled = Boolean(parcel);
  door.hidden = false;

  async function claim() {
    // They are kept first, so that the seat is not lost if the answer is.
    keep(id, keys);
    if (parcel?.seat) localStorage[`seat ${id}`] = parcel.seat;
    if (!parcel) localStorage.name = name.value;
    try {
      await call(id, ticket, "/seat", parcel ? { key: keys.key } : { ...(await sitting(keys)), name: name.value });
    } catch (error) {
      if (await holdsSeat(id)) return;
      if (error instanceof Refusal) localStorage.removeItem(`club ${id}`);
      throw error;
    }
  }

  return new Promise((resolve) => {
    door.onsubmit = guarded(door, async () => {
      // Another tab, or an earlier press, may have taken it.
      await whileSeated(id, async () => (await holdsSeat(id)) || claim());
      door.hidden = true;
      resolve();
    });
  });
}

// Sitting at a game, or watching one: each state is checked, then drawn, and then answered with a link.

import { confirmed, declared, exchangeOf, laidOrTyped } from "../../components/scrabble/moving.js";
import { Seat } from "../../components/scrabble/seat.js";
import { $ } from "../../lib/dom.js";
import { clearErrors, guarded } from "../../lib/errors.js";
import { listen } from "./connection.js";
import { draw, drawCutOff, entry } from "./drawing.js";
import { showEnding, showFault } from "./ending.js";
import { handOver, stay, whileSeated } from "./handover.js";
import { call, keep, keysOf, makeRoom } from "./keys.js";

/** @import { Attempt } from "../../components/scrabble/types.js" */
/** @import { Game } from "./drawing.js" */

/** Ends only with a refusal. @param {string} id @param {string | undefined} secret @param {boolean} isSeated */
export async function follow(id, secret, isSeated) {
  const seat = isSeated ? await Seat.from(keysOf(id)?.secret ?? "") : null;
  /** @type {Game | null} */
  let game = null;
  let [isBusy, hasFault, isCutOff] = [false, false, false];

  /** The link that is due, if all is well. @param {Seat} seat @param {Game} now */
  async function checked(seat, now) {
    if (hasFault || !now.header || keysOf(id)?.handover) return null;
    try {
      if (!seat.key) await seat.join(now);
      await seat.take(now, now.position?.tiles ?? []);
      if (now.position) seat.checkTiles(now.position, now.regulations.challenge === "void" ? [] : now.last);
      return now.offer ? { number: now.offer.receipt.number, link: await seat.release(now.offer) } : null;
    } catch (error) {
      hasFault = true;
      showFault(/** @type {Error} */ (error).message, seat.key ? seat : null);
      return null;
    }
  }

  /** @param {Game} now */
  async function take(now) {
    const title = now.names.map((name) => name || "?").join(" vs ");
    if (seat && (!game || title !== keysOf(id)?.title)) keep(id, { title, at: Date.now() });
    if (seat && !game) makeRoom();
    if (isCutOff) clearErrors();
    [game, isCutOff] = [now, false];
    draw(now);
    const link = seat && (await whileSeated(id, () => checked(seat, now)));
    if (link) await call(id, secret, "/links", link);
    if (now.next === "over" && (seat ? seat.key : now.record)) await showEnding(now, seat, secret);
  }

  /** @param {unknown} error */
  function onCutOff(error) {
    isCutOff = true;
    drawCutOff(error);
  }

  /** @param {Attempt} move */
  const judge = (move) => call(id, secret, "/trial", { move });

  /** A handler that makes the move that `choose` gives, if it gives one. @param {string} choice @param {() => Attempt | Promise<Attempt | null>} choose */
  const moving = (choice, choose) =>
    guarded($("centre"), async () => {
      const from = game;
      const mayMove = from?.choices?.includes(choice) && !keysOf(id)?.handover;
      if (isBusy || !from || !(mayMove || choice === "resign")) return;
      isBusy = true;
      try {
        const attempt = await choose();
        if (!attempt) return;
        await call(id, secret, "/moves", { revision: from.revision, move: await declared(attempt, judge, seat) });
        entry.clear();
      } finally {
        isBusy = false;
      }
    });

  if (seat) entry.connect({ field: $("move", HTMLInputElement), status: $("trial"), judge, isStrict: true });
  $("turn").onsubmit = moving("play", () => laidOrTyped(entry));
  $("exchange").onclick = moving("exchange", () => exchangeOf(entry.rack.tiles));
  for (const word of ["challenge", "accept"]) $(word).onclick = moving(word, () => word);
  $("pass").onclick = moving("pass", confirmed("Pass your turn?", "Pass", "-"));
  $("resign").onclick = moving("resign", confirmed("Resign the game?", "Resign", "resign"));
  $("hand").onclick = guarded($("about"), async () => {
    await handOver(id);
    if (game) draw(game);
    $("handover").querySelector("input")?.focus();
  });
  $("stay").onclick = guarded($("state"), async () => {
    await stay(id);
    location.reload();
  });
  return listen(id, secret, { take, onCutOff, mayRest: () => !seat || game?.next === "over" });
}

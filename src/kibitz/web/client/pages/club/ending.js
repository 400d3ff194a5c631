// After a game: the verdict on its deal, its files, the review and the rematch.

import { verdictOn } from "../../components/scrabble/seat.js";
import { $, el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { download } from "../../lib/files.js";
import { counted, sentence } from "../../lib/text.js";
import { call, keep, keysOf, newKeys, sitting } from "./keys.js";

/** @import { Seat } from "../../components/scrabble/seat.js" */
/** @import { Game } from "./drawing.js" */

const ASK_EVERY = 2000; // milliseconds, for a review
const LIMITS = `It does not prove that nobody looked: the host sees both racks, and could tell a player.
  The host also supplied this page. To check without it, give the record and your receipts to a copy of the
  verifier that you trust.`;
const EVIDENCE = "Save the receipts: the host signed them, so they are evidence.";

/** @param {string[]} verdict A headline, and perhaps its grounds. @param {string} limits @param {boolean} hasFailed @param {Seat | null} seat */
function tell([headline, grounds = ""], limits, hasFailed, seat) {
  fill($("verdict"), el("strong", {}, headline), ` ${grounds}`);
  $("limits").textContent = limits;
  $("verdict").classList.toggle("failed", hasFailed);
  [$("ending").hidden, $("receipts").hidden] = [false, !seat];
  $("receipts").onclick = () => download("receipts.json", JSON.stringify(seat?.receipts));
}

/** For a host that is caught before the end. @param {string} fault @param {Seat | null} seat */
export function showFault(fault, seat) {
  tell([`✗ ${sentence(fault)}`], `This browser will take no part in more draws. ${EVIDENCE}`, true, seat);
  for (const id of ["after", "gcg", "record"]) $(id).hidden = true;
}

/** @param {Game} game @param {Seat | null} seat */
async function judge(game, seat) {
  const { verdict, steps, step, error } = await verdictOn(game, seat).catch((error) => ({
    verdict: "fail",
    steps: 0,
    step: 0,
    error: error.message,
  }));
  if (verdict !== "pass")
    return tell(["✗ The deal does NOT verify.", `At step ${step}, ${error}.`], EVIDENCE, true, seat);
  if (!seat)
    return tell(["The record agrees with itself."], "Only a player’s receipts can show more than that.", false, seat);
  keep(game.id, { isVerified: true });
  const stalled = seat.receipts.moves.length > steps ? "The last move was never drawn for. " : "";
  const proof = `Your browser replayed all ${steps} draws against its own receipts, so nobody, not even the host, chose anyone’s tiles.`;
  tell(["✓ The deal verifies.", proof], stalled + LIMITS, false, seat);
}

/** @param {Game} game @param {Seat | null} seat @param {string | undefined} secret */
export async function showEnding(game, seat, secret) {
  const { id, names, rematch } = game;
  if ($("ending").hidden) await judge(game, seat);
  for (const id of ["after", "gcg", "record"]) $(id).hidden = false;
  $("gcg").onclick = () => download(`${names.join(" vs ")}.gcg`, game.gcg ?? "");
  $("record").onclick = () => download("record.json", JSON.stringify(game.record));
  $("review").onclick = guarded($("ending"), () => review(id, secret));
  const isSeated = Boolean(rematch && keysOf(rematch.id));
  const isOffered = rematch && !isSeated && rematch.asker !== game.seat;
  $("rematch").hidden = !seat;
  $("rematch").textContent = isSeated ? "Go to the rematch" : isOffered ? "Accept the rematch" : "Rematch";
  $("rematch").classList.toggle("primary", Boolean(isOffered));
  $("rematch").onclick = guarded($("ending"), async () => {
    location.assign(`/club/${isSeated ? rematch?.id : await sitAgain(id, secret)}`);
  });
}

/** @param {string} id @param {string | undefined} secret @returns {Promise<string>} */
async function sitAgain(id, secret) {
  const next = keysOf(id)?.next ?? newKeys();
  keep(id, { next });
  const rematch = await call(id, secret, "/rematch", await sitting(next));
  keep(rematch.id, next);
  return rematch.id;
}

/** @param {string} id @param {string | undefined} secret */
async function review(id, secret) {
  $("review").hidden = true;
  try {
    for (;;) {
      /** @type {{ ahead: number } | { sentence: string, address: string }} */
      const answer = await call(id, secret, "/review", {});
      if ("address" in answer) {
        const link = el("a", { class: "button primary", href: answer.address, target: "_blank" }, "Open the review");
        fill($("reviewed"), el("p", {}, answer.sentence), el("div", { class: "row" }, link));
        return;
      }
      fill($("reviewed"), note(answer.ahead ? `Waiting behind ${counted(answer.ahead, "game")}…` : "Reviewing…"));
      await new Promise((resolve) => setTimeout(resolve, ASK_EVERY));
    }
  } catch (error) {
    fill($("reviewed"));
    $("review").hidden = false;
    throw error;
  }
}

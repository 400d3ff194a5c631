import { toast } from "../../components/toast.js";
import { idInAddress } from "../../lib/address.js";
import { Refusal } from "../../lib/api.js";
import { $, el, fill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { sentence } from "../../lib/text.js";
import { takeSeat } from "./door.js";
import { holdsSeat, keysOf } from "./keys.js";
import { forgetLink, linkInAddress } from "./links.js";
import { showLobby } from "./lobby.js";
import { follow } from "./table.js";

/** A link never takes the place of a seat that this browser holds. @param {string} id */
async function open(id) {
  const link = linkInAddress();
  if (link.kind === "watch") return follow(id, link.secret || "none", false);
  if (link.kind && (await holdsSeat(id))) toast("This browser already has a seat in this game.");
  else if (link.kind) await takeSeat(id, link);
  forgetLink();
  const keys = keysOf(id);
  return follow(id, keys?.key, Boolean(keys?.secret));
}

/** @param {unknown} error */
function showRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  const [cause, advice] = error.message.split(/; (.*)/);
  const way = el("a", { class: "button", href: "/club" }, "Go to the club");
  fill($("missing"), el("h2", {}, sentence(cause)), advice && el("p", {}, sentence(advice)), way);
  [$("missing").hidden, $("table").hidden] = [false, true];
}

const id = idInAddress();
addEventListener("hashchange", () => location.reload());
guarded($("main"), () => (id ? open(id).catch(showRefusal) : showLobby()))();

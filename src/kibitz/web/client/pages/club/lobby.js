// Beginning a game; and for the host, the club's link.

import { ask, confirmation } from "../../components/dialog.js";
import { GameList } from "../../components/game-list.js";
import { isRefusal, remove, UNKNOWN } from "../../lib/api.js";
import { $, el, fill, note, options, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { sentence, when } from "../../lib/text.js";
import { callClub, keep, keptGames, keysOf, newKeys, sitting } from "./keys.js";
import { forgetLink, linkInAddress, showLink } from "./links.js";

/** @typedef {{ lists: string[], default: string, regulations: Record<string, string>, host_key: string, members: string | null }} Club */

/** @param {string | undefined} secret @returns {Promise<Club>} */
const described = (secret) => callClub("", secret);

export async function showLobby() {
  const link = linkInAddress();
  const isHost = Boolean(document.querySelector("header nav a[href='/library']"));
  /** @type {string | undefined} */
  const secret = isHost ? undefined : link.kind === "member" ? link.secret : localStorage["club member"];
  listMine();
  $("lobby").hidden = false;
  try {
    const club = await described(secret);
    if (secret) localStorage["club member"] = secret;
    forgetLink();
    setUpForm(club, secret);
    if (club.members) await showHosting(club);
  } catch (error) {
    if (!isRefusal(error, UNKNOWN)) throw error;
    if (secret) $("why").textContent = `${sentence(/** @type {Error} */ (error).message)} Ask the host for it.`;
    $("outside").hidden = false;
  }
}

function listMine() {
  const rows = keptGames().map((id) => {
    const { title, at = 0 } = keysOf(id) ?? {};
    return el("li", {}, el("a", { href: `/club/${id}` }, title), el("time", { class: "note" }, when(new Date(at))));
  });
  fill($("mine"), rows);
  $("none").hidden = rows.length > 0;
}

/** @param {Club} club @param {string | undefined} secret */
function setUpForm(club, secret) {
  const [form, name] = [$("new", HTMLFormElement), $("name", HTMLInputElement)];
  const [lexicon, regulations] = [$("lexicon", HTMLSelectElement), $("regulations", HTMLSelectElement)];
  fill(lexicon, options(club.lists));
  fill(regulations, options(Object.keys(club.regulations)));
  [lexicon.value, name.value, form.hidden] = [club.default, localStorage.name ?? "", false];
  regulations.onchange = () => {
    $("challenges", HTMLSelectElement).value = club.regulations[regulations.value];
  };
  let keys = newKeys(); // a form that is sent twice makes one game
  form.oninput = window.onpageshow = () => {
    keys = newKeys();
  };
  form.onsubmit = guarded(form, async () => {
    const used = keys;
    const { id } = await callClub("/games", secret, { ...valuesOf(form), ...(await sitting(used)) });
    keep(id, used);
    localStorage.name = name.value;
    location.assign(`/club/${id}`);
  });
}

/** @param {Club} club */
async function showHosting(club) {
  const show = (/** @type {Club} */ { members }) => showLink($("members"), "For members", "member", members ?? "");
  show(club);
  $("host-key").textContent = `Deals here are signed with this key, which you can publish: ${club.host_key}`;
  $("replace").onclick = guarded($("hosting"), async () => {
    const effect = note("The old link will begin no more games. Games that have begun go on.");
    if (!(await ask("Replace the club’s link?", effect, confirmation("Replace")))) return;
    await remove("/club/members");
    show(await described(undefined));
  });
  $("hosting").hidden = $("all").hidden = false;
  await $("games", GameList).show({ kind: "club", count: 8 });
}

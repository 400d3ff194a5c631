// Beginning a review. It is a job that goes on when the page is left.

import { GameList } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { toast } from "../../components/toast.js";
import { navigate } from "../../lib/address.js";
import { api } from "../../lib/api.js";
import { $, options } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { upload, whenChosen, whenOpened } from "../../lib/files.js";

/** @typedef {{ id: string }} Made */

const MOST_FILES = 1000;
const [job, list] = [$("job", Job), $("reviews", GameList)];
const [time, lexicon] = [$("time", HTMLSelectElement), $("lexicon", HTMLSelectElement)];
const refresh = () => list.show({ kind: "review", count: 10 });
const update = () => refresh().catch(() => {}); // if the server has gone, the job says so
const joining = () => new URLSearchParams(location.search).get("after");

/** The choices last for as long as the tab does. */
const loaded = api("/lexicons").then(({ lists }) => {
  lexicon.append(...options(lists));
  for (const menu of [time, lexicon]) {
    const key = `review ${menu.id}`;
    menu.value = sessionStorage.getItem(key) ?? "";
    menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    menu.onchange = () => sessionStorage.setItem(key, menu.value);
  }
});

/** Follows the reviews that were left running, one after another. */
const resume = guarded($("new"), async () => {
  for (;;) {
    /** @type {Made | undefined} */
    const made = await job.resume("Reviewing", update);
    if (!made) return;
    toast("A review is ready.", { label: "Open it", run: () => navigate(`/review/${made.id}`) });
  }
});

export async function showLobby() {
  const after = joining();
  const title = after && (await api(`/library/${encodeURIComponent(after)}`)).title;
  $("purpose").textContent = title ? `Add games to ${title}` : "Review a game, or a season";
  if (job.hidden) resume();
  await Promise.all([refresh(), loaded]);
}

const begin = guarded($("new"), async (/** @type {File[]} */ files) => {
  if ($("lobby").hidden) navigate("/review");
  if (!files.length) throw new Error("the folder has no .gcg file");
  if (files.length > MOST_FILES) throw new Error(`choose up to ${MOST_FILES} games at once, and then add the rest`);
  const after = joining();
  const [sent] = await Promise.all([Promise.all(files.map(upload)), loaded]);
  const form = { files: sent, time: time.value ? Number(time.value) : null, lexicon: lexicon.value || null, after };
  /** @type {Made | undefined} */
  const made = await job.run("/reviews", form, "Reviewing", update);
  if (made && !$("lobby").hidden) navigate(`/review/${made.id}`);
});

list.empty = "Each review is kept here, at an address of its own.";
whenOpened($("open", HTMLInputElement), begin, ".gcg");
whenChosen($("folder", HTMLInputElement), begin, ".gcg");

import { GameList, KINDS } from "../../components/game-list.js";
import { bringOver } from "../../components/scrabble/bring-over.js";
import { api, Refusal } from "../../lib/api.js";
import { $, el, fill, valuesOf } from "../../lib/dom.js";
import { guarded, showError } from "../../lib/errors.js";
import { FileError, upload, whenOpened } from "../../lib/files.js";
import { counted } from "../../lib/text.js";

const SHELVES = { "": "All", ...KINDS, deleted: "Deleted" };
const [form, games] = [$("query", HTMLFormElement), $("games", GameList)];
/** @type {File[]} */
const waiting = [];

// The address holds the search, so Back returns to it.
async function search() {
  const { search, shelf } = /** @type {Record<string, string>} */ (valuesOf(form));
  const fields = new URLSearchParams(Object.entries({ search, shelf }).filter(([, value]) => value));
  history.replaceState(null, "", fields.size ? `?${fields}` : location.pathname);
  const deleted = shelf === "deleted";
  games.empty = "Whatever you enter, open or play is kept here. You can drop GCG files, or a folder, on this page.";
  if (shelf)
    games.empty = deleted ? "A game that you delete waits here, until you restore it or erase it." : "None yet.";
  if (search.trim()) games.empty = "No game has all of those words.";
  await games.show({ search, deleted, kind: deleted ? "" : shelf });
}

/** Files that come while others are being added join the queue. @param {File[]} files */
async function add(files) {
  const isAdding = !$("adding").hidden && !$("stop").hidden;
  waiting.push(...files);
  if (isAdding) return;
  $("adding").hidden = $("stop").hidden = false;
  fill($("refused"));
  const ids = new Set();
  try {
    for (let file = waiting.shift(); file; file = waiting.shift()) {
      $("added").textContent = `Adding ${file.name}; ${waiting.length.toLocaleString("en")} to go.`;
      try {
        ids.add((await api("/scrabble/analyses", { file: await upload(file), brief: true })).id);
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof FileError)) throw error;
        const cause = error.message.startsWith(file.name) ? error.message : `${file.name}: ${error.message}`;
        $("refused").append(el("li", {}, cause));
      }
    }
  } finally {
    const refused = $("refused").children.length;
    waiting.length = 0;
    $("stop").hidden = true;
    $("added").textContent =
      `Added ${counted(ids.size, "game")}.${refused ? ` ${counted(refused, "file")} could not be read:` : ""}`;
  }
  await search();
}

const given = new URLSearchParams(location.search);
const shelf = Object.keys(SHELVES).find((name) => name === given.get("shelf")) ?? "";
for (const [value, label] of Object.entries(SHELVES)) {
  const radio = el("input", { type: "radio", name: "shelf", value, checked: value === shelf ? "" : null });
  $("shelves").append(el("label", {}, radio, label));
}
$("search", HTMLInputElement).value = given.get("search") ?? "";
games.onCount = (total) => {
  $("count").textContent = counted(total, "game");
};
$("stop").onclick = () => waiting.splice(0);
form.onsubmit = $("search").oninput = $("shelves").onchange = guarded($("found"), search);
whenOpened($("open", HTMLInputElement), guarded($("adding"), add), ".gcg");
addEventListener("pageshow", (event) => event.persisted && guarded($("found"), search)());

const { failure } = await bringOver();
await guarded($("found"), search)();
if (failure) showError($("found"), failure);

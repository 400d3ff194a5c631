// A season: its games, its players, and one player's progress.

import { askUntilDone } from "../../components/dialog.js";
import { table, wideTable } from "../../components/table.js";
import { navigate, queryOf } from "../../lib/address.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted, signed } from "../../lib/text.js";
import { accuracyGraph } from "./graphs.js";
import { addToStudy } from "./lessons.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Player, Season } from "./types.js" */

/** @param {Player} player */
function trendOf({ trend }) {
  if (!trend) return "A trend needs more games.";
  const [change, low, high] = [trend.change, trend.low, trend.high].map((share) => `${signed(100 * share)}%`);
  const meaning = trend.low > 0 ? "a real gain" : trend.high < 0 ? "a real fall" : "no more than chance would give";
  return `From the first game to the latest, the line moves by ${change} (${low} to ${high}), which is ${meaning}.`;
}

/** @param {string} id @param {Player} player @param {(season: Season) => unknown} show */
function mergeNames(id, { name, also, others }, show) {
  const beginnings = (/** @type {string} */ text) =>
    text
      .toLowerCase()
      .split(" ")
      .map((word) => word.slice(0, 3));
  const isAlike = (/** @type {string} */ other) => Number(beginnings(other).some((x) => beginnings(name).includes(x)));
  const names = [...also, ...others.toSorted((a, b) => isAlike(b) - isAlike(a) || a.localeCompare(b))];
  const boxes = names.map((other, n) =>
    el(
      "label",
      { class: "check" },
      el("input", { type: "checkbox", name: `n${n}`, checked: n < also.length ? "" : null }),
      other,
    ),
  );
  const fields = [note("Choose the names that are this player’s too."), el("div", { class: "fields merging" }, boxes)];
  return askUntilDone(`Other names of ${name}`, "Merge", fields, async (values) =>
    show(await api(`/reviews/${id}/names`, { name, others: names.filter((_, n) => values[`n${n}`]) })),
  );
}

/** @param {string} id @param {Season} season @param {string | null} name By default, who has the most games. */
export function showSeason(id, season, name) {
  const { games, players } = season;
  const player = players.find((each) => each.name === name) ?? players[0];
  const open = (/** @type {Record<string, number | string>} */ place) => navigate(`/review/${id}${queryOf(place)}`);
  document.title = `${player.name}: ${counted(games.length, "game")} · Kibitz`;
  $("count").textContent = counted(games.length, "game");
  const rows = games.map((x, n) => [n + 1, x.title, x.mistakes.map((count) => count ?? "?").join(" and "), x.file]);
  refill($("list"), table([["", "Result", "Mistakes", "File"], rows], { choose: (n) => open({ game: n + 1 }) }));
  const notes = season.notes.slice(season.faults.length);
  fill($("faults"), season.faults.map(note));
  fill($("notes"), notes.map(note));
  $("noted").hidden = !notes.length;
  $("noted").children[0].textContent = `${counted(notes.length, "note")} on these games`;
  for (const kind of ["html", "csv"]) $(kind, HTMLAnchorElement).href = `/api/reviews/${id}/report.${kind}`;
  $("more").onclick = () => navigate(`/review${queryOf({ after: id })}`);

  /** @param {number} n */
  const choose = (n) => {
    history.replaceState(null, "", queryOf({ player: players[n].name }));
    showSeason(id, season, players[n].name);
  };
  const [headings, cells] = season.table;
  /** @type {<T>(row: T[]) => T[]} The trend is told under its graph. */
  const brief = (row) => row.filter((_, n) => headings[n] !== "Trend");
  refill($("table"), table([brief(headings), cells.map(brief)], { choose }));
  $("table").querySelectorAll("tbody tr")[players.indexOf(player)].ariaCurrent = "true";

  $("name").textContent = player.also.length ? `${player.name} (also ${player.also.join(", ")})` : player.name;
  $("merge").hidden = !player.also.length && !player.others.length;
  $("merge").onclick = () => mergeNames(id, player, (merged) => showSeason(id, merged, player.name));
  $("learnAll").onclick = guarded($("player"), () => addToStudy($("learningAll"), id, { player: player.name }));
  fill($("learningAll"));
  /** @param {number} n */
  const visit = (n) => {
    const [game, turn, seat] = player.places[n];
    open({ game, turn, side: seat + 1 });
  };
  /** @param {string} title @param {...Child} children */
  const part = (title, ...children) => el("div", { class: "stack" }, el("h3", {}, title), ...children);
  const hasGraph = player.accuracies.length > 1;
  const fortune = player.fortune.map((sentence, n) => (n ? note(sentence) : el("p", {}, sentence)));
  fill(
    $("progress"),
    el(
      "div",
      { class: "columns" },
      hasGraph && part("Turns with no mistake", accuracyGraph(player), note(trendOf(player))),
      part("Luck", player.luck && wideTable(player.luck), fortune),
    ),
    part(
      player.costliest ? "Costliest mistakes" : "Mistakes",
      player.costliest && wideTable(player.costliest, { choose: visit }),
      el("p", {}, player.mistakes),
      player.costliest && el("p", {}, player.words),
    ),
  );
}

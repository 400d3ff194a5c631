// "The bag hates me": a player's draws, beside those of honest players.

import { Job } from "../../components/job.js";
import { allReceipts } from "../../components/scrabble/seat.js";
import { wideTable } from "../../components/table.js";
import { api, Latest } from "../../lib/api.js";
import { $, el, fill, note, options } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { download, upload } from "../../lib/files.js";
import { counted } from "../../lib/text.js";

/** @typedef {{ title: string, meaning: string, figures: string, sentence: string, hundred: number[] }} Measure */
/**
 * @typedef {object} Report
 * @property {string} player
 * @property {string} verdict
 * @property {string} headline
 * @property {string[]} summary
 * @property {Measure[]} measures
 * @property {{ file: string, opponent: string, draws: number, status: string, sentence: string }[]} games
 * @property {string[]} deals
 * @property {string[]} notes
 * @property {string[]} players
 * @property {string} html
 */

const KEY = { worse: "fared worse", same: "the same", you: "you", better: "fared better" };
const [player, source, drawing] = [$("player", HTMLInputElement), $("source", HTMLSelectElement), $("drawing", Job)];
const reading = new Latest();
/** @type {File[]} */
let files = [];

/** @param {string} text */
const paragraph = (text) => el("p", {}, text);

/** @param {Measure} measure */
function measured({ title, meaning, figures, sentence, hundred: [worse, same, better] }) {
  /** @param {string} kind @param {number} length */
  const dots = (kind, length) => Array.from({ length }, () => el("i", { class: kind }));
  const crowd = [
    dots("worse", worse),
    dots("same", same >> 1),
    dots("you", 1),
    dots("same", same - (same >> 1)),
    dots("better", better),
  ];
  return el(
    "section",
    {},
    el("h3", {}, title),
    note(meaning),
    paragraph(figures),
    el("p", { class: "hundred", "aria-hidden": true }, crowd),
    paragraph(sentence),
  );
}

/** @param {Report} report */
function reported({ player, verdict, headline, summary, measures, games, deals, notes, html }) {
  const key = Object.entries(KEY).map(([kind, label]) => el("span", {}, el("i", { class: kind }), label));
  const rows = games.map((game) => [game.file, game.opponent, game.draws, game.sentence]);
  const save = el("button", { onclick: () => download(`${player}'s bag.html`, html) }, "Save this page");
  return [
    el(
      "section",
      { class: "card", id: "verdict", tabindex: -1 },
      note(`Was the bag fair to ${player}?`),
      el("h2", { class: `verdict ${verdict}` }, headline),
      summary.map(paragraph),
      el("div", { class: "row" }, save),
    ),
    measures.length > 0 &&
      el(
        "section",
        { class: "card" },
        el("h2", {}, "You, among 100 honest players"),
        el("p", { class: "hundred-key note" }, key),
        el("div", { class: "measures" }, measures.map(measured)),
      ),
    el(
      "section",
      { class: "card", id: "deals" },
      el("h2", {}, "Which deals were verified"),
      deals.map(paragraph),
      el(
        "details",
        { open: verdict === "failed" ? "" : null },
        el("summary", {}, counted(games.length, "game")),
        wideTable([["Game", "Against", "Draws", "The deal"], rows]),
      ),
    ),
    notes.map(note),
  ];
}

function forget() {
  reading.cancel();
  drawing.cancel();
  fill($("bag"));
}

const look = guarded($("complaint"), async () => {
  forget();
  const library = source.value === "library";
  const names = player.value.split(",").map((name) => name.trim());
  const form = {
    player: [...(names.length > 1 ? [player.value] : []), ...names].filter(Boolean), // a name may hold a comma
    library,
    files: library ? [] : await reading.of(Promise.all(files.map(upload))),
    receipts: allReceipts(),
  };
  /** @type {Report | undefined} */
  const report = await drawing.run("/fair/bag", form, "Reading");
  if (!report) return;
  fill($("bag"), ...reported(report));
  if (!library) fill($("players"), options(report.players));
  $("verdict").focus();
});

/** @param {File[]} given A folder may hold other things too. */
export function lookAtFiles(given) {
  const games = given.filter(({ name }) => /\.(gcg|json)$/i.test(name));
  files = games.length ? games : given;
  Object.assign($("dropped"), { hidden: false, textContent: counted(files.length, "file") });
  source.value = "files";
  return look();
}

export async function setUpBag() {
  $("whose").oninput = forget;
  $("whose").onsubmit = look;
  fill($("players"), options(await api("/fair/bag/players")));
}

import { Job } from "../../components/job.js";
import { wideTable } from "../../components/table.js";
import { idInAddress, navigate, onAddress } from "../../lib/address.js";
import { api, Latest } from "../../lib/api.js";
import { $, el, fill, note, options, refill, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted, sentence } from "../../lib/text.js";
import { coursePicture, ratingsPicture } from "./pictures.js";

/** @import { Cells } from "../../components/table.js" */
/** @import { Point, Rating } from "./pictures.js" */
/**
 * Its figures are those of the player that is `ahead`.
 * @typedef {object} Match
 * @property {number} id
 * @property {string} ahead
 * @property {string} behind
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} elo
 * @property {string} interval
 * @property {string} seed
 * @property {string} sentence
 */
/** @typedef {{ title: string, ratings: Rating[][], tables: Cells[], matches: Match[] }} Section */

const PAUSE = 1000;
const [form, playing, latest] = [$("new", HTMLFormElement), $("playing", Job), new Latest()];
let shown = "";

/** @param {Section} section */
function results({ title, ratings, tables, matches }) {
  const rows = matches.map((x) => [
    x.id,
    x.ahead,
    x.behind,
    x.games.toLocaleString("en"),
    x.elo.toFixed(1),
    x.interval,
  ]);
  /** @param {number} n */
  const choose = (n) => {
    navigate(`/arena/${matches[n].id}`);
    $("chosen").focus();
  };
  return el(
    "section",
    { class: "card" },
    el("h2", {}, title),
    ratings.length > 0 && note("Elo ratings, with their 95% intervals. Only those in one list can be compared."),
    ratings.map((table, n) => [ratingsPicture(table), wideTable(tables[n])]),
    el("h3", {}, "Matches"),
    el(
      "div",
      { class: "matches" },
      wideTable([["Match", "Ahead", "Behind", "Games", "Lead in Elo", "95% interval"], rows], { choose }),
    ),
  );
}

/** @param {Match & { title: string, course: Point[] }} match */
function chosen({ id, title, ahead, behind, games, wins, draws, losses, seed, course, sentence }) {
  const [won, drew, lost] = [wins, draws, losses].map((count) => count.toLocaleString("en"));
  const label = `The lead of ${ahead} over ${behind} in Elo, as the games came in`;
  return [
    el("h2", {}, `Match ${id}: ${title}`),
    el("p", { id: "lead" }, sentence),
    note(
      `Of ${counted(games, "game")}, ${ahead} won ${won} and ${behind} won ${lost}, with ${drew} drawn. Seed ${seed}.`,
    ),
    course.length > 0 && [coursePicture(label, course), note(`${label}.`)],
  ];
}

/** The match in the address, or else the latest. @returns {Promise<[Section[], Parameters<typeof chosen>[0] | string | null]>} */
async function look() {
  /** @type {Section[]} */
  const sections = await api("/arena");
  const id = idInAddress() ?? sections[0]?.matches[0].id;
  return [sections, id ? await api(`/arena/matches/${id}`).catch((error) => error.message) : null];
}

async function refresh() {
  try {
    const [sections, match] = await latest.of(look());
    const state = JSON.stringify([sections, match]);
    if (state === shown) return;
    shown = state;
    const scrolled = [...$("results").querySelectorAll(".sideways")].map((node) => node.scrollLeft);
    refill($("results"), sections.length ? sections.map(results) : note("No games are stored yet."));
    for (const [n, node] of $("results").querySelectorAll(".sideways").entries()) node.scrollLeft = scrolled[n] ?? 0;
    $("chosen").hidden = !match;
    if (match) fill($("chosen"), ...(typeof match === "string" ? [el("p", {}, sentence(match))] : chosen(match)));
  } catch (error) {
    if (!(error instanceof Error) || error.name === "AbortError") return;
    [shown, $("chosen").hidden] = ["", true];
    fill($("results"), note(sentence(error.message)));
  }
}

// A big database is asked less often.
async function watch() {
  const began = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(watch, Math.max(PAUSE, 5 * (performance.now() - began)));
}

/** One match at a time, so that none goes on unseen. @param {() => Promise<unknown>} work */
async function alone(work) {
  const start = $("start", HTMLButtonElement);
  if (start.ariaDisabled) return;
  start.ariaDisabled = "true";
  await work().finally(() => (start.ariaDisabled = null));
  await refresh();
}

form.onsubmit = guarded($("match"), () =>
  alone(() => {
    if (idInAddress()) navigate("/arena");
    return playing.run("/arena/matches", valuesOf(form), "Playing");
  }),
);
onAddress(refresh);
setTimeout(watch, PAUSE);
await guarded($("match"), async () => {
  const players = Object.keys(await api("/arena/players"));
  const [a, b] = [$("a", HTMLSelectElement), $("b", HTMLSelectElement)];
  const offerOpponents = () => fill(b, options(players.filter((name) => name.split(":")[0] === a.value.split(":")[0])));
  fill(a, options(players));
  a.value = "scrabble:static";
  a.onchange = offerOpponents;
  offerOpponents();
  b.value = "scrabble:greedy";
  $("start", HTMLButtonElement).disabled = false;
  await alone(() => playing.resume("Playing"));
})();

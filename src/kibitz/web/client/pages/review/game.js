// A reviewed game: its score sheet, its graph, and the turn that is on show.

import { Players } from "../../components/scrabble/players.js";
import { Puzzle } from "../../components/scrabble/puzzle.js";
import { ScoreSheet } from "../../components/scrabble/score-sheet.js";
import { Unseen } from "../../components/scrabble/unseen.js";
import { Stepper } from "../../components/stepper.js";
import { navigate, queryOf } from "../../lib/address.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { download, upload } from "../../lib/files.js";
import { capitalised, counted, percent, sentence } from "../../lib/text.js";
import { chanceGraph, rowOf } from "./graphs.js";
import { addToStudy } from "./lessons.js";
import { showAsPuzzle, showJudged } from "./turn.js";

/** @import { Row } from "../../components/scrabble/types.js" */
/** @import { Game, Season, Turn } from "./types.js" */

const PAUSED = 200; // milliseconds after a step at which the address follows it, as browsers limit how often
const [sheet, whose, games] = [$("sheet", ScoreSheet), $("whose", HTMLSelectElement), $("games", HTMLSelectElement)];
sheet.hasStart = false;

/** @param {Turn} turn @param {number} id @returns {Row} */
function rowFor({ turn, seat, name, rack, score, scores, withdrawn, verdict, label, win_cost }, id) {
  const text = verdict === "mistake" ? `${capitalised(label)} · ${percent(win_cost)}` : capitalised(label);
  const finding = verdict === "mistake" || verdict === "unsure" ? { kind: verdict, text } : undefined;
  const scored = withdrawn ? 0 : score;
  return { id, kind: "play", turn, seat, name, rack, score: scored, total: scores[seat] + scored, finding };
}

/**
 * Returns a function to call when it is no longer on show.
 * @param {string} id The review's.
 * @param {Season} season
 * @param {number} number From 1.
 * @param {Game} game
 * @param {URLSearchParams} place The address's `turn`, its `side`, and `whose` mistakes are wanted.
 */
export function showGame(id, season, number, game, place) {
  const { turns, story } = game;
  const [names, rows] = [game.sides.map((side) => side.name), turns.map(rowFor)];
  let [at, isPractising, addressing] = [0, false, 0];
  const seat = () => (whose.value ? Number(whose.value) - 1 : null);
  const mistakes = (isToRetry = isPractising) =>
    [...turns.keys()].filter((n) => {
      const isWanted = isToRetry ? turns[n].can_retry && game.is_kept : turns[n].verdict === "mistake";
      return isWanted && turns[n].seat === (seat() ?? turns[n].seat);
    });

  function showAddress() {
    clearTimeout(addressing);
    const where = turns[at] && { turn: turns[at].turn, side: turns[at].seat + 1 };
    history.replaceState(null, "", queryOf({ game: number, ...where, whose: whose.value }));
  }

  /** @param {number} row */
  function showTurn(row) {
    at = Math.max(Math.min(row, turns.length - 1), 0);
    const turn = turns[at];
    $("mistake", HTMLButtonElement).disabled = !mistakes().length;
    $("retry", HTMLButtonElement).disabled = !isPractising && !mistakes(true).length;
    $("retry").textContent = isPractising ? "Finish" : "Try again";
    $("players", Players).show(names, turn?.scores ?? [0, 0], turn?.seat ?? null);
    sheet.show(rows, names, at);
    if (!turn) return;
    $("who").textContent = `Turn ${turn.turn}: ${names[turn.seat]}`;
    $("unseen", Unseen).show(turn.position);
    fill($("graph"), chanceGraph(game, at, showTurn));
    /** @param {unknown} move */
    const judge = (move) => api(`/reviews/${id}/games/${number}/attempts`, { turn: turn.turn, move });
    if (isPractising && mistakes().includes(at)) showAsPuzzle(game, turn, judge);
    else showJudged(game, turn);
    clearTimeout(addressing);
    addressing = setTimeout(showAddress, PAUSED);
  }

  /** @param {number} from */
  function showMistake(from) {
    showTurn(mistakes().find((n) => n >= from) ?? mistakes()[0] ?? at);
    if (isPractising) $("puzzle", Puzzle).focus();
  }

  /** From a list that a narrow screen has far below the board. @param {number} row */
  function jumpTo(row) {
    showTurn(row);
    if ($("head").getBoundingClientRect().bottom < 0) $("head").scrollIntoView();
  }

  document.title = `${game.title} · Kibitz`;
  fill(games, ...season.games.map(({ title, file }) => el("option", {}, `${file}: ${title}`)));
  games.selectedIndex = number - 1;
  $("toSeason").textContent = season.games.length > 1 ? "Season" : "Summary";
  fill(whose, ...["Both players", ...names].map((name, n) => el("option", { value: n || "" }, name)));
  whose.selectedIndex = Math.max(["", "1", "2"].indexOf(place.get("whose") ?? ""), 0);
  $("charted").textContent = `${names[0]}’s chance of winning`;
  // The list under it has the turning points.
  $("sentence").textContent = story.sentence.replace(/; the game turned on .*/s, ". The game turned on:");
  const moments = story.moments.map((moment, n) => {
    const onclick = () => jumpTo(rowOf(game, moment));
    return el("li", {}, el("button", { class: "quiet", onclick }, el("b", {}, n + 1), moment.text));
  });
  fill($("moments"), moments);
  const warnings = game.warnings.map((text) => sentence(`warning, ${text}`));
  const remarks = [...(season.games.length > 1 ? [] : season.faults), ...game.notes, ...warnings];
  const list = `Judged by ${game.lexicon}${game.is_kept ? "" : ", which you no longer keep"}`;
  $("judged").textContent = remarks.length ? `${list} · ${counted(remarks.length, "note")}` : list;
  $("judging", HTMLDetailsElement).open = season.games.length === 1 && season.faults.length > 0;
  fill($("remarks"), remarks.map(note));
  fill($("learning"));
  $("game").classList.toggle("empty", !turns.length);

  /** @param {string} address */
  const leave = (address) => {
    showAddress();
    navigate(`/review/${id}${address}`);
  };
  games.onchange = () => leave(queryOf({ game: games.selectedIndex + 1 }));
  $("toSeason").onclick = () => leave("?player=");
  sheet.onChoose = jumpTo;
  whose.onchange = () => showTurn(at);
  $("steps", Stepper).onStep = (count) => showTurn(at + count);
  $("mistake").onclick = () => showMistake(at + 1);
  $("retry").onclick = () => {
    isPractising = !isPractising;
    if (isPractising) showMistake(at);
    else showTurn(at);
  };
  $("learn").onclick = guarded($("actions"), () => addToStudy($("learning"), id, { game: number, seat: seat() }));
  $("gcg").onclick = () => download(`${game.file.replace(/\.gcg$/i, "")}-reviewed.gcg`, game.gcg);
  $("analyse").onclick = guarded($("actions"), async () => {
    showAddress();
    const form = { lexicon: game.is_kept ? game.lexicon : null, turn: turns[at]?.turn, brief: true };
    const made = await api("/scrabble/analyses", { ...form, file: await upload(new File([game.gcg], game.file)) });
    location.assign(`/analysis/${made.id}?at=${made.at}`);
  });

  const side = Number(place.get("side"));
  showTurn(rowOf(game, { turn: Number(place.get("turn")), seat: side ? side - 1 : undefined }));
  return () => clearTimeout(addressing);
}

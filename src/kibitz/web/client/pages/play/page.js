import { GameList, showMissing } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { Clock } from "../../components/scrabble/clock.js";
import { MoveEntry } from "../../components/scrabble/move-entry.js";
import { confirmed, declared, exchangeOf, laidOrTyped } from "../../components/scrabble/moving.js";
import { Players } from "../../components/scrabble/players.js";
import { ScoreSheet } from "../../components/scrabble/score-sheet.js";
import { Seat, verdictOn } from "../../components/scrabble/seat.js";
import { Unseen } from "../../components/scrabble/unseen.js";
import { idInAddress, onAddress } from "../../lib/address.js";
import { api, CONFLICT, isRefusal, NOT_FOUND, superseded } from "../../lib/api.js";
import { $ } from "../../lib/dom.js";
import { clearErrors, guarded, showError } from "../../lib/errors.js";
import { download, upload } from "../../lib/files.js";
import { setUpLobby } from "./lobby.js";

/** @import { Laid } from "/static/board/board.js" */
/** @import { Deal, Offer } from "../../components/scrabble/seat.js" */
/** @import { Attempt, Picture, Row, Trial } from "../../components/scrabble/types.js" */
/**
 * Pairs in the `position` and the `clocks` have the player's first.
 * @typedef {object} Table
 * @property {number} revision
 * @property {number} seat
 * @property {string[]} names
 * @property {string} lexicon
 * @property {{ challenge: string }} regulations
 * @property {Offer | null} offer
 * @property {Picture} [position] Once the racks are dealt, and so are the fields that follow.
 * @property {Laid[]} last
 * @property {Row[]} rows
 * @property {string[]} choices
 * @property {string[]} challengeable
 * @property {number[] | null} clocks
 * @property {number} overtime
 * @property {number} result Once it is over, and so are the fields that follow.
 * @property {string} gcg
 * @property {object} record
 */
/** @typedef {Deal & Table} Game */

const ELSEWHERE = "this game's secret is in the browser where it began, so it can go on only there";
const CHECK_EVERY = 5000; // milliseconds between the times that a running clock is set by the server's
const [centre, entry] = [$("centre"), $("entry", MoveEntry)];
const clocks = [new Clock(), new Clock()];
/** @type {Game | null} */
let game = null;
/** @type {Seat | null} */
let seat = null;
let [isBusy, isCutOff, checked] = [false, false, 0];

/** @param {Attempt} move @param {Picture} position @returns {Promise<Trial>} */
const trial = (move, { cgp }) => api("/scrabble/trial", { cgp, lexicon: game?.lexicon, move });

// Following the game

/** @param {string} id @param {string} [path] @param {object} [form] @returns {Promise<Game>} */
async function fetched(id, path = "", form = undefined) {
  const answer = await api(`/scrabble/games/${id}${path}`, form);
  if (id !== idInAddress()) throw superseded();
  return answer;
}

/** If another tab came first, this one only catches up. @param {Game} from @param {string} path @param {object} [form] */
const advanced = ({ id, revision }, path, form) =>
  fetched(id, path, { revision, ...form }).catch((error) =>
    isRefusal(error, CONFLICT) ? fetched(id) : Promise.reject(error),
  );

/** Release links and let the bot move, until it is the player's turn. @param {Game} now */
async function follow(now) {
  try {
    for (;;) {
      await seat?.take(now, now.position?.tiles ?? []);
      game = now;
      show(now);
      if (now.next === "over") return await finish(now);
      if (now.next === "player") return;
      if (!seat) throw new Error(ELSEWHERE);
      now = await (now.offer
        ? advanced(now, "/links", { link: await seat.release(now.offer) })
        : advanced(now, "/bot"));
    }
  } catch (error) {
    $("again").hidden = !seat;
    for (const clock of clocks) clock.stop();
    throw error;
  }
}

/** A handler that makes the move that `choose` gives, if it gives one. @param {() => Attempt | Promise<Attempt | null> | null} choose */
const moving = (choose) =>
  guarded(centre, async () => {
    const from = game;
    if (isBusy || from?.next !== "player" || !from.position) return;
    isBusy = true;
    try {
      const attempt = await choose();
      if (!attempt) return;
      if (!seat && attempt !== "resign") throw new Error(ELSEWHERE);
      const { position } = from;
      const move = await declared(attempt, (move) => trial(move, position), seat);
      const answer = await fetched(from.id, "/moves", { revision: from.revision, move }).catch(async (error) => {
        if (!isRefusal(error, CONFLICT)) throw error;
        const now = await fetched(from.id);
        endTurn(from);
        await follow(now);
        throw error;
      });
      endTurn(from);
      await follow(answer);
    } finally {
      isBusy = false;
    }
  });

/** The server keeps the time, and charges none while it is off. So the clock here waits for it too. */
async function checkClock() {
  const from = game;
  if (isBusy || from?.next !== "player" || !from.clocks) return;
  const isOut = clocks[0].left < -from.overtime;
  if (performance.now() - checked < (isOut || isCutOff ? CHECK_EVERY / 5 : CHECK_EVERY)) return;
  checked = performance.now();
  try {
    const answer = await (isOut ? advanced(from, "/flag") : fetched(from.id));
    if (isBusy || game !== from) return;
    if (isCutOff) clearErrors();
    isCutOff = false;
    if (answer.revision !== from.revision) await follow(answer);
    else showClocks(answer);
  } catch (error) {
    clocks[0].stop();
    if (!isCutOff) showError(centre, error);
    isCutOff = true;
  }
}

// Drawing

/** @param {Game} now */
function status({ next, seat, result, names, challengeable }) {
  if (next === "over") return ["You lose.", "A tie.", "You win."][2 * Math.abs(seat - result)];
  if (next !== "player") return next === "bot" ? `${names[1 - seat]} is thinking…` : "Drawing…";
  return `Your turn.${challengeable.length ? ` You may challenge ${challengeable.join(", ")}.` : ""}`;
}

/** @param {Game} now */
function showClocks({ clocks: seconds, next }) {
  for (const [side, left] of seconds?.entries() ?? []) clocks[side].show(left, next === ["player", "bot"][side]);
  checked = performance.now();
}

/** @param {Game} now */
function showTurn(now) {
  const { next, choices = [] } = now;
  const hadFocus = $("turn").contains(document.activeElement);
  $("status").textContent = status(now);
  $("turn").hidden = $("resign").hidden = next === "over";
  // They keep the focus while they wait for the player's turn, as a disabled button would not.
  for (const id of ["play", "exchange", "pass", "resign"]) $(id).ariaDisabled = String(!choices.includes(id));
  for (const id of ["challenge", "accept"]) $(id).hidden = !choices.includes(id);
  if (hadFocus && !document.activeElement?.checkVisibility()) $(next === "over" ? "state" : "move").focus();
}

/** The next state is drawn only once its receipts are checked, and no move is taken until then. @param {Game} from */
function endTurn(from) {
  entry.clear();
  showTurn({ ...from, next: "link", choices: [] });
}

/** @param {Game} now */
function show(now) {
  const { position, names, next } = now;
  document.title = `${names.join(" vs ")} · Kibitz`;
  $("terms").textContent =
    `Word list: ${now.lexicon}. Challenges: ${now.regulations.challenge.replace("void", "none")}.`;
  [$("table").hidden, $("again").hidden, $("ending").hidden] = [false, true, next !== "over"];
  showTurn(now);
  if (!position) return;
  /** @type {<T>(pair: T[]) => T[]} */
  const bySeat = (pair) => (now.seat ? pair.toReversed() : pair);
  const mover = { player: now.seat, bot: 1 - now.seat }[next] ?? null;
  entry.show(position, now.last);
  showClocks(now);
  $("players", Players).show(names, bySeat(position.scores), mover, now.clocks ? bySeat(clocks) : []);
  $("unseen", Unseen).show(position);
  $("sheet", ScoreSheet).show(now.rows, names);
}

/** @param {Game} now */
async function finish(now) {
  const result = await verdictOn(now, seat);
  if (game !== now) return;
  const passed = seat
    ? `✓ The deal verifies: your browser replayed all ${result.steps} draws against its own receipts.`
    : "The record agrees with itself, but this browser has no receipts to hold it against.";
  const failed = `✗ The deal does NOT verify. At step ${result.step}, ${result.error}.`;
  $("verdict").textContent = result.verdict === "pass" ? passed : failed;
  $("receipts").hidden = !seat;
}

// The controls

const gcgFile = () => upload(new File([game?.gcg ?? ""], "game.gcg"));

async function route() {
  const id = idInAddress();
  game = null;
  [$("lobby").hidden, $("table").hidden, $("missing").hidden] = [Boolean(id), true, true];
  if (!id) return $("games", GameList).show({ kind: "scrabble", count: 8 });
  const answer = await fetched(id).catch((error) => (isRefusal(error, NOT_FOUND) ? null : Promise.reject(error)));
  if (!answer) return showMissing($("missing"), id, route);
  seat = await Seat.of(answer);
  $("verdict").textContent = "";
  entry.clear();
  await follow(answer);
}

entry.connect({ field: $("move", HTMLInputElement), status: $("trial"), judge: trial, isStrict: true });
$("turn").onsubmit = moving(() => laidOrTyped(entry));
$("exchange").onclick = moving(() => (game?.choices.includes("exchange") ? exchangeOf(entry.rack.tiles) : null));
for (const word of ["challenge", "accept"]) $(word).onclick = moving(() => word);
$("pass").onclick = moving(confirmed("Pass your turn?", "Pass", "-"));
$("resign").onclick = moving(confirmed("Resign the game?", "Resign", "resign"));
$("again").onclick = guarded(centre, async () => game && follow(await fetched(game.id)));
$("gcg").onclick = () => download(`${game?.names.join(" vs ")}.gcg`, game?.gcg ?? "");
$("record").onclick = () => download("record.json", JSON.stringify(game?.record));
$("receipts").onclick = () => download("receipts.json", JSON.stringify(seat?.receipts));
$("analyse").onclick = guarded($("ending"), async () => {
  const { id } = await api("/scrabble/analyses", { file: await gcgFile(), key: `played ${game?.id}`, brief: true });
  await api(`/library/${id}/restore`, {});
  location.assign(`/analysis/${id}`);
});
$("review").onclick = guarded($("ending"), async () => {
  /** @type {{ id: string } | undefined} */
  const made = await $("reviewing", Job).run("/reviews", { files: [await gcgFile()] }, "Reviewing");
  if (made) location.assign(`/review/${made.id}`);
});
setInterval(checkClock, 250);
onAddress(guarded($("main"), route));
setUpLobby().catch((error) => showError($("new"), error));

import { ask, confirmation } from "../../components/dialog.js";
import { GameList, showMissing } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { Stepper } from "../../components/stepper.js";
import { wideTable } from "../../components/table.js";
import { idInAddress, onAddress } from "../../lib/address.js";
import { api, CONFLICT, isRefusal, Latest, NOT_FOUND } from "../../lib/api.js";
import { $, el, fill, refill } from "../../lib/dom.js";
import { guarded, showError } from "../../lib/errors.js";
import { download } from "../../lib/files.js";
import { capitalised, percent, signed } from "../../lib/text.js";
import { Goban } from "./board.js";
import { askTerms, setUpLobby } from "./lobby.js";
import { remember, reviewed, reviewOf } from "./review.js";
import { describe, moverAt } from "./state.js";

/** @import { Candidate } from "./board.js" */
/** @import { Review } from "./review.js" */
/** @import { Line } from "./state.js" */
/** @typedef {{ candidates: Candidate[], ownership: Record<string, number>, outlook: string }} Analysis */

const [ON_THE_BOARD, LONGEST_LINE] = [5, 10];
const board = $("board", Goban);
const [searching, replying, reviewing] = ["searching", "replying", "reviewing"].map((id) => $(id, Job));
const [best, owners, choice] = ["best", "owners", "choice"].map((id) => $(id, HTMLInputElement));
const latest = new Latest();
/** @type {Line} */
let line;
let at = 0;
/** @type {Analysis | null} */
let found = null;
let isSending = false;
let showsBetterLine = false;

const isAtEnd = () => at === line.moves.length;
const isLive = () => Boolean(line.next) && isAtEnd();
const place = () => ({ game: line.game, variation: line.variation, move: at + 1 });
const listed = () => (best.checked && found?.candidates) || [];

/** @param {number | null} [pointed] The candidate whose line is shown. */
function draw(pointed = null) {
  const counted = isAtEnd() && line.count && Object.entries(line.count.territory);
  const territory = counted && Object.fromEntries(counted.map(([point, x]) => [point, x === "black" ? 1 : -1]));
  const next = showsBetterLine && pointed === null ? reviewOf(line)?.moves[at] : undefined;
  board.show(line.size, line.positions[at], {
    last: line.moves[at - 1]?.[1],
    dead: isAtEnd() ? line.dead : [],
    candidates: listed().slice(0, ON_THE_BOARD),
    line: pointed === null ? next?.line : listed()[pointed]?.line.slice(0, LONGEST_LINE),
    mistake: next?.move,
    mover: moverAt(line, at),
    ownership: territory || (owners.checked ? found?.ownership : {}),
  });
}

/** @param {Analysis | null} analysis */
function showAnalysis(analysis) {
  found = analysis;
  const moves = listed();
  const rows = moves.map((x) => [
    x.move,
    percent(x.win),
    signed(x.lead, 1),
    x.visits.toLocaleString("en"),
    x.line.slice(1, 4).join(" "),
  ]);
  const headings = ["Move", `${capitalised(moverAt(line, at))} wins`, "Lead", "Visits", "Then"];
  const actions = { choose: (/** @type {number} */ n) => play(moves[n].move), point: draw };
  refill($("candidates"), rows.length > 0 && wideTable([headings, rows], actions));
  fill($("outlook"), found?.outlook);
  const pointed = [...$("candidates").querySelectorAll("tbody tr")].findIndex((x) => x.matches(":focus, :hover"));
  draw(pointed < 0 ? null : pointed);
}

function ways() {
  /** @param {string} label @param {() => unknown} action */
  const button = (label, action) => el("button", { onclick: guarded($("state"), action) }, label);
  const branches = line.branches.filter(({ number }) => number === at + 1);
  const parting = line.branches.find(({ variation }) => variation === 1)?.number ?? 1;
  const fork = Math.min(...line.branches.map(({ number }) => number).filter((number) => number > at + 1));
  return [
    isLive() && line.next === "bot" && replying.hidden && button("Let Kibitz move", reply),
    branches.map(({ variation, move }) =>
      button(`${variation === 1 ? "Main line" : "Variation"}${move ? `: ${move}` : ` ${variation}`}`, () =>
        open({ ...place(), variation }, at + 1),
      ),
    ),
    fork < Infinity && button(`Next branch, at move ${fork}`, () => show(fork - 1)),
    line.variation > 1 && button("Back to the game", () => open({ game: line.game }, parting - 1)),
  ];
}

function showReview() {
  const review = reviewOf(line);
  const isDone = review?.moves.length === line.moves.length;
  if (isDone && document.activeElement === $("judge")) $("review").focus({ preventScroll: true });
  $("review").hidden = !line.moves.length;
  $("judge").hidden = isDone;
  refill($("costs"), ...(review ? reviewed(review, line, at, show) : []));
}

async function judge() {
  const asked = line;
  const which = { game: line.game, variation: line.variation };
  /** @type {Review | undefined} */
  const review = await reviewing.run(`/go/games/${line.id}/review`, which, "Reviewing");
  if (review) remember(asked, review);
  showReview();
}

/** The address holds the line and the move, so a reload keeps them. @param {number} number */
function show(number, withBetterLine = false) {
  showsBetterLine = withBetterLine;
  at = Math.max(0, Math.min(number, line.moves.length));
  const fields = Object.entries(place()).filter(([name, value]) => (name === "move" ? !isLive() : value > 1));
  const query = new URLSearchParams(fields.map(([name, value]) => [name, String(value)]));
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  describe(line, at);
  const hadFocus = $("ways").contains(document.activeElement) || $("controls").contains(document.activeElement);
  refill($("ways"), ...ways());
  $("pass").hidden = isLive() && line.next === "over";
  $("undo").hidden = !isLive() || !line.moves.some(([colour]) => colour === line.colour);
  $("resign").hidden = !isLive() || line.next === "over";
  if (hadFocus && !document.activeElement?.matches("button:not([hidden])")) $("main").focus({ preventScroll: true });
  $("correct").hidden = Boolean(line.colour);
  $("collection").hidden = line.games === 1;
  Object.assign(choice, { value: line.game, max: line.games });
  fill($("games-in-file"), `of ${line.games.toLocaleString("en")} in this file`);
  showReview();
  searching.cancel();
  showAnalysis(null);
  if (withBetterLine) board.scrollIntoView({ block: "nearest" });
  if ((best.checked || owners.checked) && !(isLive() && (line.next === "bot" || line.count))) {
    searching
      .run("/go/analyze", { sgf: line.sgf, ...place() }, "Searching", showAnalysis)
      .catch((error) => showError($("engine"), error));
  }
}

/** @param {Line} answer @param {number} number */
function take(answer, number) {
  replying.cancel();
  line = answer;
  if (line.next === "bot") reply();
  show(number);
}

/** Another tab may have moved, or deleted the game. @param {unknown} error */
const isStale = (error) => isRefusal(error, CONFLICT) || isRefusal(error, NOT_FOUND);

async function reply() {
  const asked = line;
  try {
    /** @type {Promise<Line | undefined>} */
    const thought = replying.run(`/go/games/${line.id}/bot`, { revision: line.revision }, "Thinking");
    refill($("ways"), ...ways());
    const answer = await thought;
    if (answer) take(answer, isAtEnd() ? Infinity : at);
  } catch (error) {
    if (isStale(error)) await guarded($("state"), open)();
    else showError($("state"), error);
  }
  if (line === asked) refill($("ways"), ...ways());
}

/**
 * Shows the game in the address.
 * @param {{ game?: number, variation?: number }} [which]
 * @param {number} [number] By default, a file opens at its start, and a game at its end.
 */
async function open({ game = 1, variation = 1 } = {}, number) {
  const id = idInAddress();
  if (!id) return;
  try {
    /** @type {Line} */
    const answer = await latest.of(api(`/go/games/${id}?game=${game}&variation=${variation}`));
    [$("missing").hidden, $("game").hidden] = [true, false];
    take(answer, number ?? (answer.colour ? Infinity : 0));
  } catch (error) {
    if (!isRefusal(error, NOT_FOUND)) throw error;
    leave();
    await showMissing($("missing"), id, open);
  }
}

function leave() {
  for (const work of [latest, searching, replying, reviewing]) work.cancel();
  $("game").hidden = $("missing").hidden = true;
}

/** @param {string} route @param {object} fields @param {number} number The move to show after it. */
async function send(route, fields, number) {
  if (isSending) return;
  isSending = true;
  replying.cancel();
  try {
    take(await latest.of(api(`/go/games/${line.id}/${route}`, { revision: line.revision, ...fields })), number);
  } catch (error) {
    if (isStale(error)) await open(place(), isLive() ? Infinity : at);
    else if (line.next === "bot" && !$("game").hidden) reply();
    throw error;
  } finally {
    isSending = false;
  }
}

const play = guarded($("position"), async (/** @type {string} */ move) => {
  if (line.moves[at]?.[1] === move) show(at + 1);
  else if (!isLive()) await send("variations", { ...place(), play: move }, at + 1);
  else if (line.next === "player") await send("moves", { move }, Infinity);
  else if (line.next === "over") throw new Error("the game is over; step back to try another move");
});

/** The bot's move may have crossed it, and that changes nothing of what was meant. @param {string} move */
async function interrupt(move) {
  const own = () => line.moves.filter(([colour]) => colour === line.colour).length;
  const before = own();
  await send("moves", { move }, Infinity).catch((error) => {
    if (!isRefusal(error, CONFLICT) || own() !== before || line.next === "over") throw error;
    return send("moves", { move }, Infinity);
  });
}

const route = guarded($("main"), async () => {
  leave();
  $("lobby").hidden = Boolean(idInAddress());
  if (!idInAddress()) return $("games", GameList).show({ kind: "go", count: 10 });
  const given = new URLSearchParams(location.search);
  const [game, variation, move] = ["game", "variation", "move"].map((name) => Number(given.get(name)) || undefined);
  await open({ game, variation }, move && move - 1);
});

board.onPlay = play;
$("pass").onclick = () => play("pass");
$("undo").onclick = guarded($("position"), () => interrupt("undo"));
$("resign").onclick = guarded($("position"), async () => {
  if (await ask("Resign the game?", confirmation("Resign"))) await interrupt("resign");
});
best.onchange = owners.onchange = () => show(at);
choice.onchange = guarded($("state"), () => {
  if (!choice.reportValidity()) return;
  reviewing.cancel();
  return open({ game: choice.valueAsNumber || 1 });
});
$("correct").onclick = () =>
  askTerms(line, (terms) => send("terms", { game: line.game, variation: line.variation, ...terms }, at));
$("judge").onclick = guarded($("review"), judge);
$("save").onclick = () => download("game.sgf", line.sgf);
$("steps", Stepper).onStep = (count) => show(at + count);
$("games", GameList).empty = "Games that you play or open are kept here. You can drop an SGF file on this page.";
onAddress(route);
setUpLobby().catch((error) => showError($("new"), error));

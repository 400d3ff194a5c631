import { CONFLICT, Task, api, idInAddress, showKept } from "../../lib/api.js";
import { $, ask, confirmation, el, fill, guarded, options, valuesOf } from "../../lib/dom.js";
import { download, upload } from "../../lib/files.js";
import { prepared } from "../../components/scrabble/lexicons.js";
import { isBlank, placed, spelled, tilesOf } from "../../components/scrabble/notation.js";
import { lineCells, moveEntry, showPlayers, showUnseen } from "../../components/scrabble/panels.js";
import { Seat, verdictOn } from "../../components/scrabble/seat.js";

const ELSEWHERE = "this game's secret is in the browser where it began, so it can go on only there";
let game;
let seat;
let shownAt = 0;
let busy = false;
const { board, move } = moveEntry(() => game.lexicon, true);
const table = $("board").parentNode;
const clocks = [el("time"), el("time")];
const reviewing = new Task($("ending"));
const bySeat = (pair) => (game.seat ? pair.toReversed() : pair);

// A stale tab catches up, and makes no move.
async function send(path, fields) {
  const { id, revision } = game;
  const answer = await api(`/scrabble/games/${id}/${path}`, { revision, ...fields }).catch(async (error) => {
    if (error.status !== CONFLICT) throw error;
    return { ...(await api(`/scrabble/games/${id}`)), stale: error };
  });
  if (id !== idInAddress()) throw new DOMException("", "AbortError");
  return answer;
}

// Release links and let the bot move, until it is the player's turn.
async function follow(answer) {
  for (game = answer; ; ) {
    await seat?.take(game, tilesOf(game.position?.rack ?? ""));
    show();
    if (game.next === "over") return finish();
    if (game.next === "player") return;
    if (!seat) throw new Error(ELSEWHERE);
    game = game.next === "bot" ? await send("bot") : await send("links", { link: await seat.release(game.offer) });
  }
}

const act = (choose) => guarded(table, async () => {
  if (busy || game?.next !== "player") return;
  busy = true;
  try {
    const text = await choose();
    if (!text) return;
    if (!seat && text !== "resign") throw new Error(ELSEWHERE);
    const laid = [...placed(text).values()].map((tile) => (isBlank(tile) ? "?" : tile));
    seat?.ask(laid, text.startsWith("-") ? tilesOf(text.slice(1)) : []);
    const answer = await send("moves", { move: text });
    $("status").textContent = "Drawing…";
    board.clear();
    await follow(answer);
    if (answer.stale) throw answer.stale;
  } finally {
    busy = false;
    $("again").hidden = !["link", "bot"].includes(game?.next);
  }
});

// Typed text is put in GCG's form first, so that the seat and the host mean the same tiles.
async function typedMove() {
  if (/^(challenge|accept|resign)$/i.test(move())) return move().toLowerCase();
  const found = await api("/scrabble/score", { cgp: game.position.cgp, lexicon: game.lexicon, move: move() });
  if (found.fault) throw new Error(found.fault);
  return found.move;
}

function status() {
  if (game.next === "over") return ["You lose.", "A tie.", "You win."][2 * Math.abs(game.seat - game.result)];
  if (game.next !== "player") return game.next === "bot" ? `${game.names[1 - game.seat]} is thinking…` : "Drawing…";
  return `Your turn.${game.challengeable.length ? ` You may challenge ${game.challengeable.join(", ")}.` : ""}`;
}

function show() {
  const { position, events, names, next } = game;
  $("status").textContent = status();
  $("ending").hidden = next !== "over";
  $("entry").hidden = $("resign").hidden = next === "over";
  if (!position) return;
  const last = events.findLast((event) => ["play", "withdrawn"].includes(event.kind));
  board.show(position, last?.kind === "play" ? last.move : "");
  showPlayers(names, bySeat(position.scores), { player: game.seat, bot: 1 - game.seat }[next], game.clocks ? bySeat(clocks) : []);
  showUnseen(position);
  fill($("sheet"), events.map((event) => el("li", { class: "line" }, lineCells(event, event.total, names, position.board))));
  $("sheet").scrollTop = $("sheet").scrollHeight;
  $("challenge").hidden = !game.challengeable.length;
  $("accept").hidden = !game.challengeable.length || Boolean(position.unseen);
  $("exchange").disabled = position.bag < 7;
  shownAt = performance.now();
  tick();
}

function tick() {
  if (!game?.clocks) return;
  const passed = (performance.now() - shownAt) / 1000;
  const left = ["player", "bot"].map((who, side) => game.clocks[side] - (game.next === who ? passed : 0));
  left.forEach((seconds, side) => {
    const whole = Math.abs(Math.ceil(seconds));
    clocks[side].textContent = `${seconds < 0 ? "−" : ""}${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  });
  if (left[0] < -game.overtime - 1 && game.next === "player" && !busy) act(() => "resign")();
}

async function finish() {
  const result = await verdictOn(game.record, seat);
  const passed = seat
    ? `✓ The deal verifies: your browser replayed all ${result.steps} draws against its own receipts.`
    : "The record agrees with itself, but this browser has no receipts to hold it against.";
  $("verdict").textContent = result.verdict === "pass" ? passed : `✗ The deal does NOT verify. At step ${result.step}, ${result.error}.`;
  $("receipts").hidden = !seat;
}

async function chooseExchange() {
  const boxes = tilesOf(game.position.rack).map((value) => el("input", { type: "checkbox", value }));
  const choices = el("div", { class: "choices" }, boxes.map((box) => el("label", {}, box, box.value)));
  if (!(await ask("Exchange which tiles?", choices, confirmation("Exchange")))) return "";
  const tiles = boxes.filter((box) => box.checked).map((box) => spelled(box.value));
  return tiles.length ? `-${tiles.join("")}` : "";
}

async function route() {
  const id = idInAddress();
  const answer = id && (await api(`/scrabble/games/${id}`).catch((error) => (error.status === 404 ? null : Promise.reject(error))));
  [$("lobby").hidden, $("table").hidden, $("again").hidden, game] = [Boolean(answer), !answer, true, null];
  if (!answer) return showKept($("games"), "/scrabble/games");
  seat = await Seat.of(answer);
  $("verdict").textContent = "";
  await follow(answer).finally(() => ($("again").hidden = !["link", "bot"].includes(game?.next)));
  if (board.position) board.clear();
}

$("entry").onsubmit = act(typedMove);
$("exchange").onclick = act(chooseExchange);
for (const word of ["challenge", "accept"]) $(word).onclick = act(() => word);
$("pass").onclick = act(async () => (await ask("Pass your turn?", confirmation("Pass"))) && "-");
$("resign").onclick = act(async () => (await ask("Resign the game?", confirmation("Resign"))) && "resign");
$("gcg").onclick = () => download("game.gcg", game.gcg);
$("record").onclick = () => download("record.json", JSON.stringify(game.record));
$("receipts").onclick = () => download("receipts.json", JSON.stringify(seat.receipts));
$("review").onclick = guarded($("state"), async () => {
  const made = await reviewing.run("/reviews", { files: [await upload(new File([game.gcg], "game.gcg"))] }, "Reviewing");
  if (made) location.assign(`/review#${made.id}`);
});
const preparing = new Task($("new"));
$("new").onsubmit = guarded($("new"), async () => {
  if (!(await prepared(preparing, $("new").elements.lexicon.value))) return;
  const fresh = await Seat.fresh();
  const begun = await api("/scrabble/games", { ...valuesOf($("new")), commitment: fresh.links[0] });
  await fresh.join(begun);
  location.hash = begun.id;
});
setInterval(tick, 250);

const [bots, { lists, default: usual }] = await Promise.all([api("/scrabble/bots"), api("/lexicons")]);
const { bot, lexicon } = $("new").elements;
fill(bot, options(Object.keys(bots)));
fill(lexicon, options(lists));
[bot.value, lexicon.value] = ["club", usual];
bot.onchange = () => ($("about").textContent = bots[bot.value]);
bot.onchange();
onhashchange = $("again").onclick = guarded($("main"), route);
onhashchange();

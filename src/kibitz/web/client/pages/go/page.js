import { ask, confirmation } from "../../components/dialog.js";
import { GameList } from "../../components/game-list.js";
import { jobIn } from "../../components/job.js";
import { Stepper } from "../../components/stepper.js";
import { table } from "../../components/table.js";
import { idInAddress, navigate, onAddress } from "../../lib/address.js";
import { api, CONFLICT } from "../../lib/api.js";
import { $, fill, refill, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { download, upload, whenOpened } from "../../lib/files.js";
import { capitalised, counted, percent } from "../../lib/text.js";
import { GoBoard } from "./board.js";

const ON_THE_BOARD = 5;
let game; // a stored game, or an opened file
let line; // that, or a variation from it
let at = 0;
let found = null;
const place = $("board").parentNode;
const board = new GoBoard($("board"), (point) => play(point));
const [searching, replying] = [jobIn($("engine")), jobIn($("state"))];
const isLive = () => line === game && game.id && at === game.moves.length;
const position = () => ({ sgf: line.sgf, game: line.game, variation: line.variation, move: at + 1 });
const mover = () => line.moves[at]?.[0] ?? line.mover;

function draw(shown) {
  const candidates = $("best").checked ? found?.candidates.slice(0, ON_THE_BOARD) : [];
  const marks = {
    last: line.moves[at - 1]?.[1],
    dead: isLive() ? game.dead : [],
    candidates,
    line: shown,
    mover: mover(),
  };
  board.show(line.size, line.positions[at], { ...marks, ownership: $("owners").checked ? found?.ownership : {} });
}

function showAnalysis(analysis) {
  found = analysis;
  const listed = ($("best").checked && found?.candidates) || [];
  const rows = listed.map((x) => [x.move, percent(x.win), x.visits.toLocaleString("en"), x.line.slice(1, 6).join(" ")]);
  const actions = { choose: (n) => play(listed[n].move), point: (n) => draw(listed[n]?.line.slice(0, 10)) };
  refill($("candidates"), rows.length > 0 && table([["Move", "Wins", "Visits", "Then"], rows], actions));
  $("outlook").textContent = found?.candidates.length
    ? `${capitalised(found.mover)} wins ${percent(found.candidates[0].win)}; about ${found.lead < 0 ? "W" : "B"}+${Math.abs(found.lead).toFixed(1)}.`
    : "";
  draw(listed[[...$("candidates").querySelectorAll("tbody tr")].indexOf(document.activeElement)]?.line.slice(0, 10));
}

function status() {
  const [colour, move] = line.moves[at - 1] ?? [];
  const last = move
    ? `Move ${at} of ${line.moves.length}: ${capitalised(colour)} ${move === "pass" ? "passed" : move}. `
    : "";
  if (line.result && line.result !== "?" && at === line.moves.length) return `${last}Result: ${line.result}.`;
  if (!isLive()) return `${last}${capitalised(mover())} to play.${line === game ? "" : " This is a variation."}`;
  return last + (game.next === "player" ? "Your turn." : "Kibitz is to move.");
}

function show(number) {
  at = Math.max(0, Math.min(number, line.moves.length));
  $("title").textContent =
    `${line.names.map((name, n) => `${["Black", "White"][n]}${name && `: ${name}`}`).join(" · ")} · komi ${line.komi}`;
  $("status").textContent = status();
  $("back").hidden = line === game;
  $("undo").hidden = !isLive();
  $("resign").hidden = !isLive() || game.next === "over";
  searching.cancel();
  showAnalysis(null);
  if (($("best").checked || $("owners").checked) && !(isLive() && game.next === "bot")) {
    const search = searching.run("/go/analyze", position(), "Searching", showAnalysis);
    search.catch((error) => error.name === "AbortError" || fill($("outlook"), error.message));
  }
}

const caughtUp = (error) => {
  if (error.status !== CONFLICT) throw error;
  return api(`/go/games/${game.id}`);
};

async function follow(answer, number = Infinity) {
  replying.cancel();
  while (answer) {
    game = line = answer;
    show(number);
    answer =
      game.next === "bot" &&
      (await replying.run(`/go/games/${game.id}/bot`, { revision: game.revision }, "Thinking").catch(caughtUp));
  }
}

const play = guarded(place, async (move) => {
  if (isLive() && (move === "undo" || game.next === "player")) {
    await follow(await api(`/go/games/${game.id}/moves`, { revision: game.revision, move }).catch(caughtUp));
  } else if (isLive() && game.next === "bot") {
    if (replying.hidden) await follow(game); // its thinking was stopped
  } else if (line.moves[at]?.[1] === move) {
    show(at + 1);
  } else {
    const branched = line === game ? at : line.branched;
    line = { ...(await api("/go/variation", { ...position(), play: move })), branched };
    show(at + 1);
  }
});

async function open(file) {
  const opened = await api("/go/sgf", { file: await upload(file) });
  history.replaceState({ sgf: opened.sgf }, "", "/go");
  await follow(opened, 0);
  if (opened.warnings.length) $("status").append(` In the file, ${opened.warnings.join("; ")}.`);
  if (opened.moves.length) $("status").append(` It has ${counted(opened.moves.length, "move")}.`);
}

const route = guarded(place, async () => {
  const id = idInAddress();
  if (id) await follow(await api(`/go/games/${id}`));
  else await open(new File([history.state?.sgf ?? "(;SZ[9]KM[7.5])"], "the game"));
});

$("new").elements.handicap.onchange = ({ target }) => ($("new").elements.komi.value = target.value > 0 ? 0.5 : 7.5);
$("new").onsubmit = guarded($("new"), async () => {
  const { size, playouts, ...form } = valuesOf($("new"));
  navigate(`/go/${(await api("/go/games", { ...form, size: Number(size), playouts: Number(playouts) })).id}`);
  place.scrollIntoView({ block: "nearest" });
});
for (const word of ["pass", "undo"]) $(word).onclick = () => play(word);
$("resign").onclick = async () => (await ask("Resign the game?", confirmation("Resign"))) && play("resign");
$("back").onclick = () => {
  const { branched } = line;
  line = game;
  show(branched);
};
$("best").onchange = $("owners").onchange = () => show(at);
$("save").onclick = () => download("game.sgf", line.sgf);
$("games").parentNode.ontoggle = guarded($("files"), () => $("games", GameList).show({ kind: "go", count: 10 }));
$("steps", Stepper).onStep = (count) => show(at + count);
whenOpened(
  $("open"),
  guarded(place, ([file]) => open(file)),
);
onAddress(route);

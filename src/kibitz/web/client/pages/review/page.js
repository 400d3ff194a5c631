import { Task, api, idInAddress, showKept } from "../../lib/api.js";
import { $, capitalised, counted, el, fill, guarded, note, options, percent, refill, signed, stepper, table, wideTable } from "../../lib/dom.js";
import { download, upload, whenOpened } from "../../lib/files.js";
import { moveName, placed } from "../../components/scrabble/notation.js";
import { chancePlot } from "../../components/plots.js";
import { ScrabbleBoard } from "../../components/scrabble/board.js";

const board = new ScrabbleBoard($("board"));
const task = new Task($("new"));
let game;
let at = 0;

function verdict(turn) {
  const luck = turn.luck === null ? "" : ` The draw was worth ${signed(100 * turn.luck, 1)}%.`;
  if (!turn.mistake) return (turn.method ? "No mistake." : "Not judged.") + luck;
  const words = turn.phonies.length ? ` (${turn.phonies.join(", ")})` : "";
  return `⚠ ${capitalised(turn.mistake)}${words}: it cost ${percent(turn.win_cost)} and ${turn.equity_cost.toFixed(1)} points.${luck}`;
}

function showTurn(number) {
  const { turns, layout, sides } = game;
  at = Math.max(Math.min(number, turns.length - 1), 0);
  const turn = turns[at] ?? { turn: 0, seat: 0, rack: "", move: "-", scores: [0, 0], best: [], win: 0.5, luck: null };
  const old = new Map(turns.slice(0, at).flatMap((each) => (each.withdrawn ? [] : [...placed(each.move)])));
  const tiles = layout.map((line, row) => [...line].map((_, column) => old.get(`${row},${column}`) ?? ""));
  board.show({ layout, board: tiles, rack: turn.rack });
  board.preview(turn.move);
  $("who").textContent = `Turn ${turn.turn}: ${sides[turn.seat].name}, ${(turn.seat ? turn.scores.toReversed() : turn.scores).join(" to ")}`;
  $("verdict").textContent = verdict(turn);
  const listed = [turn, ...turn.best];
  const rows = listed.map((x, n) => [["Played", "Best"][n] ?? "", moveName(x.move, tiles), x.score, x.leave, percent(x.win)]);
  const point = (n) => board.preview((listed[n] ?? turn).move);
  refill($("options"), table([["", "Move", "Score", "Leave", "Win"], rows], { choose: point, point }));
  const chances = [game.split.start, ...turns.map((each) => (each.seat ? 1 - each.win : each.win))];
  const label = `${sides[0].name}'s chance of winning. Dots are mistakes.`;
  fill($("graph"), chancePlot(label, chances, mistakes().map((n) => n + 1), at + 1, (n) => showTurn(n - 1)));
}

const mistakes = () => [...game.turns.keys()].filter((n) => game.turns[n].mistake);

function jumpTo(number) {
  showTurn(number);
  $("report").scrollIntoView();
}

async function showGame(number) {
  game = await api(`/reviews/${idInAddress()}/games/${number + 1}`);
  $("games").selectedIndex = number;
  $("sentence").textContent = [game.sentence, ...game.warnings.map((warning) => `Warning, ${warning}.`)].join(" ");
  $("mistake").disabled = !mistakes().length;
  const rows = game.turns.map((x) => [
    x.turn, game.sides[x.seat].nickname, x.rack, moveName(x.display || x.move), x.score, percent(x.win), x.mistake ?? "", x.mistake ? percent(x.win_cost) : "",
  ]);
  fill($("turns"), wideTable([["", "Player", "Rack", "Move", "Score", "Win", "Mistake", "Cost"], rows], { choose: jumpTo }));
  showTurn(0);
}

function playerCard(player, games) {
  const choose = guarded($("season"), async (n) => {
    const [file, turn] = player.costliest[1][n];
    await showGame(games.findIndex((each) => each.file === file));
    jumpTo(game.turns.findIndex((each) => each.turn === Number(turn)));
  });
  return el("section", { class: "card" },
    el("h2", {}, player.name), el("p", {}, player.mistakes),
    player.costliest && [wideTable(player.costliest, { choose }), el("p", {}, player.words)],
    el("h3", {}, "Luck"), player.luck && wideTable(player.luck), player.fortune.map((sentence) => el("p", {}, sentence)));
}

async function route() {
  const id = idInAddress();
  const found = id && (await api(`/reviews/${id}`));
  [$("lobby").hidden, $("report").hidden] = [Boolean(id), !id];
  if (!id) return showKept($("reviews"), "/reviews");
  fill($("games"), options(found.games.map(({ title, file }) => `${title}: ${file}`)));
  fill($("notes"), found.notes.map(note));
  const summary = el("section", { class: "card" }, el("h2", {}, counted(found.games.length, "game")), wideTable(found.table));
  fill($("season"), summary, found.players.map((player) => playerCard(player, found.games)));
  for (const kind of ["html", "csv"]) $(kind).href = `/api/reviews/${id}/report.${kind}`;
  await showGame(0);
}

whenOpened($("open"), guarded($("new"), async (files) => {
  [$("lobby").hidden, $("report").hidden] = [false, true];
  files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const form = { files: await Promise.all(files.map(upload)), time: $("time").value ? Number($("time").value) : null, lexicon: $("lexicon").value || null };
  const made = await task.run("/reviews", form, "Reviewing");
  if (made) location.hash = made.id;
}));
stepper($("steps"), (count) => showTurn(at + count));
$("games").onchange = guarded($("notes"), () => showGame($("games").selectedIndex));
$("mistake").onclick = () => showTurn(mistakes().find((n) => n > at) ?? mistakes()[0]);
$("gcg").onclick = () => download("reviewed.gcg", game.gcg);
$("analyse").onclick = () => {
  sessionStorage.handed = JSON.stringify({ gcg: game.gcg, turn: game.turns[at]?.turn });
  location.assign("/");
};
onhashchange = guarded($("main"), route);
onhashchange();
$("lexicon").append(...options((await api("/lexicons")).lists));

import { Board } from "/static/board/board.js";
import { GameList } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { chancePlot } from "../../components/plots.js";
import { Rack } from "../../components/scrabble/rack.js";
import { Stepper } from "../../components/stepper.js";
import { table, wideTable } from "../../components/table.js";
import { idInAddress, navigate, onAddress } from "../../lib/address.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note, options, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { download, upload, whenOpened } from "../../lib/files.js";
import { capitalised, counted, percent, signed } from "../../lib/text.js";

const board = $("board", Board);
const task = $("job", Job);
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
  const turn = turns[at] ?? {
    turn: 0,
    seat: 0,
    rack: "",
    name: "",
    laid: [],
    tiles: [],
    scores: [0, 0],
    best: [],
    win: 0.5,
    luck: null,
  };
  const old = new Map(
    turns
      .slice(0, at)
      .flatMap((each) => (each.withdrawn ? [] : each.laid.map(([row, column, tile]) => [`${row},${column}`, tile]))),
  );
  const tiles = layout.map((line, row) => [...line].map((_, column) => old.get(`${row},${column}`) ?? ""));
  board.show({ layout, board: tiles }, { shown: turn.laid });
  $("held", Rack).show(turn.tiles);
  $("who").textContent =
    `Turn ${turn.turn}: ${sides[turn.seat].name}, ${(turn.seat ? turn.scores.toReversed() : turn.scores).join(" to ")}`;
  $("verdict").textContent = verdict(turn);
  const listed = [turn, ...turn.best];
  const rows = listed.map((x, n) => [["Played", "Best"][n] ?? "", x.name, x.score, x.leave, percent(x.win)]);
  const point = (n) => board.overlay({ shown: (listed[n] ?? turn).laid });
  refill($("options"), table([["", "Move", "Score", "Leave", "Win"], rows], { choose: point, point }));
  const chances = [game.split.start, ...turns.map((each) => (each.seat ? 1 - each.win : each.win))];
  const label = `${sides[0].name}'s chance of winning. Dots are mistakes.`;
  fill(
    $("graph"),
    chancePlot(
      label,
      chances,
      mistakes().map((n) => n + 1),
      at + 1,
      (n) => showTurn(n - 1),
    ),
  );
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
    x.turn,
    game.sides[x.seat].nickname,
    x.rack,
    x.name,
    x.score,
    percent(x.win),
    x.mistake ?? "",
    x.mistake ? percent(x.win_cost) : "",
  ]);
  fill(
    $("turns"),
    wideTable([["", "Player", "Rack", "Move", "Score", "Win", "Mistake", "Cost"], rows], { choose: jumpTo }),
  );
  showTurn(0);
}

function playerCard(player, games) {
  const choose = guarded($("season"), async (n) => {
    const [file, turn] = player.costliest[1][n];
    await showGame(games.findIndex((each) => each.file === file));
    jumpTo(game.turns.findIndex((each) => each.turn === Number(turn)));
  });
  return el(
    "section",
    { class: "card" },
    el("h2", {}, player.name),
    el("p", {}, player.mistakes),
    player.costliest && [wideTable(player.costliest, { choose }), el("p", {}, player.words)],
    el("h3", {}, "Luck"),
    player.luck && wideTable(player.luck),
    player.fortune.map((sentence) => el("p", {}, sentence)),
  );
}

async function route() {
  const id = idInAddress();
  const found = id && (await api(`/reviews/${id}`));
  [$("lobby").hidden, $("report").hidden] = [Boolean(id), !id];
  if (!id) return $("reviews", GameList).show({ kind: "review", count: 10 });
  fill($("games"), options(found.games.map(({ title, file }) => `${title}: ${file}`)));
  fill($("notes"), found.notes.map(note));
  const summary = el(
    "section",
    { class: "card" },
    el("h2", {}, counted(found.games.length, "game")),
    wideTable(found.table),
  );
  fill(
    $("season"),
    summary,
    found.players.map((player) => playerCard(player, found.games)),
  );
  for (const kind of ["html", "csv"]) $(kind).href = `/api/reviews/${id}/report.${kind}`;
  await showGame(0);
}

whenOpened(
  $("open"),
  guarded($("new"), async (files) => {
    [$("lobby").hidden, $("report").hidden] = [false, true];
    files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const form = {
      files: await Promise.all(files.map(upload)),
      time: $("time").value ? Number($("time").value) : null,
      lexicon: $("lexicon").value || null,
    };
    const made = await task.run("/reviews", form, "Reviewing");
    if (made) navigate(`/review/${made.id}`);
  }),
);
$("steps", Stepper).onStep = (count) => showTurn(at + count);
$("games").onchange = guarded($("notes"), () => showGame($("games").selectedIndex));
$("mistake").onclick = () => showTurn(mistakes().find((n) => n > at) ?? mistakes()[0]);
$("gcg").onclick = () => download("reviewed.gcg", game.gcg);
$("analyse").onclick = guarded($("notes"), async () => {
  const file = await upload(new File([game.gcg], game.file));
  const made = await api("/scrabble/analyses", {
    file,
    lexicon: game.lexicon,
    turn: game.turns[at]?.turn,
    brief: true,
  });
  location.assign(`/analysis/${made.id}?at=${made.at}`);
});
onAddress(guarded($("main"), route));
guarded($("new"), async () => {
  const made = !idInAddress() && (await task.resume("Reviewing"));
  if (made) navigate(`/review/${made.id}`);
})();
$("lexicon").append(...options((await api("/lexicons")).lists));

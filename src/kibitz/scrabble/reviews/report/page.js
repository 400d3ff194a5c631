// This runs after the board's script, in one module with it.
// Names and notes reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
const moveName = (move) => (move === "-" ? "pass" : move.replace(/^-/, "exchange "));
const tilesOf = (text) => (text.match(/\[.*?\]|./gu) ?? []).map((x) => x.replace(/[[\]]/g, ""));
const sources = [...document.querySelectorAll("script.game")];
let game;
let at = 0;

function element(name, text = "", className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function shape(name, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  node.textContent = text;
  return node;
}

function whenChosen(row, action) {
  row.tabIndex = 0;
  row.onclick = action;
  row.onkeydown = (event) => event.key === "Enter" && action();
}

function tableRow(cells, action) {
  const row = element("tr");
  row.append(...cells.map((text) => element(action ? "td" : "th", text)));
  if (action) whenChosen(row, action);
  return row;
}

// Rows, columns and tiles.
function placed(move) {
  const found = /^(?:(\d+)([A-Z])|([A-Z])(\d+)) (.+)/.exec(move);
  if (!found) return [];
  const row = (found[1] ?? found[4]) - 1;
  const column = (found[2] ?? found[3]).charCodeAt(0) - 65;
  return tilesOf(found[5])
    .map((letter, n) => (found[1] ? [row, column + n, letter] : [row + n, column, letter]))
    .filter(([, , letter]) => letter !== ".");
}

// The board before a turn, with a move on it, and perhaps a better one.
function drawBoard(board, number, move, best = "") {
  const earlier = game.turns.slice(0, number).filter((turn) => !turn.withdrawn);
  const tiles = game.layout.map((line) => [...line].map(() => ""));
  for (const [row, column, tile] of earlier.flatMap((turn) => placed(turn.move))) tiles[row][column] = tile;
  board.show({ layout: game.layout, board: tiles }, { laid: placed(move), second: placed(best) });
  board.setAttribute("aria-label", `The board, with ${[move, best].filter(Boolean).map(moveName).join(" and ")}`);
  return board;
}

// The move to show beside the one that was made.
const betterMove = (turn) => (["mistake", "unsure"].includes(turn.verdict) ? turn.best[0] : undefined);

function colourKey(turn) {
  const name = (made) => moveName(made.display || made.move);
  const best = betterMove(turn);
  return best ? ["Played: ", element("span", name(turn), "key"), " Best: ", element("span", name(best), "key better"), element("br")] : [];
}

function figure(turn, number) {
  const [whole, caption, board] = [element("figure"), element("figcaption"), element("k-board")];
  const held = turn.rack ? `, with ${turn.rack}` : "";
  caption.append(`Turn ${turn.turn}: ${game.sides[turn.seat].name}${held}`, element("br"), ...colourKey(turn), turn.sentences);
  whole.append(drawBoard(board, number, turn.move, betterMove(turn)?.move), caption);
  whenChosen(whole, () => jumpTo(number));
  return whole;
}

// What decided the game, each with its place among the turns.
function moments() {
  const rowOf = ({ turn, seat }) => game.turns.findIndex((each) => each.turn === turn && each.seat === seat);
  return (game.story?.moments ?? []).map((moment) => ({ ...moment, row: rowOf(moment) }));
}

function momentItem({ row, text }) {
  const item = element("li", text);
  whenChosen(item, () => showTurn(row));
  return item;
}

function drawGraph() {
  const x = (n) => 34 + (356 * (n + 1)) / Math.max(game.turns.length, 1);
  const y = (chance) => 122 - 114 * chance;
  const first = game.turns.map((turn) => (turn.seat ? 1 - turn.win : turn.win));
  const chances = [game.split.start, ...first];
  const points = chances.map((chance, n) => `${x(n - 1)},${y(chance)}`);
  const graph = byId("graph");
  graph.replaceChildren(
    ...[0, 0.5, 1].flatMap((level) => [
      shape("line", { x1: 34, x2: 390, y1: y(level), y2: y(level) }),
      shape("text", { x: 2, y: y(level) + 4 }, `${100 * level}%`),
    ]),
    shape("line", { class: "cursor", x1: x(at), x2: x(at), y1: y(0), y2: y(1) }),
    shape("polyline", { points: points.join(" ") }),
    ...game.turns.flatMap((turn, n) => (turn.mistake ? [shape("circle", { cx: x(n), cy: y(first[n]), r: 3.5 })] : [])),
    ...moments().map(({ row, kind, text }, n) => {
      // A draw comes before its move. Two marks on one turn so stay apart.
      const across = x(kind === "draw" ? row - 0.5 : row);
      const height = y(kind === "draw" ? (chances[row] + chances[row + 1]) / 2 : first[row]);
      const up = height + (height < 65 ? 1 : -1) * (kind === "draw" ? 14 : 28);
      const mark = shape("g", { class: `moment ${kind}` });
      mark.append(
        shape("title", {}, text),
        shape("line", { x1: across, x2: across, y1: height, y2: up }),
        shape("rect", { x: across - 6, y: up - 6, width: 12, height: 12, rx: 2 }),
        shape("text", { x: across, y: up + 3.5 }, n + 1),
      );
      return mark;
    }),
  );
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect();
    const place = (400 * (event.clientX - box.left)) / box.width;
    showTurn(Math.round(((place - 34) * game.turns.length) / 356) - 1);
  };
}

function verdict(turn) {
  const luck = turn.luck === null ? "" : ` The draw${turn.drawn && ` of ${turn.drawn}`} was worth ${turn.luck_text}.`;
  return turn.sentences + luck;
}

function unseenTiles(turn) {
  const tiles = tilesOf(turn.unseen);
  const groups = [...new Set(tiles)].map((tile) => tile.repeat(tiles.filter((other) => other === tile).length));
  return tiles.length ? `${tiles.length} unseen: ${groups.join(" ")}` : "";
}

function showTurn(number) {
  at = Math.min(Math.max(number, 0), game.turns.length - 1);
  const turn = game.turns[at];
  byId("viewer").style.display = turn ? "" : "none";
  if (!turn) return;
  const scores = turn.seat ? [...turn.scores].reverse() : turn.scores;
  byId("who").textContent = `Turn ${turn.turn}: ${game.sides[turn.seat].name}, ${scores.join(" to ")}`;
  byId("rack").replaceChildren(...tilesOf(turn.rack).map((tile) => element("b", tile)), turn.rack_deduced ? " (deduced)" : "");
  byId("unseen").textContent = unseenTiles(turn);
  byId("annotations").replaceChildren(...turn.notes.map((note) => element("p", note)));
  byId("verdict").replaceChildren(...colourKey(turn), verdict(turn));
  byId("verdict").className = turn.mistake ? "bad" : "";
  const options = [["Played", turn], ...turn.best.map((option, n) => [n ? "" : "Best", option])];
  const rows = options.map(([label, { move, display, score, leave, win }], n) =>
    tableRow([label, moveName(display || move), score, leave, percent(win)], () => {
      rows.forEach((row, other) => row.classList.toggle("shown", other === n));
      drawBoard(byId("board"), at, ...(n ? ["", move] : [move, betterMove(turn)?.move]));
    }),
  );
  byId("options").replaceChildren(tableRow(["", "Move", "Score", "Leave", "Win"]), ...rows);
  rows[0].click();
  drawGraph();
}

function jumpTo(number) {
  showTurn(number);
  byId("games").scrollIntoView();
}

function showGame(number) {
  game = JSON.parse(sources[number].textContent);
  byId("games").selectedIndex = number;
  byId("sentence").textContent = game.sentence;
  byId("legend").textContent = `${game.sides[0].name}'s chance of winning. Dots are mistakes, and numbers mark what decided the game.`;
  byId("moments").replaceChildren(...moments().map(momentItem));
  const rows = game.turns.map((turn, n) => {
    const costs = turn.mistake ? [percent(turn.win_cost), turn.equity_cost.toFixed(1)] : ["", ""];
    const facts = [turn.turn, game.sides[turn.seat].nickname, turn.rack, moveName(turn.display || turn.move), turn.score];
    return tableRow([...facts, percent(turn.win), turn.luck_text, ...costs, turn.label], () => jumpTo(n));
  });
  const headings = ["", "Player", "Rack", "Move", "Score", "Win", "Luck", "Cost", "Points", "Verdict"];
  byId("turns").replaceChildren(tableRow(headings), ...rows);
  const figures = game.turns.flatMap((turn, n) => (turn.mistake ? [figure(turn, n)] : []));
  byId("gallery").hidden = !figures.length;
  byId("gallery").lastChild.replaceChildren(...figures);
  const remarks = [...game.notes, ...game.warnings];
  byId("remarks").hidden = !remarks.length;
  byId("remarks").firstChild.textContent = `Notes and warnings (${remarks.length})`;
  byId("remarks").lastChild.replaceChildren(...remarks.map((text) => element("li", text)));
  showTurn(0);
}

function nextMistake() {
  const mistakes = game.turns.flatMap((turn, n) => (turn.mistake ? [n] : []));
  showTurn(mistakes.find((n) => n > at) ?? mistakes[0] ?? at);
}

const files = sources.map((source) => {
  const { file, title } = JSON.parse(source.textContent);
  byId("games").append(element("option", `${title}: ${file}`));
  return file;
});
document.querySelectorAll(".costliest tr:not(:first-child)").forEach((row) => {
  const [file, turn] = [...row.cells].map((cell) => cell.textContent);
  if (files.filter((name) => name === file).length !== 1) return;
  whenChosen(row, () => {
    showGame(files.indexOf(file));
    jumpTo(game.turns.findIndex((each) => each.turn === Number(turn)));
  });
});
byId("games").onchange = (event) => showGame(event.target.selectedIndex);
byId("back").onclick = () => showTurn(at - 1);
byId("forward").onclick = () => showTurn(at + 1);
byId("mistake").onclick = nextMistake;
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target !== byId("games")) showTurn(at + step);
};
if (sources.length) showGame(0);

import { Plays } from "./analysis-plays.js";
import { api } from "./api.js";
import { $, ask, confirmation, el, fill, guarded, isTyping, note, refill, stepper, valuesOf } from "./dom.js";
import { copy, download, upload, whenOpened } from "./files.js";
import { lexiconPicker } from "./lexicons.js";
import { FULL_RACK, boardOf, lineName, tilesOf } from "./notation.js";
import { lineCells, moveEntry, showPlayers, showUnseen } from "./scrabble-panels.js";
import { Variations } from "./variations.js";

const LOST_CHALLENGE = "#unsuccessful-challenge";
const TURNS = ["play", "exchange", "pass"];
const MOST_UNDONE = 200;

let tree = Variations.from(null);
let queue = Promise.resolve();
const earlier = [];
const { board, move } = moveEntry(() => tree.lexicon, false);
const table = $("board").parentNode;
const plays = new Plays(board, (text) => change(table, (next) => play(next, { move: text })));

// Changes run in turn, each on a copy, so that one that is refused leaves everything as it was.
function change(place, action, undoable = true) {
  queue = queue.then(guarded(place, async () => {
    const copied = new Variations(structuredClone({ ...tree }));
    const next = (await action(copied)) ?? copied;
    const { edits, ...node } = next.node;
    const position = await api("/scrabble/position", { cgp: node.cgp, lexicon: next.lexicon, ...edits });
    next.nodes[next.at] = { ...node, cgp: position.cgp };
    next.lexicon = position.lexicon;
    const following = next.nodes[node.next]?.line;
    if (edits?.rack !== undefined && TURNS.includes(following?.kind)) following.rack = position.rack;
    if (undoable && tree.node.cgp) earlier.push(tree);
    earlier.splice(0, earlier.length - MOST_UNDONE);
    tree = next;
    const focused = document.activeElement;
    show(position);
    if (!focused.checkVisibility()) $("engine").focus({ preventScroll: true });
  }));
  return queue;
}

const look = (action) => {
  board.clear();
  return change($("game"), action, false);
};
const linesOf = (of, path) => path.map((index) => of.nodes[index].line);
const sheet = ({ nodes, lexicon, names, played_with }, lines) => api("/scrabble/sheet", { cgp: nodes[0].cgp, lexicon, names, played_with, lines });

async function addLine(next, line) {
  const { rows } = await sheet(next, [...linesOf(next, next.path()), line]);
  next.add(rows.at(-1));
  if (next.node.total === rows.at(-1).total) return;
  for (const path of next.ends(next.at).map((end) => next.path(end))) {
    const amended = await sheet(next, linesOf(next, path));
    path.forEach((index, n) => Object.assign(next.nodes[index], amended.rows[n]));
  }
}

async function play(next, line) {
  await addLine(next, { seat: next.node.mover, rack: board.position.rack, ...line });
  $("recorded").value = "";
  board.clear();
}

// A new start, from the position in hand.
async function restart(next, edits) {
  const advice = note("To correct a score instead, step back and play that move again, with Scored as.");
  if (next.nodes.length > 1 && !(await ask("Leave this score sheet, and start one from here?", advice, confirmation("Start anew")))) return next;
  const names = next.node.mover ? next.names.toReversed() : next.names;
  const fresh = Variations.from(next.node.cgp, { names, lexicon: next.lexicon });
  fresh.node.edits = edits;
  return fresh;
}

function show(position) {
  const { line, mover } = tree.node;
  const scores = mover ? position.scores.toReversed() : position.scores;
  board.show(position, line?.kind === "play" ? line.move : "");
  plays.show(position);
  showPlayers(tree.names, scores, mover);
  showUnseen(position);
  showSheet();
  if (document.activeElement !== $("rack") || $("rack").dataset.node !== String(tree.at)) $("rack").value = position.rack;
  $("rack").dataset.node = tree.at;
  $("cgp").value = position.cgp;
  $("undo").disabled = !earlier.length;
  $("challenges").hidden = line?.kind !== "play";
  menu.value = tree.lexicon.toLowerCase();
  const { first, second, one, two } = $("sides").elements;
  [first.value, second.value, one.value, two.value] = [...tree.names, ...scores];
  const { seat, move: left } = $("extra").elements;
  fill(seat, tree.names.map((name, value) => el("option", { value }, name)));
  seat.value = 1 - mover;
  left.value = position.bag ? "" : position.rack + (tilesOf(position.rack + position.unseen).length > FULL_RACK ? "" : position.unseen);
  remember();
}

function showSheet() {
  const visit = (index) => () => look((next) => next.visit(index));
  const items = tree.line().map((index) => {
    const { line, total, parent } = tree.nodes[index];
    const tiles = boardOf(tree.nodes[parent].cgp);
    const others = tree.children(parent).filter((other) => other !== index);
    const row = { class: "line", "aria-current": index === tree.at, title: line.notes.join("\n") || null, onclick: visit(index) };
    const variations = others.map((other) => el("button", { onclick: visit(other) }, lineName(tree.nodes[other].line, tiles)));
    return el("li", {}, el("button", row, lineCells(line, total, tree.names, tiles)), others.length > 0 && el("div", { class: "others" }, "or ", variations));
  });
  refill($("sheet"), items);
  const current = $("sheet").querySelector("[aria-current=true]");
  $("sheet").scrollTop = (current?.offsetTop ?? 0) - $("sheet").clientHeight / 2;
}

// The address holds the position. The whole game is kept for this tab, and for the next visit.
function remember() {
  const address = new URLSearchParams({ cgp: tree.node.cgp, lexicon: tree.lexicon });
  history.replaceState({ tree: { ...tree } }, "", `#${address}`);
  sessionStorage.analysis = JSON.stringify({ version: 1, tree });
  if (!tree.linked && (tree.nodes.length > 1 || earlier.length)) localStorage.analysis = sessionStorage.analysis;
}

async function recalled() {
  const [address, handed] = [new URLSearchParams(location.hash.slice(1)), JSON.parse(sessionStorage.handed ?? "null")];
  delete sessionStorage.handed;
  if (handed) return fromFile(new File([handed.gcg], "the game"), handed.turn);
  if (history.state?.tree) return new Variations(history.state.tree);
  if (address.has("cgp")) return Variations.from(address.get("cgp"), { lexicon: address.get("lexicon"), linked: true });
  const kept = sessionStorage.analysis ?? localStorage.analysis;
  return kept && !tree.node.cgp ? new Variations(JSON.parse(kept).tree) : undefined;
}

async function fromFile(file, turn = 1) {
  const game = await api("/scrabble/gcg", { file: await upload(file), lexicon: tree.lexicon });
  const opened = Variations.from(game.cgp, { ...game, lexicon: game.lexicon ?? tree.lexicon });
  const turns = opened.nodes.filter((node) => TURNS.includes(node.line?.kind));
  opened.visit(turns[turn - 1]?.parent ?? 0);
  board.position && board.clear();
  $("trial").textContent = game.warnings.length ? `In the file, ${game.warnings.slice(0, 3).join("; ")}.` : "";
  return opened;
}

function fromText(text) {
  if (/^\s*(#player|>.*:)/m.test(text)) return fromFile(new File([text], "the game"));
  return Variations.from(text, { lexicon: /\blex /.test(text) ? null : tree.lexicon });
}

const submitted = (form, place, action) => {
  form.onsubmit = (event) => {
    event.preventDefault();
    change(place, action);
  };
};
const lastSeat = (next) => next.node.line.seat;

submitted($("entry"), table, (next) => play(next, { move: move(), score: $("recorded").value ? Number($("recorded").value) : null }));
submitted($("load"), $("files"), () => fromText($("cgp").value));
submitted($("extra"), $("game"), (next) => addLine(next, { ...valuesOf($("extra")), seat: Number($("extra").elements.seat.value) }));
submitted($("sides"), $("game"), (next) => {
  const { first, second, one, two } = valuesOf($("sides"));
  const scores = next.node.mover ? [two, one] : [one, two];
  next.names = [first.trim() || "Player 1", second.trim() || "Player 2"];
  return String(scores) === String(board.position.scores) ? next : restart(next, { scores });
});
$("rack").oninput = () => {
  const rack = $("rack").value;
  if (!/\[[^\]]*$/.test(rack)) change(table, (next) => void (next.node.edits = { rack }), false);
};
$("place").onclick = () => change(table, (next) => restart(next, { place: move() }));
$("off").onclick = () => change($("game"), (next) => addLine(next, { kind: "withdrawn", seat: lastSeat(next) }));
$("stood").onclick = () => change($("game"), (next) => addLine(next, { kind: "challenge", seat: lastSeat(next) }));
$("lost").onclick = () => change($("game"), (next) => play(next, { move: "-", notes: [LOST_CHALLENGE] }));
$("undo").onclick = () => look(() => earlier.pop());
$("fresh").onclick = () => change($("files"), (next) => Variations.from(null, { lexicon: next.lexicon }));
$("link").onclick = guarded($("files"), () => copy(location.href, $("link")));
$("save").onclick = guarded($("files"), async () => {
  const { gcg } = await sheet(tree, linesOf(tree, tree.line()));
  if (!gcg) throw new Error("a GCG starts from an empty board; copy this position's CGP or link instead");
  download("game.gcg", gcg);
});
stepper($("steps"), (count) => look((next) => next.step(count)));
whenOpened($("open"), ([file]) => change(table, async () => (/\.cgp$/i.test(file.name) ? fromText(await file.text()) : fromFile(file))));
addEventListener("hashchange", () => change(table, recalled));
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (isTyping(event) && event.target !== $("cgp")) return;
  event.preventDefault();
  change(event.target === $("cgp") ? $("files") : table, () => fromText(text));
});
addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event)) $("undo").click();
});

const menu = await lexiconPicker($("lists"), async (lexicon) => {
  await change($("files"), (next) => Object.assign(next, { lexicon, played_with: null }));
  menu.value = tree.lexicon.toLowerCase();
}, { forPlay: true });
await change(table, recalled);
if (!tree.node.cgp) {
  const problem = document.querySelector(".error");
  await change(table, () => {});
  if (problem && tree.node.cgp) table.append(problem);
}

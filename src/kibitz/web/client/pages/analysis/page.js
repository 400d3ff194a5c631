import { Plays } from "../../components/scrabble/plays.js";
import { api } from "../../lib/api.js";
import { $, ask, confirmation, el, fill, guarded, isTyping, note, refill, stepper, valuesOf } from "../../lib/dom.js";
import { copy, download, upload, whenOpened } from "../../lib/files.js";
import { lexiconPicker } from "../../components/scrabble/lexicons.js";
import { FULL_RACK, boardOf, holds, lineName, tilesOf, usedTiles } from "../../components/scrabble/notation.js";
import { lineCells, moveEntry, showPlayers, showUnseen } from "../../components/scrabble/panels.js";
import { Variations } from "../../components/scrabble/variations.js";

const TURNS = ["play", "exchange", "pass", "lost turn"];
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
    const { edits } = next.node;
    delete next.node.edits;
    const position = await api("/scrabble/position", { cgp: next.node.cgp, lexicon: next.lexicon, ...edits });
    next.lexicon = position.lexicon;
    next.node.cgp = position.cgp;
    if (edits?.rack !== undefined && next.nodes.length > 1 && fillInRack(next, position.rack)) {
      await playOut(next);
      next.node.cgp = position.cgp;
    }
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

// A typed rack completes the next turn's. If that is known, or the move rules this one out, it is
// only a what-if, and a move that is played from it starts a variation.
function fillInRack(next, rack) {
  const turn = next.line().slice(next.path().length).map((index) => next.nodes[index]).find((node) => TURNS.includes(node.line.kind));
  if (!turn) {
    if (next.at) next.node.line.next_rack = rack;
    return next.at > 0;
  }
  const used = usedTiles(turn.line.move);
  if (!holds(rack, used) || !(turn.typed || tilesOf(turn.line.rack).length <= used.length)) return false;
  [turn.line.rack, turn.typed] = [rack, true];
  return true;
}

async function playOut(next) {
  const { rows } = await api("/scrabble/sheet", next.form);
  rows.forEach((row, n) => Object.assign(next.nodes[n + 1], row));
  return next;
}

// The same move again amends the row that it made before.
async function addLine(next, line) {
  const added = next.nodes.push({ line, parent: next.at }) - 1;
  const twin = (await playOut(next)).twinOf(added);
  if (twin) {
    const { rack, score } = next.nodes.pop().line;
    const { line: old } = next.nodes[twin];
    // A player's later totals were written down for the old score, so now they follow from this one.
    const later = [...next.nodes.keys()].filter((index) => next.path(index).includes(twin)).map((index) => next.nodes[index].line);
    if (score !== old.score || old.adjustment) for (const each of later) if (each.seat === old.seat) each.adjustment = 0;
    Object.assign(old, { rack, score });
    await playOut(next);
  }
  next.visit(twin ?? added);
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
  sessionStorage.analysis = JSON.stringify({ version: 2, tree });
  if (!tree.linked && (tree.nodes.length > 1 || earlier.length)) localStorage.analysis = sessionStorage.analysis;
}

async function recalled() {
  const [address, handed] = [new URLSearchParams(location.hash.slice(1)), JSON.parse(sessionStorage.handed ?? "null")];
  delete sessionStorage.handed;
  if (handed) return fromFile(new File([handed.gcg], "the game"), handed.turn);
  if (history.state?.tree) return restored(history.state.tree);
  if (address.has("cgp")) return Variations.from(address.get("cgp"), { lexicon: address.get("lexicon"), linked: true });
  const kept = sessionStorage.analysis ?? localStorage.analysis;
  return kept && !tree.node.cgp ? restored(JSON.parse(kept).tree) : undefined;
}

// Version 1 had the rack after a line only in its position. Playing it out brings the rest up to date.
async function restored(data) {
  const next = new Variations(data);
  if (next.header) return next;
  next.header = [];
  for (const { line, cgp } of next.nodes.slice(1)) line.next_rack = cgp.split(" ")[1].split("/")[0];
  return playOut(next).catch(() => next);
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
  const names = [first.trim() || "Player 1", second.trim() || "Player 2"];
  if (String(names) !== String(next.names)) Object.assign(next, { names, players: null });
  return String(scores) === String(board.position.scores) ? next : restart(next, { scores });
});
$("rack").oninput = () => {
  const rack = $("rack").value;
  if (!/\[[^\]]*$/.test(rack)) change(table, (next) => void (next.node.edits = { rack, rack_size: next.node.size }), false);
};
$("place").onclick = () => change(table, (next) => restart(next, { place: move() }));
$("off").onclick = () => change($("game"), (next) => addLine(next, { kind: "withdrawn", seat: lastSeat(next) }));
$("stood").onclick = () => change($("game"), (next) => addLine(next, { kind: "challenge", seat: lastSeat(next) }));
$("lost").onclick = () => change($("game"), (next) => play(next, { kind: "lost turn", move: "-" }));
$("undo").onclick = () => look(() => earlier.pop());
$("fresh").onclick = () => change($("files"), (next) => Variations.from(null, { lexicon: next.lexicon }));
$("link").onclick = guarded($("files"), () => copy(location.href, $("link")));
$("save").onclick = guarded($("files"), async () => {
  const { gcg } = await api("/scrabble/sheet", { ...tree.form, end: tree.line().at(-1) ?? 0 });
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

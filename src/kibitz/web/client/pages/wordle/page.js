import { GameList, showMissing } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { idInAddress, navigate, onAddress } from "../../lib/address.js";
import { api, CONFLICT, isRefusal, NOT_FOUND, newKey } from "../../lib/api.js";
import { $, el, fill, isTyping, note, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { copy } from "../../lib/files.js";
import { inTurn } from "../../lib/turns.js";
import { advice } from "./advice.js";

/** @import { Hint } from "./advice.js" */
/**
 * @typedef {object} Game
 * @property {string} id
 * @property {number} revision
 * @property {string} title
 * @property {boolean} elsewhere Whether its colours are entered, from a puzzle elsewhere.
 * @property {[word: string, colours: string][]} clues
 * @property {Record<string, string>} keyboard
 * @property {boolean} hard
 * @property {boolean} can_switch
 * @property {boolean} over
 * @property {boolean} won
 * @property {string} [answer]
 * @property {string} [grid]
 */

const [LENGTH, TRIES] = [5, 6];
/** @type {Record<string, string>} */
const MARKS = { "-": "not in the word", Y: "elsewhere in the word", G: "in its place" };
/** @type {Record<string, string>} */
const SIGNS = { Enter: "↵", Backspace: "⌫" };
const KEYS = [[..."qwertyuiop"], [..."asdfghjkl"], ["Enter", ..."zxcvbnm", "Backspace"]];
const [grid, hard, searching] = [$("grid"), $("hard", HTMLInputElement), $("searching", Job)];
const queue = inTurn();
/** @type {Game | null} Null until the first guess, which starts one. */
let game = null;
let typed = "";

/** Keys and clicks are taken in order, however slow the server is. @param {() => unknown} action */
const attempt = (action) => queue(guarded($("messages"), action));
const clues = () => game?.clues ?? [];
const hasRoom = () => !game?.over && clues().length < TRIES;

/** @param {number} row @param {number} column */
function cell(row, column) {
  if (row === clues().length && hasRoom()) {
    const kind = [column < typed.length && "typed", column === Math.min(typed.length, LENGTH - 1) && "next"];
    return el("div", { class: kind.filter(Boolean).join(" ") }, typed[column]);
  }
  if (row >= clues().length) return el("div");
  const [letter, mark] = clues()[row].map((text) => text[column]);
  const attributes = { "data-mark": mark, "aria-label": `${letter}, ${MARKS[mark]}` };
  const onclick = () => attempt(() => send("intents", { do: "colour", row, column }));
  return game?.elsewhere
    ? el("button", { ...attributes, onclick }, letter)
    : el("div", { ...attributes, role: "img" }, letter);
}

function drawGrid() {
  refill(
    grid,
    Array.from({ length: LENGTH * TRIES }, (_, n) => cell(Math.floor(n / LENGTH), n % LENGTH)),
  );
}

function status() {
  if (game?.over) return game.won ? `Solved in ${clues().length}.` : `The answer was ${game.answer?.toUpperCase()}.`;
  if (!game?.elsewhere)
    return clues().length ? `Guess ${clues().length + 1} of ${TRIES}.` : "Type a word, and press Enter.";
  return clues().length ? "Click a tile, or press 1 to 5, to colour it." : "Type a word that you guessed.";
}

/** @param {Game | null} answer */
function show(answer) {
  game = answer;
  /** @param {string} key */
  const button = (key) => {
    const attributes = { tabindex: -1, "data-mark": game?.keyboard[key], "aria-label": key in SIGNS ? key : null };
    return el("button", { ...attributes, onclick: () => attempt(() => press(key)) }, SIGNS[key] ?? key);
  };
  drawGrid();
  fill(
    $("keys"),
    KEYS.map((row) => el("div", {}, row.map(button))),
  );
  fill($("title"), game?.title ?? "Wordle");
  fill($("status"), status());
  hard.checked = game?.hard ?? hard.checked;
  hard.disabled = game?.can_switch === false;
  $("share").hidden = !game?.over;
  $("hints").hidden = Boolean(game?.over);
  searching.cancel();
  fill($("advice"), note(game?.elsewhere ? "Enter your guesses and their colours, and ask." : "Ask at any turn."));
}

async function open() {
  const id = idInAddress();
  $("missing").hidden = true;
  $("wordle").hidden = false;
  try {
    show(id ? await api(`/wordle/games/${id}`) : null);
  } catch (error) {
    if (!id || !isRefusal(error, NOT_FOUND)) throw error;
    $("wordle").hidden = true;
    await showMissing($("missing"), id, open);
  }
}

/** @param {"moves" | "intents"} route @param {object} fields */
async function send(route, fields) {
  try {
    show(await api(`/wordle/games/${game?.id}/${route}`, { revision: game?.revision, ...fields }));
  } catch (error) {
    if (isRefusal(error, CONFLICT) || isRefusal(error, NOT_FOUND)) await open();
    throw error;
  }
}

async function guess() {
  if (typed.length < LENGTH) throw new Error(`a guess has ${LENGTH} letters`);
  if (!game) {
    show(await api("/wordle/games", { hard: hard.checked }));
    history.replaceState(null, "", `/wordle/${/** @type {Game | null} */ (game)?.id}`);
  }
  await send("moves", { move: typed });
  typed = "";
}

/** @param {string} key A letter, a column's number, Enter or Backspace. */
async function press(key) {
  const last = game?.elsewhere ? clues().at(-1) : undefined;
  if (key === "Enter") {
    if (typed) await guess();
  } else if (key === "Backspace") {
    if (!typed && last) {
      await send("intents", { do: "take back" });
      [typed] = last;
    }
    typed = typed.slice(0, -1);
  } else if (Number(key)) {
    if (last) await send("intents", { do: "colour", row: clues().length - 1, column: Number(key) - 1 });
  } else if (hasRoom()) {
    typed = (typed + key).slice(0, LENGTH);
  }
  drawGrid();
}

/** @param {object} fields */
const begin = (fields) =>
  attempt(async () => {
    const key = "daily" in fields ? "daily" : newKey();
    const { id } = await api("/wordle/games", { hard: hard.checked, key, ...fields });
    if (id !== idInAddress()) history.pushState(null, "", `/wordle/${id}`);
    typed = "";
    await open();
  });

// Letters go to the grid wherever the focus is. Enter stays with a control that was reached by Tab.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event) || $("wordle").hidden) return;
  const isOnControl = target instanceof Element && target.matches("a, button, summary, tr");
  if (key === "Enter" ? isOnControl : !/^([a-z1-5]|Backspace)$/i.test(key)) return;
  event.preventDefault();
  if (event.repeat && key === "Backspace" && !typed) return;
  grid.focus({ preventScroll: true });
  attempt(() => press(key in SIGNS ? key : key.toLowerCase()));
});
$("wordle").onclick = (event) => {
  if (event.detail && getSelection()?.isCollapsed) grid.focus({ preventScroll: true });
};

/** @param {string} word */
function choose(word) {
  typed = word;
  drawGrid();
  grid.focus();
}

const hint = guarded($("hints"), async () => {
  const form = { clues: clues().map((clue) => clue.join(":")), hard: hard.checked };
  fill($("advice"));
  /** @type {Hint | undefined} */
  const found = await searching.run("/wordle/hint", form, "Searching");
  if (found) fill($("advice"), ...advice(found, choose));
});
$("hint").onclick = () => queue(() => void hint());
$("daily").onclick = () => begin({ daily: true }).then(() => grid.focus());
$("elsewhere").onclick = () => begin({ elsewhere: true }).then(() => grid.focus());
$("new").onclick = () => {
  if (idInAddress()) navigate("/wordle");
  grid.focus();
};
$("share").onclick = guarded($("starts"), () => copy(`Kibitz Wordle ${game?.grid}`, $("share")));
hard.onchange = () => {
  const fields = { do: "hard", hard: hard.checked };
  attempt(() => (game ? send("intents", fields).finally(() => show(game)) : show(null)));
};
$("earlier").ontoggle = guarded($("earlier"), () => $("games", GameList).show({ kind: "wordle", count: 8 }));
grid.focus({ preventScroll: true });
onAddress(() =>
  attempt(() => {
    typed = "";
    return open();
  }),
);

import { jobIn } from "../../components/job.js";
import { table } from "../../components/table.js";
import { idInAddress, onAddress } from "../../lib/address.js";
import { api, CONFLICT } from "../../lib/api.js";
import { $, el, fill, note, refill } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { copy } from "../../lib/files.js";
import { counted } from "../../lib/text.js";

const [LENGTH, TRIES, LISTED] = [5, 6, 200];
const MARKS = { "-": "not in the word", Y: "elsewhere in the word", G: "in its place" };
const NEXT_MARK = { "-": "Y", Y: "G", G: "-" };
let game = null; // until the first guess, which starts one
let entered = [];
const task = jobIn($("hints"));
const isPlaying = () => document.querySelector("[name=mode]:checked").value === "play";
const clues = () => (isPlaying() ? (game?.clues ?? []) : entered);
const attempt = (action) => guarded($("entry"), action);

function cell(row, column) {
  const [word, colours] = clues()[row] ?? [row === clues().length ? $("word").value : "", ""];
  const [letter, mark] = [word[column], colours[column]];
  const attributes = { "data-mark": mark, "aria-label": mark && `${letter}, ${MARKS[mark]}` };
  if (isPlaying() || !mark) return el("div", { ...attributes, role: mark ? "img" : null }, letter);
  const onclick = () => {
    entered[row][1] = [...colours].with(column, NEXT_MARK[mark]).join("");
    changed();
  };
  return el("button", { ...attributes, onclick }, letter);
}

function press(key) {
  if (key === "↵") return $("entry").requestSubmit();
  if (key === "⌫" && !$("word").value && !isPlaying()) entered.pop();
  $("word").value = key === "⌫" ? $("word").value.slice(0, -1) : ($("word").value + key).slice(0, LENGTH);
  draw();
}

function draw() {
  const over = isPlaying() && game?.over;
  refill(
    $("grid"),
    Array.from({ length: LENGTH * TRIES }, (_, n) => cell(Math.floor(n / LENGTH), n % LENGTH)),
  );
  const key = (sign) =>
    el(
      "button",
      { tabindex: -1, "data-mark": isPlaying() ? game?.keyboard[sign] : null, onclick: () => press(sign) },
      sign,
    );
  fill(
    $("keys"),
    ["qwertyuiop", "asdfghjkl", "↵zxcvbnm⌫"].map((row) => el("div", {}, [...row].map(key))),
  );
  $("help").textContent = isPlaying() ? "Your guess" : "A word that you guessed; then press its letters to colour them";
  $("status").textContent = !over
    ? ""
    : game.won
      ? `Solved in ${game.clues.length}.`
      : `The answer was ${game.answer.toUpperCase()}.`;
  $("share").hidden = !over;
  $("daily").hidden = !isPlaying();
  $("hint").disabled = Boolean(over);
  $("hard").disabled = isPlaying() && Boolean(game?.clues.length) && !over;
}

function changed() {
  task.cancel();
  fill($("advice"), note(isPlaying() ? "Ask at any turn." : "Enter your guesses and their colours, and ask."));
  draw();
}

// A long list starts folded.
function wordList(id, words, noun) {
  return (
    words.length > 0 &&
    el(
      "details",
      { id, open: words.length <= LISTED ? "" : null },
      el("summary", {}, counted(words.length, noun)),
      el(
        "ul",
        { class: "words brief" },
        words.map((word) => el("li", {}, word.toUpperCase())),
      ),
    )
  );
}

function take(answer) {
  game = answer;
  if (game) $("hard").checked = game.hard;
  history.replaceState(null, "", game ? `/wordle/${game.id}` : "/wordle");
  changed();
}

const begin = async (daily) => take(await api("/wordle/games", { hard: $("hard").checked, daily }));

$("entry").onsubmit = attempt(async () => {
  const move = $("word").value.toLowerCase();
  if (move.length !== LENGTH) throw new Error(`a guess has ${LENGTH} letters`);
  if (isPlaying()) {
    if (!game) await begin(false);
    game = await api(`/wordle/games/${game.id}/moves`, { revision: game.revision, move }).catch(async (error) => {
      if (error.status === CONFLICT) take(await api(`/wordle/games/${game.id}`));
      throw error;
    });
  } else if (entered.length < TRIES) {
    entered.push([move, "-".repeat(LENGTH)]);
  }
  $("word").value = "";
  changed();
});
$("hint").onclick = guarded($("hints"), async () => {
  const found = await task.run(
    "/wordle/hint",
    { clues: clues().map((clue) => clue.join(":")), hard: $("hard").checked },
    "Searching",
  );
  if (!found) return;
  const { candidates, others, suggestions, notes } = found;
  const rows = suggestions.map((x) => [
    x.word.toUpperCase(),
    x.mean.toFixed(2),
    x.candidate ? "could be the answer" : "",
  ]);
  const choose = (n) => {
    $("word").value = suggestions[n].word;
    $("word").focus();
    draw();
  };
  fill(
    $("advice"),
    rows.length > 0 && table([["Guess", "Guesses to go", ""], rows], { choose }),
    notes.map(note),
    wordList("likely", candidates, "likely answer"),
    wordList("others", others, candidates.length ? "other possible word" : "possible word"),
  );
});
$("new").onclick = attempt(() => {
  entered = [];
  take(isPlaying() ? null : game);
  $("word").focus();
});
$("daily").onclick = attempt(() => begin(true));
$("share").onclick = attempt(() => copy(`Kibitz Wordle ${game.grid}`, $("share")));
$("hard").onchange = () => (isPlaying() ? take(null) : changed());
$("word").oninput = draw;
document.querySelector("fieldset").onchange = attempt(changed);
const route = attempt(async () => take(idInAddress() ? await api(`/wordle/games/${idInAddress()}`) : null));
changed();
onAddress(route);

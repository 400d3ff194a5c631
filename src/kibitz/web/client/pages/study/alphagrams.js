// A card of letters, whose words are typed one at a time.

import { Rack } from "../../components/scrabble/rack.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted } from "../../lib/text.js";
import { comesBack, offer, verdict } from "./desk.js";

/** @import { Card, Desk } from "./desk.js" */
/** @typedef {{ word: string, found: boolean, front: string[], back: string[], symbols: string, definition: string }} Solution */
/** @typedef {{ correct: boolean, solutions: Solution[], phonies: string[], wrong_hooks: string[], due: string }} Marking */

const WHY = { new: " This card is new.", due: "", changed: " This list has more than you have seen." };
const [field, hooks] = [$("guess", HTMLInputElement), $("hooks", HTMLInputElement)];

/** Hooks are in lower case, on either side of each word. @param {Marking} marking */
function solutionsOf({ solutions, wrong_hooks }) {
  const rows = solutions.map(({ word, found, front, back, symbols, definition }) => {
    const slip = wrong_hooks.includes(word) ? "Wrong hooks." : found ? "" : "Missed.";
    return [
      el("span", { class: "front" }, front.join(" ").toLowerCase()),
      el("b", { class: slip ? "finding mistake" : null }, word + symbols),
      el("span", { class: "back" }, back.join(" ").toLowerCase()),
      note(`${slip} ${definition}`.trim()),
    ];
  });
  return el("div", { class: "solutions" }, rows);
}

/** @param {Card & { tiles: string[] }} card @param {Desk} desk */
export function askAlphagram(card, desk) {
  /** @type {string[]} */
  const guesses = [];
  /** @type {Promise<unknown>} Guesses are sent in turn, so quick typing loses none. */
  let queue = Promise.resolve();
  let isOver = false;

  /** @param {Marking} marking */
  function reveal(marking) {
    [isOver, $("guessing").hidden] = [true, true];
    fill($("wanted"));
    fill($("guessed"));
    fill(
      $("marked"),
      marking.correct
        ? verdict("best", "Right")
        : verdict("mistake", guesses.some(Boolean) ? "Not quite" : "The answer"),
      solutionsOf(marking),
      marking.phonies.length > 0 && el("p", {}, `Not in ${desk.lexicon}: ${marking.phonies.join(", ")}.`),
      comesBack(marking.due),
    );
    const [next] = offer($("wordTools"), [
      ["Next", desk.next, "primary"],
      ["Remove", desk.remove, "quiet"],
    ]);
    next.focus();
    desk.answered(marking.correct);
  }

  /** @param {string} guess @param {boolean} final */
  async function send(guess, final) {
    if (isOver) return;
    const form = { text: [...guesses, guess].join(" "), final, hooks: hooks.checked, lexicon: desk.lexicon };
    /** @type {{ found: string[], phonies: string[], marking: Marking | null }} */
    const { found, phonies, marking } = await desk.whileShown(api(`/study/words/${card.id}/attempts`, form));
    guesses.push(guess);
    if (marking) return reveal(marking);
    $("wanted").textContent = `${found.length} of ${counted(card.count, "word")} so far.`;
    fill(
      $("guessed"),
      found.map((word) => el("li", { class: "finding best" }, `✓ ${word}`)),
      phonies.map((word) => el("li", { class: "finding mistake" }, `✗ ${word}`)),
    );
  }

  /** @param {string} guess @param {boolean} final */
  function inTurn(guess, final) {
    const done = queue.then(() => send(guess, final));
    queue = done.catch(() => {}); // its caller hears of a failure
    return done;
  }

  $("letters").style.setProperty("--count", String(card.tiles.length));
  $("letters", Rack).show(card.tiles);
  const form = hooks.checked ? " Give each with its hooks, as in S:CARE:DRSTX." : "";
  $("wanted").textContent = `Find ${counted(card.count, "word")}.${form}${WHY[card.why]}`;
  fill($("guessed"));
  fill($("marked"));
  [field.value, $("guessing").hidden] = ["", false];
  $("guessing").onsubmit = guarded($("alphagram"), async () => {
    const guess = field.value.trim();
    if (!guess) return;
    field.value = "";
    await inTurn(guess, false).catch((error) => {
      if (error.name !== "AbortError") field.value ||= guess;
      throw error;
    });
  });
  offer($("wordTools"), [
    ["Show the answer", () => inTurn("", true)],
    ["Skip", desk.skip, "quiet"],
    ["Remove", desk.remove, "quiet"],
  ]);
  return field;
}

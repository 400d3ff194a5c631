// What a hint found.

import { wideTable } from "../../components/table.js";
import { el, note } from "../../lib/dom.js";
import { counted, percent } from "../../lib/text.js";

/**
 * @typedef {object} Hint
 * @property {string[]} candidates
 * @property {string[]} others
 * @property {{ word: string, mean: number, risk: number | null }[]} suggestions
 * @property {Record<string, number>} chances
 * @property {string[]} notes
 */

const [OPEN, LISTED] = [60, 300];

/** Only what cannot happen is 0%, and only what must is 100%. @param {number} [value] */
function chance(value = 0) {
  if (value === 0 || value === 1) return percent(value, 0);
  return value < 0.001 ? "<0.1%" : value > 0.999 ? ">99.9%" : percent(value);
}

/** The likeliest come first. @param {string} id @param {string[]} words @param {string} noun @param {Hint} hint */
function wordList(id, words, noun, { chances }) {
  const listed = words.toSorted((a, b) => (chances[b] ?? 0) - (chances[a] ?? 0)).slice(0, LISTED);
  /** @param {string} word */
  const item = (word) =>
    el(
      "li",
      {},
      el("b", {}, word.toUpperCase()),
      " ",
      word in chances && el("span", { class: "note" }, chance(chances[word])),
    );
  return (
    words.length > 0 &&
    el(
      "details",
      { id, open: words.length <= OPEN ? "" : null },
      el("summary", {}, counted(words.length, noun)),
      el("ul", { class: "words" }, listed.map(item)),
      words.length > LISTED && note(`These are the likeliest ${LISTED}.`),
    )
  );
}

/** @param {Hint} hint @param {(word: string) => unknown} choose */
export function advice(hint, choose) {
  const { candidates, others, suggestions, chances, notes } = hint;
  const hasRisk = suggestions.some(({ risk }) => risk !== null);
  const headings = ["Guess", "Guesses to go", "Wins now", ...(hasRisk ? ["Risk"] : [])];
  const rows = suggestions.map(({ word, mean, risk }) =>
    [word.toUpperCase(), mean.toFixed(2), chance(chances[word]), chance(risk ?? 0)].slice(0, headings.length),
  );
  return [
    rows.length > 0 && wideTable([headings, rows], { choose: (n) => choose(suggestions[n].word) }),
    hasRisk && note("The risk is the chance of running out of tries."),
    notes.map(note),
    wordList("likely", candidates, "likely answer", hint),
    wordList("others", others, candidates.length ? "other possible word" : "possible word", hint),
  ];
}

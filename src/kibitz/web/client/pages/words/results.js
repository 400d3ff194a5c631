// What each kind of search found.

import { addedText } from "../../components/study-box.js";
import { wideTable } from "../../components/table.js";
import { api } from "../../lib/api.js";
import { el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted } from "../../lib/text.js";

/** @typedef {{ symbols?: Record<string, string>, definitions?: Record<string, string> }} Glosses */
/** @typedef {{ lexicon: string, source: string }} Asked `source` says where a card came from. */
/** @typedef {{ alphagram: string, words: string[], value: number, measured: boolean }} Ranked */

/** @param {Glosses} glosses @param {string} word */
const marked = ({ symbols }, word) => word + (symbols?.[word] ?? "");

/** @param {string} text @param {string} [kind] */
const verdict = (text, kind = "") => el("p", { class: `verdict ${kind}` }, text);

/** A count, and a button that adds the words to the study box. @param {string} text @param {string[]} words @param {Asked} asked */
function heading(text, words, asked) {
  const told = el("p", { class: "note wide", role: "status" }, text);
  const row = el("div", { class: "row small" }, told);
  const onclick = guarded(row, async () => {
    const added = addedText(await api("/study/cards", { words, ...asked }));
    const href = `/study?${new URLSearchParams({ kind: "words", lexicon: asked.lexicon })}`;
    fill(told, `${text} ${added} `, el("a", { href }, "Study"));
  });
  if (words.length) row.append(el("button", { onclick }, "Add to study"));
  return row;
}

/** @param {Glosses & { words: string[], count: number }} found @param {Asked} asked */
export function listed(found, asked) {
  const { words, count, definitions } = found;
  const more = count > words.length ? `; these are the first ${words.length.toLocaleString("en")}` : "";
  const top = heading(`${counted(count, "word")} in ${asked.lexicon}${more}.`, words, asked);
  if (definitions) {
    return [
      top,
      el("dl", {}, ...words.map((word) => [el("dt", {}, marked(found, word)), el("dd", {}, definitions[word])])),
    ];
  }
  const shown = words.map((word) => marked(found, word));
  const list = el("ul", { class: "words" }, ...shown.map((word) => el("li", {}, word)));
  list.style.setProperty("--word", `${0.8 * Math.max(2, ...shown.map((word) => word.length))}rem`);
  return [top, list];
}

/** @param {Glosses & { words: string[], invalid: string[] }} found @param {Asked} asked */
export const checked = (found, { lexicon }) =>
  found.words.flatMap((word) =>
    found.invalid.includes(word)
      ? verdict(`✗ ${word} is not in ${lexicon}`, "invalid")
      : [verdict(`✓ ${marked(found, word)} is in ${lexicon}`, "valid"), el("p", {}, found.definitions?.[word])],
  );

/** @param {Glosses & { word: string, valid: boolean, front: string[], back: string[] }} found @param {Asked} asked */
export const hooked = ({ word, valid, front, back, definitions }, { lexicon }) => [
  verdict(`Before ${word}: ${front.join(" ") || "none"}`),
  verdict(`After ${word}: ${back.join(" ") || "none"}`),
  valid ? el("p", {}, definitions?.[word]) : note(`${word} itself is not in ${lexicon}.`),
];

/** @param {{ ranked: Ranked[], games: number, notes: string[] }} found @param {Asked} asked */
export function ranked({ ranked, games, notes }, asked) {
  const digits = { minimumFractionDigits: games ? 1 : 0, maximumFractionDigits: games ? 1 : 0 };
  const rows = ranked.map((x, n) => [
    n + 1,
    x.alphagram,
    `${x.measured ? "" : "about "}${x.value.toLocaleString("en", digits)}`,
    x.words.join(" "),
  ]);
  const alphagrams = ranked.map((x) => x.alphagram);
  return [
    heading(`${counted(rows.length, "alphagram")} in ${asked.lexicon}.`, alphagrams, asked),
    ...notes.map(note),
    rows.length > 0 && wideTable([["", "Alphagram", games ? "Points" : "Ways", "Words"], rows]),
  ];
}

import { Lexicons } from "../../components/lexicons.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted } from "../../lib/text.js";

const verdict = (text) => el("p", { class: "verdict" }, text);

function listed({ words, count }) {
  const more = count > words.length ? `; these are the first ${words.length.toLocaleString("en")}` : "";
  const list = el(
    "ul",
    { class: "words" },
    words.map((word) => el("li", {}, word)),
  );
  list.style.setProperty("--word", `${0.8 * Math.max(2, ...words.map((word) => word.length))}rem`);
  return [note(`${counted(count, "word")}${more}.`), list];
}

const checked = ({ words, invalid }) =>
  words.map((word) =>
    verdict(invalid.includes(word) ? `✗ ${word} is not in ${menu.value}` : `✓ ${word} is in ${menu.value}`),
  );

const hooked = ({ word, valid, front, back }) => [
  verdict(`Before ${word}: ${front.join(" ") || "none"}`),
  verdict(`After ${word}: ${back.join(" ") || "none"}`),
  !valid && note(`${word} itself is not in ${menu.value}.`),
];

// Each search's help, route, further fields and display.
const KINDS = {
  check: ["One word, or several", "check", {}, checked],
  anagram: ["Words that use all these letters; ? is a blank", "anagram", {}, listed],
  build: ["Words that use any of these letters; ? is a blank", "anagram", { sub: true }, listed],
  match: ["? is any letter, * any run, [AEIOU] one of those, [^AEIOU] any other", "match", {}, listed],
  hooks: ["The letters that go before and after a word", "hooks", {}, hooked],
};

const search = guarded($("ask"), async () => {
  const { kind, text } = valuesOf($("ask"));
  const [help, route, fields, display] = KINDS[kind];
  $("help").textContent = help;
  fill($("found"));
  if (text.trim()) fill($("found"), display(await api(`/words/${route}`, { text, lexicon: menu.value, ...fields })));
});

const menu = $("lists", Lexicons);
menu.onChoose = search;
await menu.load();
$("ask").onsubmit = $("ask").querySelector("fieldset").onchange = search;
search();

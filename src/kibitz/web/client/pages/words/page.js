import { Job } from "../../components/job.js";
import { Lexicons } from "../../components/lexicons.js";
import { queryOf } from "../../lib/address.js";
import { api, Latest } from "../../lib/api.js";
import { $, fill, valuesOf } from "../../lib/dom.js";
import { clearErrors, guarded } from "../../lib/errors.js";
import { checked, hooked, listed, ranked } from "./results.js";

const CLASSES = "[AEIOU] or [A-F] is one of those letters, and [^AEIOU] is any other.";
const RANKING =
  "Probability counts the ways to draw the letters. Playability is the points that knowing the words earns " +
  "in 1,000 games; the first time, it takes some self-play.";
/** Each search's label, help, route and display. */
const KINDS = /** @type {const} */ ({
  check: ["One word, or several", "Spaces or commas go between words.", "check", checked],
  anagram: ["Words that use all of", `? is a blank, and * any number of blanks. ${CLASSES}`, "anagram", listed],
  build: ["Words that use any of", `? is a blank. ${CLASSES}`, "anagram", listed],
  match: ["Words that fit", `? is any letter, and * any run of letters. ${CLASSES}`, "match", listed],
  hooks: ["Word", "The letters that go before and after it.", "hooks", hooked],
  rank: ["", RANKING, "rank", ranked],
});
const [form, lists, job] = [$("ask", HTMLFormElement), $("lists", Lexicons), $("job", Job)];
const latest = new Latest();

/** What was found is for what the form held before. */
function clear() {
  latest.cancel();
  job.cancel();
  clearErrors();
  fill($("found"));
}

/** The address holds the search, so Back returns to it. @param {boolean} isAsked A long search waits for that. */
async function search(isAsked) {
  const { kind, text, length, by, size, top } = valuesOf(form);
  const [[label, help, route, display], lexicon] = [KINDS[/** @type {keyof typeof KINDS} */ (kind)], lists.value];
  clear();
  [$("asking").textContent, $("help").textContent] = [label, help];
  for (const field of form.querySelectorAll("label[data-for]")) {
    field.toggleAttribute("hidden", !field.getAttribute("data-for")?.includes(String(kind)));
    field.lastElementChild?.toggleAttribute("disabled", field.hasAttribute("hidden"));
  }
  const fields = kind === "rank" ? { by, size, top } : { text, length: display === listed ? length : null };
  history.replaceState(null, "", queryOf({ kind, ...fields, lexicon }));
  if (kind === "rank") {
    if (by === "playability" && !isAsked) return;
    const found = await job.run("/words/rank", { by, length: size, top, lexicon }, "Ranking");
    if (found) fill($("found"), ranked(found, { lexicon, source: String(by) }));
  } else if (String(text).trim()) {
    const query = { text, lexicon, length: fields.length || undefined, sub: kind === "build" || undefined };
    const found = await latest.of(api(`/words/${route}`, query));
    fill($("found"), display(found, { lexicon, source: `${kind} ${text}` }));
  }
}

const given = new URLSearchParams(location.search);
for (const [name, value] of given) {
  const field = form.elements.namedItem(name);
  if (field && "value" in field) field.value = value;
}
form.oninput = clear;
form.onsubmit = guarded(form, () => search(true));
lists.onChoose = $("kinds").onchange = guarded(form, () => search(false));
await guarded(form, async () => {
  lists.value = given.get("lexicon") ?? "";
  await lists.load();
  await search(false);
})();

// A sitting with the study box: the cards of one kind that are due, and then the new ones.

import { ask, confirmation } from "../../components/dialog.js";
import { Job } from "../../components/job.js";
import { Lexicons } from "../../components/lexicons.js";
import { addedText } from "../../components/study-box.js";
import { toast } from "../../components/toast.js";
import { queryOf } from "../../lib/address.js";
import { api, Latest, remove, superseded } from "../../lib/api.js";
import { $, el, fill, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { upload, whenChosen } from "../../lib/files.js";
import { counted, fromNow } from "../../lib/text.js";
import { askAlphagram } from "./alphagrams.js";
import { askPuzzle } from "./puzzles.js";

/** @import { Desk } from "./desk.js" */
/** @typedef {Record<"cards" | "due" | "new" | "later" | "set_aside", number>} Counts */
/** @typedef {Counts & { next_due: string | null, lists_needed: string[] }} Status */

const EMPTY = {
  words: ["You have no words to study yet", "Each card comes back just as you are about to forget it."],
  puzzles: ["You have no puzzles yet", "Each is a position with one move that is clearly best."],
};
const [lists, hooks, making] = [$("lists", Lexicons), $("hooks", HTMLInputElement), $("making", Job)];
const given = new URLSearchParams(location.search);
const [showing, counting] = [new Latest(), new Latest()];
/** @type {Set<number>} */
const skipped = new Set();
/** @type {"words" | "puzzles"} */
let kind = "words";
let [asked, right, shown] = [0, 0, 0];

function next(of = kind) {
  const query = new URLSearchParams([...skipped].map((id) => ["skip", String(id)]));
  if (of === "words") query.set("lexicon", lists.value);
  return api(`/study/${of}?${query}`);
}

/** @param {Status} status */
function showCounts(status) {
  const counts = { due: status.due, new: status.new, "for later": status.later };
  const parts = Object.entries(counts).flatMap(([name, count]) =>
    count ? `${count.toLocaleString("en")} ${name}` : [],
  );
  if (asked) parts.push(`${right} of ${asked} right`);
  $("counts").textContent = parts.map((part) => part.replaceAll(" ", "\u00a0")).join(" · ");
  const needed = status.lists_needed.join(", ");
  $("needed").textContent =
    needed && `Some puzzles wait until you add the word list that they were made with: ${needed}.`;
}

const recount = async () => showCounts((await counting.of(next())).status);

/** @param {Status} status */
function showRest({ cards, due, new: fresh, next_due, set_aside }) {
  const again = guarded($("resting"), () => {
    skipped.clear();
    return deal(true);
  });
  /** @param {string} label @param {() => unknown} onclick */
  const button = (label, onclick) => el("button", { class: "primary", onclick }, label);
  const start =
    kind === "words"
      ? el(
          "a",
          { class: "button primary", href: $("ranking", HTMLAnchorElement).href },
          "Choose from the likeliest words",
        )
      : button("Make some puzzles", make);
  const [title, text] = cards
    ? ["Nothing is due", next_due && `The next card comes back ${fromNow(new Date(next_due))}.`]
    : EMPTY[kind];
  fill(
    $("resting"),
    due + fresh
      ? [el("h2", {}, `You skipped ${counted(due + fresh, "card")}`), button("Go back to them", again)]
      : [el("h2", {}, title), el("p", {}, text), start],
    set_aside > 0 && note(`Set aside, for another word list: ${counted(set_aside, "card")}.`),
  );
  return $("resting");
}

/** Shows the next card. @param {boolean} takesFocus */
async function deal(takesFocus) {
  const [number, lexicon] = [++shown, lists.value];
  history.replaceState(null, "", queryOf({ kind, lexicon }));
  for (const part of document.querySelectorAll("[data-for]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-for") !== kind);
  }
  for (const name of ["progress", "history"])
    $(name, HTMLAnchorElement).href = `/api/study/${name}.csv${queryOf({ lexicon })}`;
  $("ranking", HTMLAnchorElement).href = `/words${queryOf({ kind: "rank", lexicon })}`;
  $("searching", HTMLAnchorElement).href = `/words${queryOf({ kind: "match", lexicon })}`;
  counting.cancel();
  const { status, card } = await showing.of(next());
  const view = card ? (kind === "words" ? "alphagram" : "solving") : "resting";
  for (const id of ["alphagram", "solving", "resting"]) $(id).hidden = id !== view;
  showCounts(status);
  /** @type {Desk} */
  const desk = {
    lexicon,
    whileShown: (work) => work.finally(() => number === shown || Promise.reject(superseded())),
    answered: guarded($("top"), (isRight) => {
      [asked, right] = [asked + 1, right + Number(isRight)];
      return recount();
    }),
    next: () => deal(true),
    skip: () => skipped.add(card.id) && deal(true),
    remove: async () => {
      if (!(await ask("Remove this card?", note("Your progress with it goes too."), confirmation("Remove")))) return;
      await remove(`/study/cards/${card.id}`);
      await deal(true);
    },
  };
  const first = card ? (kind === "words" ? askAlphagram : askPuzzle)(card, desk) : showRest(status);
  if (takesFocus) first.focus();
}

/** A card that is being answered stays. */
const refresh = () => ($("resting").hidden ? recount() : deal(false));

/** @param {object} form */
async function add(form) {
  toast(addedText(await api("/study/cards", { ...form, lexicon: lists.value })));
  await refresh();
}

const make = guarded($("addPuzzles"), async () => {
  if (making.hidden)
    await making.run("/study/puzzles", { lexicon: lists.value }, "Making puzzles", guarded($("top"), refresh));
});

/** @param {typeof kind} wanted */
function choose(wanted) {
  kind = wanted;
  for (const radio of $("kinds").querySelectorAll("input")) radio.checked = radio.value === kind;
}

$("kinds").onchange = guarded($("top"), () => {
  choose(kind === "words" ? "puzzles" : "words");
  [asked, right] = [0, 0];
  return deal(false);
});
lists.onChoose = () => {
  history.replaceState(null, "", queryOf({ kind, lexicon: lists.value }));
  return kind === "words" ? deal(false) : refresh(); // a list that was just added may bring puzzles back
};
hooks.checked = localStorage.hooks === "true";
hooks.onchange = guarded($("settings"), () => {
  localStorage.hooks = hooks.checked;
  return deal(false);
});
$("make").onclick = make;
$("adding").onsubmit = guarded($("addWords"), async () => {
  const field = $("words", HTMLInputElement);
  await add({ words: field.value.split(/[\s,]+/).filter(Boolean) });
  field.value = "";
});
for (const [input, place] of [
  ["open", "addWords"],
  ["openPuzzles", "addPuzzles"],
]) {
  whenChosen(
    $(input, HTMLInputElement),
    guarded($(place), async ([file]) => add({ file: await upload(file) })),
  );
}

await guarded($("top"), async () => {
  lists.value = given.get("lexicon") ?? "";
  await lists.load();
  // Unless the address says, it opens at puzzles if only those are waiting.
  const isForPuzzles = async () => !(await next("words")).card && Boolean((await next("puzzles")).card);
  choose((given.has("kind") ? given.get("kind") === "puzzles" : await isForPuzzles()) ? "puzzles" : "words");
  await deal(true);
})();

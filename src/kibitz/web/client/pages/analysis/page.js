import { GameList, showMissing } from "../../components/game-list.js";
import { Job } from "../../components/job.js";
import { Lexicons } from "../../components/lexicons.js";
import { bringOver } from "../../components/scrabble/bring-over.js";
import { MoveEntry } from "../../components/scrabble/move-entry.js";
import { Players } from "../../components/scrabble/players.js";
import { ScoreSheet } from "../../components/scrabble/score-sheet.js";
import { Unseen } from "../../components/scrabble/unseen.js";
import { Stepper } from "../../components/stepper.js";
import { dismissToast, toast } from "../../components/toast.js";
import { idInAddress, onAddress } from "../../lib/address.js";
import { api, isRefusal, NOT_FOUND, request } from "../../lib/api.js";
import { $, el, fill, isTyping, note, refill } from "../../lib/dom.js";
import { guarded, showError } from "../../lib/errors.js";
import { copy, download, upload, whenOpened } from "../../lib/files.js";
import { counted, sentence } from "../../lib/text.js";
import { describe, toolsFor } from "./editing.js";
import { Plays } from "./plays.js";
import { Session } from "./session.js";

/** @import { Intent, View } from "./session.js" */

const SETTLED = 800; // milliseconds after which a rack that is still being typed is saved
const PAUSED = 200; // milliseconds after a step at which the address follows it
const SETTING_UP = "Lay tiles and press Place. Click a tile to take it off.";
const [centre, game, files] = [$("centre"), $("game"), $("files")];
const [entry, plays, sheet] = [$("entry", MoveEntry), $("plays", Plays), $("sheet", ScoreSheet)];
const [rack, recorded, lists] = [$("rack", HTMLInputElement), $("recorded", HTMLInputElement), $("lists", Lexicons)];
const session = new Session(show);
let unsaved = 0; // the timer of a rack that has been typed, and not yet sent
let addressing = 0;
let [shownId, isRouting] = [/** @type {string | null} */ (null), false];

// Drawing

/** What depends on the rack. @param {View} view */
function showPosition(view) {
  plays.show(view);
  entry.show(view.position, view.last);
  plays.redraw();
  $("unseen", Unseen).show(view.position);
  $("cgp", HTMLInputElement).value = view.position.cgp;
}

/** @param {View} view @param {Intent} [intent] */
function show(view, intent) {
  const focused = document.activeElement;
  [$("study").hidden, $("missing").hidden] = [false, true];
  if (!unsaved) showPosition(view);
  if (!unsaved && !(intent?.do === "rack" && focused === rack)) rack.value = view.position.rack;
  if (view.id) $("earlier").hidden = true;
  $("title").textContent = view.id ? view.heading : "New analysis";
  document.title = `${view.id ? view.heading : "Analysis"} · Kibitz`;
  $("players", Players).show(view.names, view.scores, view.over ? null : view.mover);
  [sheet.hidden, $("fresh").hidden] = [!view.rows.length, view.rows.length > 0];
  /** @param {string} label @param {() => unknown} action @param {string} [kind] */
  const button = (label, action, kind) => el("button", { class: kind, onclick: guarded(game, action) }, label);
  refill($("offers"), ...view.offers.map(({ label, intent }) => button(label, () => session.send(intent))));
  refill($("tools"), ...toolsFor(session, view).map(([label, action]) => button(label, action, "quiet")));
  sheet.show(view.rows, view.names, view.at); // last, as those change its height
  for (const way of ["undo", "redo"]) $(way, HTMLButtonElement).disabled = !view.ways.includes(way);
  $("save", HTMLButtonElement).disabled = $("link", HTMLButtonElement).disabled = !view.id;
  $("review", HTMLButtonElement).disabled = !view.is_game || !view.rows.length;
  lists.value = view.lexicon;
  const [summary, warnings] = $("warnings").children;
  $("warnings").hidden = !view.warnings.length;
  summary.textContent = `${counted(view.warnings.length, "warning")} about the file`;
  fill(warnings, view.warnings.map(sentence).map(note));
  if (focused?.matches(":disabled") || (focused && !focused.isConnected && document.activeElement === document.body)) {
    game.focus({ preventScroll: true });
  }
  showAddress(view, intent);
}

/** @param {View} view */
const addressOf = ({ id, at }) => (id ? `/analysis/${id}?at=${at}` : "/");

/** Another game is another entry in the browser's history. @param {View} view @param {Intent} [intent] */
function showAddress(view, intent) {
  const [isAnother, address] = [shownId && view.id !== shownId, addressOf(view)];
  const replace = () => history.replaceState(null, "", address);
  clearTimeout(addressing);
  if (isAnother && !isRouting) history.pushState(null, "", address);
  else if (view.id !== shownId) replace();
  else addressing = setTimeout(replace, PAUSED); // browsers limit how often, and a held key is too often
  if (isAnother) dismissToast();
  if (isAnother && intent) toast("This is a new analysis. The game is in your library, as it was.");
  shownId = view.id;
}

// The rack

/** @returns {Intent} */
const rackIntent = () => ({ do: "rack", rack: rack.value });

function saveRack() {
  if (!unsaved) return;
  clearTimeout(unsaved);
  unsaved = 0;
  if (!session.view?.id && !rack.value.trim()) return;
  const typed = rack.value;
  session.send(rackIntent()).catch((error) => {
    if (isRefusal(error, 400) && rack.value === typed) plays.outdate(true); // it may have overtaken the preview
    showError(centre, error);
  });
}

rack.oninput = guarded(centre, async () => {
  clearTimeout(unsaved);
  unsaved = setTimeout(saveRack, SETTLED);
  plays.outdate();
  try {
    showPosition(await session.preview(rackIntent()));
  } catch (error) {
    if (!isRefusal(error, 400)) throw error;
    plays.outdate(true);
    if (!/\[[^\]]*$/.test(rack.value)) throw error; // unless a long tile is only half typed
  }
});
rack.onblur = saveRack;

// Moves

$("turn").onsubmit = guarded(centre, async () => {
  const [move, score] = [entry.attempt, recorded.value];
  saveRack();
  if (!move && document.activeElement === rack) return $("move").focus();
  if (!move) throw new Error("lay some tiles, or type a move");
  if (plays.isWrong) throw new Error("correct the rack first");
  // The fields are cleared at once, so that the next move can be typed while this one is on its way.
  entry.clear();
  recorded.value = "";
  try {
    const isSettingUp = $("setup").ariaPressed === "true";
    await session.send(
      isSettingUp ? { do: "set up", place: move } : { do: "play", move, score: score ? Number(score) : null },
    );
  } catch (error) {
    if (!entry.attempt) {
      entry.set(move);
      recorded.value = score;
    }
    throw error;
  }
});

$("setup").onclick = () => {
  const isOn = $("setup").ariaPressed !== "true";
  $("setup").ariaPressed = String(isOn);
  [$("play").textContent, $("asking").textContent, $("scoring").hidden] = isOn
    ? ["Place", "Word", true]
    : ["Play", "Move", false];
  entry.setUp(isOn ? guarded(centre, (square) => session.send({ do: "set up", lift: [square] })) : null);
  $("trial").dataset.hint = isOn ? SETTING_UP : "";
};

entry.connect({
  field: $("move", HTMLInputElement),
  status: $("trial"),
  judge: (move, { cgp }) => api("/scrabble/score", { cgp, lexicon: session.view?.lexicon, move }),
});
plays.connect(
  entry,
  guarded(plays, (/** @type {Intent} */ intent) => {
    entry.clear();
    return session.send(intent);
  }),
);

// Going through the game

/** @param {() => Promise<unknown>} go */
function look(go) {
  entry.clear();
  return guarded(game, go)();
}

sheet.onChoose = (at) => look(() => session.go(at));
$("steps", Stepper).onStep = (count) => look(() => session.step(count));
for (const way of ["undo", "redo"]) $(way).onclick = () => look(() => session.send({ do: way }));
$("describe").onclick = () => session.view && describe(session, session.view);
addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || isTyping(event)) return;
  event.preventDefault();
  $(event.shiftKey ? "redo" : "undo").click();
});

// Files and addresses

/** A GCG or a position. Unless it names a word list, it gets the one in use. @param {File} file */
async function open(file) {
  entry.clear();
  await session.begin({ file: await upload(file), usual: session.view?.lexicon });
}

/** @param {string} text */
const load = (text) => open(new File([text], ""));

whenOpened(
  $("open", HTMLInputElement),
  guarded(centre, ([file]) => open(file)),
);
$("load").onsubmit = guarded(files, () => load($("cgp", HTMLInputElement).value));
addEventListener("paste", (event) => {
  const [text, isForField] = [event.clipboardData?.getData("text").trim(), event.target === $("cgp")];
  if (!text || (isTyping(event) && !isForField)) return;
  event.preventDefault();
  guarded(isForField ? files : centre, load)(text);
});
$("link").onclick = guarded(files, () => session.view && copy(location.origin + addressOf(session.view), $("link")));

/** The line that is on show. */
async function gcgFile() {
  const { id, at, is_game, heading } = await session.go();
  if (!is_game) throw new Error("a GCG starts from an empty board; copy this position's CGP or link instead");
  return new File([await (await request(`/scrabble/analyses/${id}/game.gcg?at=${at}`)).blob()], `${heading}.gcg`);
}

$("save").onclick = guarded(files, async () => {
  const file = await gcgFile();
  download(file.name, file);
});
$("review").onclick = guarded(files, async () => {
  if (!$("reviewing").hidden) return;
  /** @type {{ id: string } | undefined} */
  const made = await $("reviewing", Job).run("/reviews", { files: [await upload(await gcgFile())] }, "Reviewing");
  if (!made) return;
  const open = () => location.assign(`/review/${made.id}`);
  toast("The review is ready.", { label: "Open it", run: open });
});
lists.onChoose = (lexicon) =>
  session.view?.id ? session.send({ do: "lexicon", lexicon }) : session.begin({ lexicon, draft: true });

async function route() {
  clearTimeout(addressing);
  const [query, bookmark] = [location.search, location.hash.slice(1)].map((text) => new URLSearchParams(text));
  const [id, at, cgp] = [idInAddress(), query.get("at"), bookmark.get("cgp")];
  const { own, last, failure } = await bringOver();
  const place = id ? { id, at: at && /^\d+$/.test(at) ? Number(at) : null } : (own ?? (cgp ? null : last));
  entry.clear();
  isRouting = true;
  try {
    if (place) await session.open(place.id, place.at);
    else await session.begin(cgp ? { cgp, lexicon: bookmark.get("lexicon") } : { draft: true });
    if (failure) showError(centre, failure);
  } catch (error) {
    if (place && isRefusal(error, NOT_FOUND)) {
      $("study").hidden = true;
      return await showMissing($("missing"), place.id, route);
    }
    if (!place && cgp) await session.begin({ draft: true });
    throw error;
  } finally {
    isRouting = false;
  }
  if (!session.view?.id) await $("recent", GameList).show({ kind: "analysis", count: 5 });
}

$("recent", GameList).onCount = (total) => {
  $("earlier").hidden = !total;
};
document.addEventListener("visibilitychange", () => {
  if (document.hidden) saveRack();
  else if (session.view?.id) session.go().catch((error) => showError(game, error));
});
onAddress(guarded($("main"), route));
lists.load().catch((error) => showError(files, error));

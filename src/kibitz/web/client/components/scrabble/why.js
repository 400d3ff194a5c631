// "Why?": a move beside another, with the facts behind the difference and their squares on a board.

import { Board } from "/static/board/board.js";
import { el, fill, iconButton, note } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { counted, percent, signed } from "../../lib/text.js";
import { labelled } from "../dialog.js";
import { Job } from "../job.js";
import { wideTable } from "../table.js";
import { Rack } from "./rack.js";

/** @import { Laid, Square } from "/static/board/board.js" */
/** @import { Picture } from "./types.js" */
/** @typedef {{ name: string, score: number, leave: string, win: number, equity: number, tiles: Laid[] }} Compared */
/**
 * `favours` and `after` are places among the two moves.
 * @typedef {object} Fact
 * @property {string} kind
 * @property {string} text
 * @property {number} favours
 * @property {number} after
 * @property {Square[]} squares
 * @property {{ display: string, tiles: Laid[], chance: number | null }[]} plays
 */
/**
 * @typedef {object} Explanation
 * @property {Compared[]} moves
 * @property {number} difference
 * @property {Record<string, number>} parts
 * @property {string} summary
 * @property {Fact[]} facts
 * @property {string} method
 * @property {boolean} proved
 * @property {number} rollouts
 * @property {string[]} notes
 */

const PARTS = { score: "Score", leave: "Leave", reply: "Reply", follow_up: "Next turn", rest: "The rest" };
const FIELD = { size: 8, maxlength: 100, autocomplete: "off", spellcheck: "false" };

/** @param {string} kind A layer of the board, or the kind of a mark. @param {string} text */
export const keyed = (kind, text) => el("span", { class: `key ${kind}` }, text);

/** @param {Explanation} found */
function partsOf({ parts, moves, difference, method }) {
  const digits = method === "endgame" ? 0 : 1;
  const largest = Math.max(1, ...Object.values(parts).map(Math.abs), Math.abs(difference));
  /** @param {string} name @param {number} exact */
  const row = (name, exact) => {
    const points = Number(exact.toFixed(digits));
    const bar = el("i", { class: points < 0 ? "against" : null });
    bar.style.width = `${(50 * Math.abs(points)) / largest}%`;
    return el("li", {}, name, el("span", {}, bar), el("b", {}, signed(points, digits)));
  };
  const rows = Object.entries(PARTS).map(([part, name]) => row(name, parts[part]));
  const heading = el("h3", {}, `Points for ${moves[0].name}, against ${moves[1].name}`);
  return [heading, el("ul", { class: "parts" }, rows, row("In all", difference))];
}

/** @param {Explanation} found */
function methodOf({ method, proved, rollouts }) {
  if (method === "endgame") return proved ? "This is proved." : "";
  return `${proved ? "The chances are proved. The points are from" : "From"} ${counted(rollouts, "rollout")} of each move.`;
}

/**
 * Opens a dialog, so the answer is always beside the position that it is for.
 * @param {{ position: Picture, lexicon: string, last?: Laid[] }} at
 * @param {string} move
 * @param {string} [other] By default, the best of the rest.
 */
export function askWhy({ position, lexicon, last }, move, other = "") {
  const [board, rack, job] = [new Board(), new Rack(), new Job()];
  const first = el("input", { ...FIELD, name: "move", required: "", value: move });
  const second = el("input", { ...FIELD, name: "other", placeholder: "the next best", value: other });
  const fields = [labelled("Move", first), labelled("Against", second)];
  const form = el("form", { class: "row" }, fields, el("button", {}, "Compare"));
  const [answer, legend] = [el("div", { class: "stack", "aria-live": "polite" }), el("p", { class: "legend" })];
  const words = el("div", { class: "stack" }, form, job, answer);
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = el(
    "dialog",
    { class: "why", "aria-label": "Why?" },
    el("div", { class: "heading" }, el("h2", {}, "Why?"), close),
    el("figure", {}, board, legend, rack),
    words,
  );

  function clear() {
    job.cancel();
    fill(answer);
    fill(legend);
    board.show(position, { last });
  }

  /** Without a fact, both moves are drawn. @param {Compared[]} moves @param {Fact} [fact] */
  function draw(moves, fact) {
    if (!fact) {
      board.show(position, { shown: moves[0].tiles, second: moves[1].tiles });
      return fill(legend, keyed("shown", moves[0].name), keyed("second", moves[1].name));
    }
    const [made, kind] = [moves[fact.after], fact.favours === fact.after ? "good" : "bad"];
    // Likely plays are rivals for the same squares, so only the first is drawn. A line is drawn whole.
    const plays = fact.plays.filter((play, n) => play.tiles.length && (!n || play.chance === null));
    const later = plays.filter((play) => String(play.tiles) !== String(made.tiles));
    const marks = fact.squares.map((square) => ({ square, kind: /** @type {"good" | "bad"} */ (kind) }));
    board.show(position, { shown: made.tiles, second: later.flatMap((play) => play.tiles), marks });
    fill(
      legend,
      keyed("shown", made.name),
      later.length > 0 && keyed("second", `then ${later.map((play) => play.display).join(", ")}`),
      marks.length > 0 && keyed(kind, "the place"),
    );
  }

  /** @param {Explanation} found */
  function show(found) {
    const { moves, facts } = found;
    const drawable = facts.filter((fact) => fact.squares.length || fact.plays.length);
    /** @param {Fact} [fact] */
    const choose = (fact) => {
      for (const [each, button] of buttons) button.ariaCurrent = each === fact ? "true" : null;
      draw(moves, fact);
    };
    const buttons = new Map(
      [undefined, ...drawable].map((fact) => {
        const visit = () => choose(fact);
        return [fact, el("button", { class: "fact", onclick: visit, onfocus: visit }, fact?.text ?? found.summary)];
      }),
    );
    /** @param {Fact} fact */
    const headingOf = (fact) => (fact.kind === "line" ? "The lines" : `For ${moves[fact.favours].name}`);
    const groups = [...Map.groupBy(facts, headingOf)].flatMap(([heading, some]) => [
      el("h3", {}, heading),
      el("ul", { class: "facts" }, ...some.map((fact) => el("li", {}, buttons.get(fact) ?? el("p", {}, fact.text)))),
    ]);
    const digits = found.method === "endgame" ? 0 : 1;
    const rows = moves.map((x) => [x.name, x.score, x.leave, percent(x.win), x.equity.toFixed(digits)]);
    fill(
      answer,
      el("div", { class: "summary" }, buttons.get(undefined)),
      found.notes.map(note),
      wideTable([["Move", "Score", "Leave", "Win", "Equity"], rows]),
      groups,
      partsOf(found),
      note(methodOf(found)),
    );
    // A score or a line is plain from the two moves, so those are drawn instead.
    choose(drawable.find((fact) => fact.kind !== "line" && fact.kind !== "score"));
  }

  const compare = guarded(words, async () => {
    clear();
    const asked = { cgp: position.exact, lexicon, move: first.value, other: second.value.trim() || null };
    /** @type {Explanation | undefined} */
    const found = await job.run("/scrabble/explain", asked, "Comparing");
    if (found) show(found);
  });
  form.onsubmit = compare;
  form.oninput = clear;
  dialog.onclose = () => {
    job.cancel();
    dialog.remove();
  };
  document.body.append(dialog);
  rack.show(position.tiles, position.points);
  dialog.showModal();
  compare();
}

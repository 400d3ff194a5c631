// Editing the score sheet: the buttons for the line in view, and their dialogs.

import { askUntilDone, labelled } from "../../components/dialog.js";
import { askWhy } from "../../components/scrabble/why.js";
import { toast } from "../../components/toast.js";
import { el, note } from "../../lib/dom.js";

/** @import { Row } from "../../components/scrabble/types.js" */
/** @import { Session, View } from "./session.js" */

/** @type {Record<string, [label: string, move: string | null]>} Each kind, and what its `move` field holds. */
const KINDS = {
  play: ["A play, an exchange or a pass", "Move"],
  withdrawn: ["A play challenged off", null],
  challenge: ["A challenge bonus", null],
  "lost turn": ["A lost turn", null],
  penalty: ["A penalty for a wrong challenge", null],
  time: ["A time penalty", null],
  out: ["The bonus for going out", "Tiles left on the other rack"],
  rack: ["The penalty for tiles left", "Tiles left"],
};
const TEXT = { autocomplete: "off", spellcheck: "false", maxlength: 100 };

/** @param {string} [value] */
const rackField = (value) => labelled("Rack", el("input", { ...TEXT, name: "rack", class: "tiles", value }));

/** @param {number | null} [value] */
const scoreField = (value) =>
  labelled("Scored as", el("input", { name: "score", type: "number", value, placeholder: "What the rules give" }));

/** @param {Session} session @param {Row} row */
function editLine(session, row) {
  const label = ["play", "exchange", "pass"].includes(row.kind) ? "Move" : KINDS[row.kind]?.[1];
  const notes = (row.notes ?? []).join("\n\n");
  const fields = [
    label && labelled(label, el("input", { ...TEXT, name: "move", value: row.move, required: "" })),
    row.turn && rackField(row.rack),
    row.kind !== "withdrawn" && scoreField(row.score === row.computed ? null : row.score),
    labelled("Notes", el("textarea", { name: "notes", rows: 3 }, notes)),
  ];
  return askUntilDone("Edit this line", "Save", fields, ({ notes: text, ...values }) => {
    const typed =
      text === notes
        ? null
        : String(text)
            .split(/\n\s*\n/)
            .filter((each) => each.trim());
    return session.send({ do: "replace", ...values, notes: typed });
  });
}

/** @param {Session} session @param {View} view @param {Row} [row] */
function insertLine(session, view, row) {
  const kinds = Object.entries(KINDS).map(([value, [label]]) => el("option", { value }, label));
  const kind = el("select", { name: "kind" }, kinds);
  const seat = el("select", { name: "seat" }, ...view.names.map((name, value) => el("option", { value }, name)));
  const [asking, move, rack] = [el("span"), el("input", { ...TEXT, name: "move" }), rackField()];
  const moveField = el("label", {}, asking, move);
  const choose = () => {
    asking.textContent = KINDS[kind.value][1];
    [moveField.hidden, rack.hidden] = [!asking.textContent, kind.value !== "play"];
    move.required = kind.value === "play";
    seat.value = String(["withdrawn", "challenge", "out"].includes(kind.value) ? (row?.seat ?? 0) : view.mover);
  };
  kind.onchange = choose;
  choose();
  const fields = [labelled("Line", kind), labelled("Player", seat), moveField, rack, scoreField()];
  return askUntilDone(row ? `Insert after ${row.name}` : "Insert at the start", "Insert", fields, (values) =>
    session.send({ do: "insert", ...values, seat: Number(seat.value), ...(rack.hidden && { rack: "" }) }),
  );
}

/** @param {Session} session @param {View} view */
export function describe(session, view) {
  /** @param {number} seat */
  const side = (seat) =>
    el(
      "div",
      { class: "row" },
      el(
        "label",
        { class: "wide" },
        seat ? "Second player" : "First player",
        el("input", { ...TEXT, name: `name${seat}`, value: view.names[seat] }),
      ),
      !view.rows.length &&
        labelled(
          "Score",
          el("input", { name: `score${seat}`, type: "number", class: "short", required: "", value: view.scores[seat] }),
        ),
    );
  const title = labelled(
    "Title",
    el("input", { ...TEXT, name: "title", value: view.title, placeholder: view.heading }),
  );
  const advice = view.rows.length > 0 && note("To correct a score, choose its line and press Edit.");
  return askUntilDone("About this game", "Save", [title, side(0), side(1), advice], async (values) => {
    const scores = [values.score0, values.score1];
    await session.send({ do: "describe", title: values.title, names: [values.name0, values.name1] });
    if (!view.rows.length && String(scores) !== String(view.scores)) await session.send({ do: "set up", scores });
  });
}

/**
 * What can be done at the place in view: each button's label, and its action.
 * @param {Session} session
 * @param {View} view
 * @returns {[string, () => unknown][]}
 */
export function toolsFor(session, view) {
  const row = view.rows.find((each) => each.id === view.at);
  const goesOn = view.rows.some((each) => each.parent === view.at);
  /** @param {string} what @param {string} done */
  const deleting = (what, done) => async () => {
    const { revision } = await session.send({ do: "delete", what });
    toast(done, { label: "Undo", run: () => session.view?.revision === revision && session.send({ do: "undo" }) });
  };
  /** @type {[string, () => unknown][]} */
  const tools = [];
  if (row?.kind === "what if") {
    tools.push(["This was the real rack", () => session.send({ do: "rack", rack: view.position.rack, real: true })]);
  } else {
    if (row && ["play", "exchange", "pass"].includes(row.kind)) {
      tools.push(["Why?", async () => askWhy(await session.peek(row.parent ?? 0), row.name)]);
    }
    if (row) tools.push(["Edit", () => editLine(session, row)]);
    if (view.rows.length) tools.push(["Insert", () => insertLine(session, view, row)]);
    if (row) tools.push(["Delete", deleting("line", `Deleted ${row.name}.`)]);
    if (row && goesOn) tools.push(["Delete from here", deleting("rest", `Deleted the game from ${row.name} on.`)]);
  }
  if (row?.depth) {
    if (row.kind !== "what if" || goesOn) tools.push(["Make main line", () => session.send({ do: "promote" })]);
    tools.push(["Delete variation", deleting("variation", "Deleted the variation.")]);
  }
  return tools;
}

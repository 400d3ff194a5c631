// What the analysis and the Play page both show beside the board.

import { api } from "../../lib/api.js";
import { $, counted, el, fill, signed } from "../../lib/dom.js";
import { lineName, spelled, tilesOf, understood } from "./notation.js";
import { ScrabbleBoard } from "./board.js";

export function showPlayers(names, scores, mover, clocks = []) {
  const side = (name, seat) =>
    el("div", { "aria-current": seat === mover }, el("span", {}, name), el("b", {}, scores[seat]), clocks[seat]);
  fill($("players"), names.map(side));
}

export function showUnseen({ unseen, vowels, bag }) {
  const tiles = tilesOf(unseen);
  const count = tiles.filter((tile) => vowels.includes(tile)).length;
  const groups = [...Map.groupBy(tiles, spelled)].map(([tile, all]) => el("span", {}, tile.repeat(all.length)));
  const summary = el("span", { class: "note" }, ` ${counted(count, "vowel")}; ${bag} in the bag`);
  fill($("unseen"), el("p", {}, el("b", {}, `${tiles.length} unseen`), summary), el("p", { class: "tracking" }, groups));
}

export const lineCells = (line, total, names, board) =>
  [names[line.seat], lineName(line, board), signed(line.score), total].map((text) => el("span", {}, text));

// A board and the Move field, kept in step. A game's board, which is `strict`, does not judge words.
export function moveEntry(lexicon, strict) {
  let asked = 0;
  const describe = async (move) => {
    const number = ++asked;
    let text = move === null ? "The tiles are not in one line." : "";
    if (/^\S+ \S/.test(move ?? "")) {
      const found = await api("/scrabble/score", { cgp: board.position.cgp, lexicon: lexicon(), move }).catch(() => ({ fault: "" }));
      if (found.move && number === asked && document.activeElement === $("move")) board.lay(found.move);
      const words = found.words?.map((word) => (!strict && found.invalid.includes(word) ? `${word} (not a word)` : word));
      text = words ? `${counted(found.score, "point")}: ${words.join(", ")}` : found.fault.replace(/^move '.*?': (.*)/, "Not yet: $1.");
    }
    if (number === asked) $("trial").textContent = text;
  };
  const onChange = (move) => {
    $("move").value = move ?? "";
    describe(move);
  };
  const board = new ScrabbleBoard($("board"), { onChange, onEnter: () => $("entry").requestSubmit(), strict });
  const typed = () => understood($("move").value, board.position.rack);
  $("move").oninput = () => {
    board.lay(typed());
    describe(typed());
  };
  const move = () => {
    if (!typed()) throw new Error(board.laid.size ? "the tiles are not in one line" : "lay some tiles, or type a move");
    return typed();
  };
  return { board, move };
}

import assert from "node:assert/strict";
import test from "node:test";
import { unaccounted } from "../../../src/kibitz/web/client/components/scrabble/accounts.js";

const position = { board: [["C", "a", "T", ""]], points: { "?": 0, A: 1, C: 3, T: 1 } };
const rows = [
  { kind: "play", seat: 0, move: "8G CaT" },
  { kind: "exchange", seat: 1, move: "-3" },
];
const [CAT, SWAP] = [
  { seat: "Ann", play: ["?", "C", "T"] },
  { seat: "Bob", exchange: 3 },
];

function faultyStep(...moves) {
  const steps = moves.map(({ links = [], ...move }, n) => ({
    receipt: { number: n + 1, play: [], exchange: 0, ...move },
    links,
  }));
  return unaccounted({ header: { seats: [{ name: "Ann" }, { name: "Bob" }] }, steps }, position, rows)?.step;
}

test("a record that matches the game passes, even if its last step was never drawn", () => {
  assert.equal(faultyStep(CAT, SWAP), undefined);
  assert.equal(faultyStep(CAT, SWAP, { seat: "Ann", play: ["A"], links: null }), undefined);
});

test("tiles that were changed out of sight are found", () => {
  assert.equal(faultyStep(CAT, SWAP, SWAP), 3);
  assert.equal(faultyStep(CAT, { ...SWAP, exchange: 7 }), 2);
  assert.equal(faultyStep(CAT, { ...SWAP, seat: "Ann" }), 2);
  assert.equal(faultyStep(CAT, { seat: "Bob", play: ["T"] }), 2);
});

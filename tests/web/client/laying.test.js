import assert from "node:assert/strict";
import test from "node:test";
import { Laying } from "../../../src/kibitz/web/client/components/scrabble/laying.js";
import { clockTime } from "../../../src/kibitz/web/client/lib/text.js";

const onBoard = (...rows) =>
  Object.assign(new Laying(), { board: rows.map((row) => [...row].map((tile) => tile.trim())) });

test("tiles go past those on the board, stop at its edge, and come back in turn", () => {
  const laying = onBoard(" A ", "   ");
  laying.point([0, 0]);
  for (const tile of "CTS") laying.put(tile, laying.cursor);
  assert.deepEqual(laying.tiles.map(String), ["0,0,C", "0,2,T"]);
  laying.takeBack();
  laying.point([0, 2]);
  assert.deepEqual([laying.tiles.length, laying.across], [1, false]);
});

test("a key lays the blank only when it is asked for, or the rack lacks the letter", () => {
  const laying = onBoard("   ");
  const rack = ["?", "E"];
  assert.deepEqual([laying.tileFor("E", false, rack, true), laying.tileFor("E", true, rack, true)], ["E", "e"]);
  laying.put(laying.tileFor("X", false, rack, true), [0, 0]);
  assert.deepEqual(laying.leftOf(rack), ["E"]);
  assert.deepEqual([laying.tileFor("X", false, rack, true), laying.tileFor("X", false, rack, false)], [null, "X"]);
});

test("a clock shows no minus sign before a whole second is overdue", () => {
  assert.deepEqual([1500, 59.2, -0.4, -61].map(clockTime), ["25:00", "1:00", "0:00", "−1:01"]);
});

import assert from "node:assert/strict";
import test from "node:test";
import { Latest, Refusal } from "../../../src/kibitz/web/client/lib/api.js";
import { Session, stepped } from "../../../src/kibitz/web/client/pages/analysis/session.js";

// 1, 2 and 3 are the main line, and 4 and 5 are a variation instead of 2.
const rows = [
  { id: 1, parent: 0 },
  { id: 2, parent: 1 },
  { id: 4, parent: 1, begins: true },
  { id: 5, parent: 4 },
  { id: 3, parent: 2 },
];

async function opened() {
  const server = { revision: 0, asked: [] };
  const session = new Session(
    () => {},
    async (path, form) => {
      server.asked.push(form ?? path);
      await new Promise(setImmediate);
      if (form && form.revision !== server.revision) throw new Refusal("moved on", 409);
      if (form && !form.draft) server.revision++;
      return { id: "a", revision: server.revision, rows, at: form ? form.at + 1 : Number(path.split("=")[1]) };
    },
  );
  await session.open("a", 0);
  server.asked = [];
  return { server, session };
}

test("steps keep to a line, and stop at its ends", () => {
  assert.deepEqual([stepped(rows, 0, 2), stepped(rows, 0, Infinity), stepped(rows, 4, Infinity)], [2, 3, 5]);
  assert.deepEqual([stepped(rows, 5, -2), stepped(rows, 5, -Infinity)], [1, 0]);
});

test("an intent that is repeated counts once, and the next follows its answer", async () => {
  const { server, session } = await opened();
  await Promise.all(["A", "A", "B"].map((move) => session.send({ do: "play", move })));
  assert.deepEqual(
    server.asked.map((form) => [form.intent.move, form.revision, form.at]),
    [
      ["A", 0, 0],
      ["B", 1, 1],
    ],
  );
});

test("a stale tab catches up, and changes nothing", async () => {
  const { server, session } = await opened();
  server.revision = 7;
  await assert.rejects(session.send({ do: "promote" }), { status: 409 });
  assert.deepEqual([session.view.revision, server.revision], [7, 7]);
});

test("quick steps are one request", async () => {
  const { server, session } = await opened();
  await Promise.all([1, 1, 1, 1, -1].map((count) => session.step(count)));
  assert.deepEqual(server.asked, ["/scrabble/analyses/a?at=2"]);
});

test("a preview is dropped if the game moves on", async () => {
  const { session } = await opened();
  const preview = session.preview({ do: "rack", rack: "A" });
  await Promise.all([assert.rejects(preview, { name: "AbortError" }), session.go(2)]);
});

test("only the latest question is answered, whichever ends first", async () => {
  const latest = new Latest();
  const slow = latest.of(new Promise((resolve) => setImmediate(resolve, "old")));
  assert.equal(await latest.of(Promise.resolve("new")), "new");
  await assert.rejects(slow, { name: "AbortError" });
});

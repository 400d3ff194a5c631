import assert from "node:assert/strict";
import test from "node:test";
import { listen } from "../../../src/kibitz/web/client/pages/club/connection.js";

const settled = () => new Promise((resolve) => setImmediate(resolve));

/** A page that listens to a server which sends one state on each connection, and then says nothing. */
async function listening({ mock }, mayRest) {
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
  globalThis.addEventListener = () => {};
  globalThis.document = new EventTarget();
  const seen = { open: 0, states: 0, cutOff: 0 };
  mock.method(globalThis, "fetch", async (_, { signal }) => {
    seen.open++;
    const start = (stream) => {
      stream.enqueue(new TextEncoder().encode("data: {}\n\n"));
      signal.onabort = () => {
        seen.open--;
        stream.error(signal.reason);
      };
    };
    return new Response(new ReadableStream({ start }));
  });
  listen("id", "secret", { take: async () => seen.states++, onCutOff: () => seen.cutOff++, mayRest: () => mayRest });
  await settled();
  return seen;
}

function hide(hidden) {
  Object.assign(document, { hidden }).dispatchEvent(new Event("visibilitychange"));
  return settled();
}

test("a hidden tab that no draw needs gives up its connection until it is shown", async (context) => {
  const seen = await listening(context, true);
  await hide(true);
  assert.deepEqual(seen, { open: 0, states: 1, cutOff: 0 });
  await hide(false);
  assert.deepEqual(seen, { open: 1, states: 2, cutOff: 0 });
});

test("a hidden seat listens on, and replaces a connection that died while it slept", async (context) => {
  const seen = await listening(context, false);
  await hide(true);
  assert.deepEqual(seen, { open: 1, states: 1, cutOff: 0 });
  const now = Date.now();
  context.mock.method(Date, "now", () => now + 60000); // and no timer has run
  await hide(false);
  context.mock.timers.tick(500);
  await settled();
  assert.deepEqual(seen, { open: 1, states: 2, cutOff: 1 });
});

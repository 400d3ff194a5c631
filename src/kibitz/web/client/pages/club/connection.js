// Listening to a game, for as long as the page is open.

import { Refusal, request } from "../../lib/api.js";

const SILENCE = 20000; // milliseconds; the server speaks at least every 15 seconds
const [SOONEST, LATEST] = [500, 4000]; // before another try

/** Whether asking again cannot help. @param {unknown} error */
const isFinal = (error) => error instanceof Refusal && [400, 401, 403, 404].includes(error.status);

/**
 * @template State
 * @typedef {object} Listener
 * @property {(state: State) => Promise<void>} take If it fails for want of the network, it is given the state again.
 * @property {(error: unknown) => void} onCutOff
 * @property {() => boolean} mayRest Whether no draw can need this tab.
 */

/**
 * Each state is whole, so one that is missed does not matter. Ends only with a refusal.
 *
 * A browser opens only six connections to a server, so a hidden tab that may rest gives up its own.
 * Or else a few old games would keep a move from being sent.
 * @template State
 * @param {string} id
 * @param {string | undefined} secret
 * @param {Listener<State>} listener
 * @returns {Promise<never>}
 */
export async function listen(id, secret, { take, onCutOff, mayRest }) {
  const isResting = () => document.hidden && mayRest();
  for (let pause = SOONEST; ; pause = Math.min(2 * pause, LATEST)) {
    const ending = new AbortController();
    const { signal } = ending;
    let [timer, heardAt] = [setTimeout(() => ending.abort(), SILENCE), Date.now()];
    /** @type {unknown} */
    let failure;
    addEventListener("offline", () => ending.abort(), { signal });
    // A phone that sleeps stops its timers, and may wake with a dead connection.
    const reconsider = () => (isResting() || Date.now() - heardAt > SILENCE) && ending.abort();
    document.addEventListener("visibilitychange", reconsider, { signal });
    try {
      const response = await request(`/club/games/${id}/events`, undefined, { secret, signal });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let unread = "", piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        clearTimeout(timer);
        [timer, heardAt] = [setTimeout(() => ending.abort(), SILENCE), Date.now()];
        const events = (unread + piece.value).split("\n\n");
        unread = events.pop() ?? "";
        const state = JSON.parse(events.at(-1)?.slice("data: ".length) ?? "null");
        if (state?.detail) throw new Refusal(state.detail, state.status);
        if (state) await take(state);
        pause = SOONEST;
        reconsider();
      }
    } catch (error) {
      if (isFinal(error)) throw error;
      failure = error;
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
    if (isResting()) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
      continue;
    }
    onCutOff(failure);
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random() / 2)));
  }
}

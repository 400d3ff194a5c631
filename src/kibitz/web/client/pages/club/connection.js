// Listening to a game, for as long as the page is open.

import { Refusal, request } from "../../lib/api.js";

const SILENCE = 40000; // milliseconds; the server speaks at least every 15 seconds
const [SOONEST, LATEST] = [500, 4000]; // before another try

/** Whether asking again cannot help. @param {unknown} error */
const isFinal = (error) => error instanceof Refusal && [400, 401, 403, 404].includes(error.status);

/**
 * Each state is whole, so one that is missed does not matter. If `take` fails for want of the network,
 * it is given the state again. Ends only with a refusal.
 * @template State
 * @param {string} id
 * @param {string | undefined} secret
 * @param {(state: State) => Promise<void>} take
 * @param {() => void} onCutOff
 * @returns {Promise<never>}
 */
export async function listen(id, secret, take, onCutOff) {
  for (let pause = SOONEST; ; pause = Math.min(2 * pause, LATEST)) {
    const ending = new AbortController();
    const { signal } = ending;
    let timer = setTimeout(() => ending.abort(), SILENCE);
    addEventListener("offline", () => ending.abort(), { signal });
    try {
      const response = await request(`/club/games/${id}/events`, undefined, { secret, signal });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let unread = "", piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        clearTimeout(timer);
        timer = setTimeout(() => ending.abort(), SILENCE);
        const events = (unread + piece.value).split("\n\n");
        unread = events.pop() ?? "";
        const state = JSON.parse(events.at(-1)?.slice("data: ".length) ?? "null");
        if (state?.detail) throw new Refusal(state.detail, state.status);
        if (state) await take(state);
        pause = SOONEST;
      }
    } catch (error) {
      if (isFinal(error)) throw error;
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
    onCutOff();
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random() / 2)));
  }
}

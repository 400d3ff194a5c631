// The analysis on show, and the only way to change it. Requests run in turn, each from the answer to the
// one before, so quick typing loses nothing and what is drawn is always one answer, whole.

import { api, CONFLICT, isRefusal, Latest, newKey } from "../../lib/api.js";

/** @import { Laid } from "/static/board/board.js" */
/** @import { Drawn, Picture, Row } from "../../components/scrabble/types.js" */
/** @typedef {{ do: string } & Record<string, unknown>} Intent See api/scrabble/analyses/intents.py. */
/**
 * @typedef {object} View
 * @property {string | null} id Null until the first change.
 * @property {number} revision
 * @property {number} at The id of a row, or 0 for the start.
 * @property {string} title
 * @property {string} heading
 * @property {[string, string]} names
 * @property {[number, number]} scores
 * @property {number} mover
 * @property {boolean} over
 * @property {boolean} is_game Whether it began on an empty board.
 * @property {string} lexicon
 * @property {Picture} position
 * @property {Laid[]} last
 * @property {(Drawn & { leave: string, equity: number })[]} moves
 * @property {"simulate" | "solve"} search
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {Row[]} rows
 * @property {{ label: string, intent: Intent }[]} offers
 * @property {string[]} ways "undo" and "redo", where they are possible.
 */

const ROOT = "/scrabble/analyses";

/**
 * The place that is so many steps along the line.
 * @param {Row[]} rows
 * @param {number} from
 * @param {number} count
 */
export function stepped(rows, from, count) {
  const links = rows.flatMap((row) => (count < 0 ? [[row.id, row.parent]] : row.begins ? [] : [[row.parent, row.id]]));
  const next = new Map(/** @type {[number, number][]} */ (links));
  let at = from;
  for (let left = Math.abs(count); left > 0 && next.has(at); left--) at = next.get(at) ?? at;
  return at;
}

export class Session {
  /** @type {View | null} */
  view = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Map<string, Promise<View>>} The intents that are not yet answered. */
  #pending = new Map();
  /** @type {number[] | null} Steps that wait at the end of the queue. */
  #steps = null;
  #draft = new Latest();
  #key = "";
  #show;
  #api;

  /** @param {(view: View, intent?: Intent) => void} show @param {typeof api} [ask] */
  constructor(show, ask = api) {
    this.#show = show;
    this.#api = ask;
  }

  /** @param {string} id @param {number | null} at */
  open(id, at) {
    return this.#inTurn(() => this.#get(id, at));
  }

  /** From a `cgp` or a `file`; or with `draft`, an empty board that is not kept yet. @param {object} form */
  begin(form) {
    return this.#inTurn(() => {
      this.#key = newKey();
      return this.#api(ROOT, form);
    });
  }

  /** Without a place, it catches up with any other tab. @param {number} [at] */
  go(at) {
    return this.#inTurn(async (view) => (view?.id ? this.#get(view.id, at ?? view.at) : view));
  }

  /** Another place, while this one stays on show. @param {number} at @returns {Promise<View>} */
  peek(at) {
    return this.#draft.of(this.#get(this.view?.id ?? "", at));
  }

  /** Steps that come faster than their answers are taken together. @param {number} count */
  async step(count) {
    if (this.#steps) return void this.#steps.push(count);
    const steps = [count];
    const done = this.#inTurn(async (view) => {
      if (this.#steps === steps) this.#steps = null;
      if (!view?.id) return view;
      const at = steps.reduce((from, each) => stepped(view.rows, from, each), view.at);
      return at === view.at ? view : this.#get(view.id, at);
    });
    this.#steps = steps;
    await done;
  }

  /**
   * The same intent again, before the first is answered, is the same request.
   * If another tab changed the game first, that is shown, and this fails.
   * @param {Intent} intent
   */
  send(intent) {
    const text = JSON.stringify(intent);
    const repeats = ["undo", "redo", "rack"].includes(intent.do);
    const sent = (!repeats && this.#pending.get(text)) || this.#inTurn((view) => this.#change(view, intent), intent);
    this.#pending.set(text, sent);
    return sent.finally(() => this.#pending.delete(text));
  }

  /**
   * What an intent would do. It fails with `superseded` if anything else is asked meanwhile.
   * @param {Intent} intent
   * @returns {Promise<View>}
   */
  preview(intent) {
    return this.#draft.of(this.#queue.then(() => this.#ask(this.view, intent, true)));
  }

  /** @param {View | null} view @param {Intent} intent */
  async #change(view, intent) {
    try {
      return await this.#ask(view, intent, false);
    } catch (error) {
      if (view?.id && isRefusal(error, CONFLICT)) this.#take(await this.#get(view.id, view.at));
      throw error;
    }
  }

  /** @param {View | null} view @param {Intent} intent @param {boolean} draft */
  #ask(view, intent, draft) {
    if (!view?.id) return this.#api(ROOT, { lexicon: view?.lexicon, key: this.#key, intent, draft });
    return this.#api(`${ROOT}/${view.id}/intents`, { revision: view.revision, at: view.at, intent, draft });
  }

  /** @param {string} id @param {number | null} at */
  #get(id, at) {
    return this.#api(`${ROOT}/${id}${at === null ? "" : `?at=${at}`}`);
  }

  /** @param {View} view @param {Intent} [intent] */
  #take(view, intent) {
    if (view !== this.view) {
      this.view = view;
      this.#show(view, intent);
    }
    return view;
  }

  /** @param {(view: View | null) => Promise<View>} work @param {Intent} [intent] */
  #inTurn(work, intent) {
    this.#steps = null;
    this.#draft.cancel();
    const done = this.#queue.then(async () => this.#take(await work(this.view), intent));
    this.#queue = done.catch(() => {}); // its caller hears of a failure, and the next one still runs
    return done;
  }
}

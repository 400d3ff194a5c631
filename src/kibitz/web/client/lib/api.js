// Talking to the server.

export const [UNKNOWN, NOT_FOUND, CONFLICT] = [401, 404, 409];

/** The server's answer to a request that it will not carry out. */
export class Refusal extends Error {
  /** @param {string} detail @param {number} status */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/** The error of work whose answer is no longer wanted. It is never shown. */
export const superseded = () => new DOMException("", "AbortError");

/** @param {Error} [error] @returns {never} */
export function unreachable(error) {
  throw error?.name === "AbortError" ? error : new Error("Kibitz does not answer. Is `kibitz serve` still running?");
}

/**
 * @param {string} path Under /api.
 * @param {object} [body]
 * @param {{ method?: string, signal?: AbortSignal, secret?: string }} [options] The `secret` is a guest's.
 */
export async function request(path, body, { method = body ? "POST" : "GET", signal, secret } = {}) {
  const headers = {
    ...(body && { "content-type": "application/json" }),
    ...(secret && { authorization: `Bearer ${secret}` }),
  };
  const response = await fetch(`/api${path}`, { method, signal, headers, body: JSON.stringify(body) }).catch(
    unreachable,
  );
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Refusal(detail, response.status);
}

/** A GET; or with a body, a POST. @param {string} path @param {object} [body] */
export const api = async (path, body) => (await request(path, body)).json();

/** @param {string} path */
export const remove = (path) => request(path, undefined, { method: "DELETE" });

/** For a request that makes a game: if it is sent twice, it still makes one. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Keeps an answer beside its input: of the questions that one of these is asked, only the last is answered. */
export class Latest {
  #asked = 0;

  /**
   * Ends as the work does; or with `superseded`, if other work has been given since.
   * @template T
   * @param {Promise<T>} work
   */
  of(work) {
    const number = ++this.#asked;
    return work.finally(() => {
      if (number !== this.#asked) throw superseded();
    });
  }

  cancel() {
    this.#asked++;
  }
}

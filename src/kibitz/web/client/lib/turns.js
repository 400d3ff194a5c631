// Input that must be taken in order, since each step follows the revision that the last one made.

/** Returns a function that runs each action once those before it have ended, well or not. */
export function inTurn() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (/** @type {() => unknown} */ action) => {
    const done = last.then(action);
    last = done.catch(() => {});
    return done;
  };
}

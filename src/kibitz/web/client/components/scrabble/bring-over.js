// Version 0.1.0 kept an analysis in the browser. These go to the library, and only then are forgotten here.

import { api } from "../../lib/api.js";
import { upload } from "../../lib/files.js";

/** @typedef {{ id: string, at: number }} Place */

/**
 * `own` is the analysis that this tab was showing, or was handed by a review; `last` is the one that a
 * visit with no address would have opened. One that fails stays in the browser.
 */
export async function bringOver() {
  /** @type {{ own?: Place, last?: Place, failure?: Error }} */
  const found = {};
  /** @param {"own" | "last"} name @param {() => object | Promise<object>} form @param {() => void} forget */
  const bring = async (name, form, forget) => {
    try {
      found[name] = await api("/scrabble/analyses", { ...(await form()), brief: true });
      forget();
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      found.failure = new Error(`an analysis is still kept in this browser, as the library did not take it: ${cause}`);
    }
  };
  for (const storage of [localStorage, sessionStorage].filter((each) => each.analysis)) {
    const form = () => ({ browser: JSON.parse(storage.analysis).tree });
    await bring("last", form, () => storage.removeItem("analysis"));
  }
  if (history.state?.tree) {
    const form = () => ({ browser: history.state.tree });
    await bring("own", form, () => history.replaceState(null, ""));
  }
  if (sessionStorage.handed) {
    const form = async () => {
      const { gcg, turn } = JSON.parse(sessionStorage.handed);
      return { file: await upload(new File([gcg], "game.gcg")), turn };
    };
    await bring("own", form, () => sessionStorage.removeItem("handed"));
  }
  return found;
}

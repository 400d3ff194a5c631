// Trades the host's token, which follows the # so that no proxy logs it, for a cookie.

import { $ } from "./dom.js";
import { guarded } from "./errors.js";

guarded($("main"), async () => {
  const headers = { authorization: `Bearer ${location.hash.slice(1)}` };
  const answer = await fetch("/enter", { method: "POST", headers });
  if (!answer.ok) throw new Error((await answer.json()).detail);
  location.replace("/");
})();

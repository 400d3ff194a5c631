// /review begins one. /review/ID is its season, or with ?game=N&turn=T one of its games.

import { showMissing } from "../../components/game-list.js";
import { idInAddress, onAddress } from "../../lib/address.js";
import { api, isRefusal, Latest, NOT_FOUND } from "../../lib/api.js";
import { $ } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { showGame } from "./game.js";
import { showLobby } from "./lobby.js";
import { showSeason } from "./season.js";

/** @import { Game, Season } from "./types.js" */

const latest = new Latest();
let leave = () => {};

/** If the focus was in a view that is now hidden, it moves to the top of this one. @param {string} wanted */
function only(wanted) {
  const isChange = $(wanted).hidden;
  for (const view of ["lobby", "game", "season", "missing"]) $(view).hidden = view !== wanted;
  if (!isChange) return;
  if (document.activeElement !== document.body) $("main").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function route() {
  const [id, place] = [idInAddress(), new URLSearchParams(location.search)];
  leave();
  latest.cancel();
  if (!id) {
    document.title = "Review · Kibitz";
    only("lobby");
    return showLobby();
  }
  /** @type {Season} */
  let season;
  try {
    season = await latest.of(api(`/reviews/${id}`));
  } catch (error) {
    if (!isRefusal(error, NOT_FOUND)) throw error;
    await showMissing($("missing"), id, route);
    return only("missing");
  }
  const isAlone = season.games.length === 1 && !place.has("player");
  const number = season.games.findIndex((_, n) => isAlone || place.get("game") === String(n + 1)) + 1;
  if (!number) {
    only("season");
    return showSeason(id, season, place.get("player"));
  }
  /** @type {Game} */
  const game = await latest.of(api(`/reviews/${id}/games/${number}`));
  only("game");
  leave = showGame(id, season, number, game, place);
}

onAddress(guarded($("main"), route));

// Choosing a game, and beginning it.

import { Job } from "../../components/job.js";
import { prepared } from "../../components/lexicons.js";
import { Seat } from "../../components/scrabble/seat.js";
import { navigate } from "../../lib/address.js";
import { api } from "../../lib/api.js";
import { $, fill, options, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";

export async function setUpLobby() {
  const [form, start] = [$("new", HTMLFormElement), $("start", HTMLButtonElement)];
  const [bot, lexicon, name] = [
    $("bot", HTMLSelectElement),
    $("lexicon", HTMLSelectElement),
    $("name", HTMLInputElement),
  ];
  let isStarting = false;
  form.onsubmit = guarded(form, async () => {
    if (isStarting) return;
    isStarting = true;
    try {
      if (!(await prepared($("preparing", Job), lexicon.value))) return;
      const seat = await Seat.fresh();
      const [commitment] = seat.links;
      const game = await api("/scrabble/games", { ...valuesOf(form), commitment, key: commitment });
      await seat.join(game);
      localStorage.name = name.value;
      navigate(`/play/${game.id}`);
    } finally {
      isStarting = false;
    }
  });
  const [bots, known] = await Promise.all([api("/scrabble/bots"), api("/lexicons")]);
  fill(bot, options(Object.keys(bots)));
  fill(lexicon, options(known.lists));
  [bot.value, lexicon.value] = ["club", known.default];
  name.value ||= localStorage.name ?? "";
  const describe = () => fill($("about"), bots[bot.value]);
  bot.onchange = describe;
  describe();
  start.disabled = false;
}

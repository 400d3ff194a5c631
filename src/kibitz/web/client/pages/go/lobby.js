// Beginning a game or opening one, and choosing its rules.

import { askUntilDone, labelled } from "../../components/dialog.js";
import { navigate } from "../../lib/address.js";
import { api, newKey } from "../../lib/api.js";
import { $, el, fill, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { upload, whenOpened } from "../../lib/files.js";
import { rulesName } from "./state.js";

/** @param {import("./state.js").Line} line @param {(terms: object) => Promise<unknown>} submit */
export function askTerms(line, submit) {
  const offered = [...$("rules", HTMLSelectElement).options].map(({ value, text }) =>
    el("option", { value, selected: text === rulesName(line.rules) ? "" : null }, text),
  );
  const komi = el("input", { name: "komi", type: "number", step: 0.5, required: "", value: line.komi });
  const fields = [labelled("Rules", el("select", { name: "rules" }, offered)), labelled("Komi", komi)];
  return askUntilDone("Rules and komi", "Change", fields, submit);
}

export async function setUpLobby() {
  const [form, rules] = [$("new", HTMLFormElement), $("rules", HTMLSelectElement)];
  let key = newKey();
  form.onsubmit = guarded(form, async () => {
    const { size, playouts, ...fields } = valuesOf(form);
    const sent = key;
    const { id } = await api("/go/games", { ...fields, size: Number(size), playouts: Number(playouts), key });
    if (sent !== key) return;
    key = newKey();
    navigate(`/go/${id}`);
  });
  whenOpened(
    $("open", HTMLInputElement),
    guarded($("main"), async ([file]) => navigate(`/go/${(await api("/go/sgf", { file: await upload(file) })).id}`)),
  );
  /** @type {Record<string, { title: string, komi: number, territory: boolean, cleanup: boolean }>} */
  const known = await api("/go/rules");
  fill(
    rules,
    Object.entries(known).map(([value, { title }]) => value !== "area" && el("option", { value }, rulesName(title))),
  );
  const describe = () => {
    const { komi, territory, cleanup } = known[rules.value];
    const counting = territory ? "Territory and prisoners count." : "Territory and stones on the board count.";
    fill(
      $("about"),
      `${counting}${cleanup ? " Dead stones must be captured." : ""} The usual komi is ${komi}, or 0.5 with a handicap.`,
    );
  };
  rules.onchange = describe;
  describe();
  $("start", HTMLButtonElement).disabled = false;
}

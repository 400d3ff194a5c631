// Choosing a word list, and adding one.

import { Task, api } from "../../lib/api.js";
import { counted, el, fill, guarded, note, options, valuesOf } from "../../lib/dom.js";
import { upload } from "../../lib/files.js";

// Has a list learn what it needs for play, with a progress bar. False if that is stopped.
export const prepared = async (task, lexicon) => Boolean(await task.run("/lexicons/prepare", { lexicon }, "Preparing the word list"));

// Returns the menu. `choose` is given a list's name; with `forPlay`, only once the list is prepared.
export async function lexiconPicker(place, choose, { forPlay = false } = {}) {
  const known = await api("/lexicons");
  const menu = el("select", {}, options(known.lists));
  const [file, name, tiles] = [
    el("input", { type: "file" }),
    el("input", { name: "name", size: 8, required: "" }),
    el("select", { name: "tiles" }, el("option", { value: "" }, "the list’s own"), options(known.tiles)),
  ];
  const chosen = el("span", {}, "Choose a file");
  const form = el("form", { class: "row" },
    el("label", { class: "button" }, chosen, file), el("label", {}, "Name", name), el("label", {}, "Tiles", tiles),
    el("label", { class: "check" }, el("input", { type: "checkbox", name: "default" }), "My usual list"),
    el("button", {}, "Add"));
  const outcome = el("p", { class: "note", role: "status" });
  const adding = el("details", {}, el("summary", {}, "Add a word list"), note("Text, KWG or a Quackle .dawg."), form, outcome);
  const task = new Task(adding);
  menu.value = known.default;
  file.onchange = () => {
    chosen.textContent = file.files[0]?.name.slice(0, 30) ?? "Choose a file";
    name.value = file.files[0]?.name.replace(/\.\w+$/, "").replace(/[^\w.+-]+/g, "_") ?? "";
  };
  form.onsubmit = guarded(adding, async () => {
    if (!file.files.length) throw new Error("choose a file");
    const added = await task.run("/lexicons", { ...valuesOf(form), file: await upload(file.files[0]) }, "Reading");
    if (!added) return;
    outcome.textContent = [`Kept ${counted(added.words, "word")} as ${added.name}.`, ...added.notes].join(" ");
    fill(menu, options((await api("/lexicons")).lists));
    menu.value = added.name;
    await choose(added.name);
  });
  place.classList.add("fields");
  fill(place, el("label", {}, "Word list", menu), adding);
  const preparing = new Task(place);
  let before;
  menu.onfocus = () => (before = menu.value);
  menu.onchange = guarded(place, async () => {
    const name = menu.value;
    if (!forPlay || (await prepared(preparing, name))) await choose((before = name));
    else menu.value = before ?? known.default;
  });
  return menu;
}

import { jobIn } from "../../components/job.js";
import { coursePlot, ratingsPlot } from "../../components/plots.js";
import { wideTable } from "../../components/table.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note, options, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";

const PAUSE = 1000;
const task = jobIn($("match"));
let shown = "";

const section = ({ title, ratings, tables, matches, latest, course }) =>
  el(
    "section",
    { class: "card" },
    el("h2", {}, title),
    el("div", { class: "columns" }, el("div", {}, ratings.map(ratingsPlot)), coursePlot(`Elo lead: ${latest}`, course)),
    tables.map((table) => wideTable(table)),
    el("h3", {}, "Matches"),
    wideTable(matches),
  );

// A big database is asked less often.
async function watch() {
  const began = performance.now();
  if (!document.hidden) {
    const found = await api("/arena").catch((error) => error.message);
    if (JSON.stringify(found) !== shown) {
      shown = JSON.stringify(found);
      fill(
        $("results"),
        typeof found === "string" ? note(found) : found.length ? found.map(section) : note("No games are stored yet."),
      );
    }
  }
  setTimeout(watch, Math.max(PAUSE, 5 * (performance.now() - began)));
}

const players = Object.keys(await api("/arena/players"));
const { a, b } = $("new").elements;
a.onchange = () => fill(b, options(players.filter((name) => name.split(":")[0] === a.value.split(":")[0])));
fill(a, options(players));
a.value = "scrabble:static";
a.onchange();
b.value = "scrabble:greedy";
$("new").onsubmit = guarded($("match"), () => task.run("/arena/matches", valuesOf($("new")), "Playing"));
watch();

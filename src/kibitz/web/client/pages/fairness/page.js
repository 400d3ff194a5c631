import { jobIn } from "../../components/job.js";
import { wideTable } from "../../components/table.js";
import { api } from "../../lib/api.js";
import { $, el, fill, note, options, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { upload, whenOpened } from "../../lib/files.js";

const DARKEST = 6; // standard deviations
const MARKS = { pass: "✓", fail: "✗", inconclusive: "?" };

function heatMap(scores) {
  const canvas = el("canvas", {
    width: scores[0].length,
    height: scores.length,
    role: "img",
    "aria-label": "Items by places",
  });
  const pen = canvas.getContext("2d");
  for (const [y, row] of scores.entries()) {
    for (const [x, score] of row.entries()) {
      pen.fillStyle = `hsl(212 45% ${55 - 43 * Math.max(-1, Math.min(1, score / DARKEST))}%)`;
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas;
}

function audited({ verdict, summary, notes, tests, map }, heading) {
  const [first, ...rest] = summary.split("\n");
  const rows = tests.map((test) => [test.name, test.passed ? "pass" : "FAIL", test.p.toPrecision(2), test.detail]);
  return el(
    "div",
    { class: "fields" },
    heading && el("h3", {}, heading),
    map && heatMap(map),
    el("p", { class: "verdict" }, `${MARKS[verdict]} ${first}`),
    el("p", {}, rest.join(" ")),
    notes.map(note),
    rows.length > 0 &&
      el("details", {}, el("summary", {}, "The tests"), wideTable([["Test", "Result", "p", "What it saw"], rows])),
  );
}

const sides = ["right", "wrong"].map((side) => ({ side, task: jobIn($(side)), shown: $(side).appendChild(el("div")) }));
$("compare").onsubmit = guarded($("shuffles"), () => {
  const form = valuesOf($("compare"));
  return Promise.all(
    sides.map(async ({ side, task, shown }) => {
      fill(shown);
      await task.run("/fair/shuffles", { method: form[side], count: form.count }, "Shuffling", (found) =>
        fill(shown, audited(found, form[side])),
      );
    }),
  );
});

const auditing = jobIn($("audit"));
let opened = null;
const auditOpened = guarded($("audit"), async () => {
  if (!opened) return;
  const { name, file } = opened;
  const { deck, columns, hands, replacement } = $("settings").elements;
  const form = {
    file,
    deck: deck.value || null,
    columns: columns.value || null,
    hands: hands.value || null,
    replacement: replacement.checked,
  };
  fill($("audited"));
  await auditing.run("/fair/audit", form, "Reading", (found) => fill($("audited"), audited(found, name)));
});
whenOpened(
  $("open"),
  guarded($("audit"), async ([file]) => {
    opened = { name: file.name, file: await upload(file) };
    await auditOpened();
  }),
);
$("settings").onsubmit = auditOpened;

for (const form of document.querySelectorAll("[data-odds]")) {
  form.onsubmit = guarded(form, async () => {
    const fields = valuesOf(form);
    if ("win_rate" in fields) fields.win_rate /= 100;
    form.nextElementSibling.textContent = "";
    form.nextElementSibling.textContent = (await api(`/fair/odds/${form.dataset.odds}`, fields)).sentence;
  });
}

const [methods, { tiles }] = await Promise.all([api("/fair/shuffles"), api("/lexicons")]);
for (const { side } of sides) fill($("compare").elements[side], options(methods[side]));
$("decks").append(...tiles.map((value) => el("option", { value }, `${value} tiles`)));

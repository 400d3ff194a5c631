// Audits of a file of deals, and of shuffles that are known to be right or wrong.

import { Job } from "../../components/job.js";
import { api, Latest } from "../../lib/api.js";
import { $, el, fill, note, options, valuesOf } from "../../lib/dom.js";
import { clearErrors, guarded } from "../../lib/errors.js";
import { upload } from "../../lib/files.js";
import { capitalised, counted } from "../../lib/text.js";

/** @typedef {{ name: string, purpose: string, detail: string, passed: boolean, p: number }} Test */
/** @typedef {{ verdict: keyof typeof MARKS, summary: string, notes: string[], tests: Test[], map: number[][] | null }} Audit */

const DARKEST = 6; // standard deviations
const MARKS = { pass: "✓", fail: "✗", inconclusive: "?" };

/** @param {number[][]} scores */
function heatMap(scores) {
  const canvas = el("canvas", {
    width: scores[0].length,
    height: scores.length,
    role: "img",
    "aria-label": "Items by places",
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const [y, row] of scores.entries()) {
    for (const [x, score] of row.entries()) {
      pen.fillStyle = `hsl(212 45% ${55 - 43 * Math.max(-1, Math.min(1, score / DARKEST))}%)`;
      pen.fillRect(x, y, 1, 1);
    }
  }
  return [
    canvas,
    note(
      "Each square is one item in one place: darker is too often, and lighter too seldom. Chance gives an even speckle.",
    ),
  ];
}

/** @param {Test} test */
function tested({ name, purpose, detail, passed, p }) {
  const result = passed ? "✓ Passes" : "✗ Fails";
  return el(
    "li",
    {},
    el("b", {}, capitalised(name)),
    el(
      "span",
      { class: passed ? "pass" : "fail" },
      result,
      el("span", { class: "note" }, p < 1e-15 ? " (p < 1e-15)" : ` (p = ${p.toPrecision(2)})`),
    ),
    el("p", { class: "note" }, `Looked for: ${purpose.replace(/./, (x) => x.toLowerCase())}.`),
    el("p", {}, `Found: ${detail}`),
  );
}

/** @param {Audit} audit @param {string} heading */
function audited({ verdict, summary, notes, tests, map }, heading) {
  const [first, ...rest] = summary.split("\n");
  const meaning =
    "p is the chance that fair deals look this odd, allowing for all the tests. One of 0.001 or less fails.";
  return el(
    "div",
    { class: "fields" },
    el("h3", {}, heading),
    el("p", { class: `verdict ${verdict}` }, `${MARKS[verdict]} ${first}`),
    el("p", {}, rest.join(" ")),
    notes.map(note),
    map && heatMap(map),
    tests.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, `${counted(tests.length, "test")}, the oddest first`),
        note(meaning),
        el("ul", { class: "tests" }, tests.map(tested)),
      ),
  );
}

const [settings, auditing, reading] = [$("settings", HTMLFormElement), $("auditing", Job), new Latest()];
/** @type {File | undefined} */
let opened;

function forget() {
  reading.cancel();
  auditing.cancel();
  clearErrors();
  fill($("audited"));
}

const audit = guarded($("audit"), async () => {
  forget();
  if (!opened) return;
  const { name } = opened;
  const fields = Object.entries(valuesOf(settings)).filter(([, value]) => value);
  const form = { ...Object.fromEntries(fields), file: await reading.of(upload(opened)) };
  /** @type {Audit | undefined} */
  const found = await auditing.run("/fair/audit", form, "Reading");
  if (found) fill($("audited"), audited(found, name));
});

/** @param {File[]} files */
export function auditFile([file]) {
  opened = file;
  $("again").hidden = false;
  return audit();
}

export async function setUpAudits() {
  settings.oninput = forget;
  settings.onsubmit = audit;
  const sides = ["right", "wrong"].map((side) => ({
    side,
    job: $(`${side}-job`, Job),
    method: $(`${side}-method`, HTMLSelectElement),
  }));
  const clear = () => {
    for (const { side, job } of sides) {
      job.cancel();
      fill($(side));
    }
  };
  $("compare").oninput = clear;
  $("compare").onsubmit = guarded($("shuffles"), () => {
    clear();
    const count = $("count", HTMLInputElement).valueAsNumber;
    return Promise.all(
      sides.map(async ({ side, job, method }) => {
        /** @type {Audit | undefined} */
        const found = await job.run("/fair/shuffles", { method: method.value, count }, "Shuffling");
        if (found) fill($(side), audited(found, method.value));
      }),
    );
  });
  const [methods, known] = await Promise.all([api("/fair/shuffles"), api("/lexicons")]);
  for (const { side, method } of sides) fill(method, options(methods[side]));
  for (const value of known.tiles) $("decks").append(el("option", { value }, `${value} tiles`));
}

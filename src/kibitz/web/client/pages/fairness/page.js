import { idInAddress, navigate, onAddress } from "../../lib/address.js";
import { api, Latest } from "../../lib/api.js";
import { $, el, fill, valuesOf } from "../../lib/dom.js";
import { guarded } from "../../lib/errors.js";
import { whenChosen, whenOpened } from "../../lib/files.js";
import { auditFile, setUpAudits } from "./audits.js";
import { lookAtFiles, setUpBag } from "./bag.js";

const links = [...$("parts").querySelectorAll("a")];
const parts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-part]")]);

function route() {
  const current = Math.max(
    0,
    parts.findIndex((part) => part.dataset.part === idInAddress()),
  );
  for (const [n, part] of parts.entries()) {
    part.hidden = n !== current;
    links[n].ariaCurrent = n === current ? "page" : null;
  }
}

for (const link of links) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(link.pathname);
  };
}

for (const form of document.querySelectorAll("form")) {
  const [kind, answer, latest] = [form.dataset.odds, form.nextElementSibling, new Latest()];
  if (!kind || !answer) continue;
  form.oninput = () => {
    latest.cancel();
    fill(answer);
  };
  form.onsubmit = guarded(form, async () => {
    const fields = valuesOf(form);
    if ("win_rate" in fields) fields.win_rate = Number(fields.win_rate) / 100;
    fill(answer);
    const [first, ...rest] = (await latest.of(api(`/fair/odds/${kind}`, fields))).sentence.split("\n");
    fill(answer, el("b", {}, first), rest.join("\n"));
  });
}

/** Files are deals on the part that audits them, and games anywhere else. @param {File[]} files */
function take(files) {
  if (idInAddress() === "audit") return auditFile(files);
  if (idInAddress()) navigate("/fairness");
  return lookAtFiles(files);
}

whenOpened($("games", HTMLInputElement), take);
whenChosen($("open", HTMLInputElement), auditFile);
onAddress(route);
await guarded($("fairness"), () => Promise.all([setUpBag(), setUpAudits()]))();

// Building pages. Strings only ever become text nodes.

export const $ = (id) => document.getElementById(id);
export const percent = (chance, digits = 1) => `${(100 * chance).toFixed(digits)}%`;
export const signed = (number, digits = 0) => `${number < 0 ? "" : "+"}${number.toFixed(digits)}`;
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isTyping = (event) => Boolean(event.target.closest?.("input:not([type=checkbox], [type=file]), select, dialog"));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const fill = (node, ...children) => node.replaceChildren(...el("div", {}, ...children).childNodes);
export const note = (text) => el("p", { class: "note" }, text);
export const options = (names) => names.map((name) => el("option", {}, name));

// Rows can be chosen if there is `choose`. `point` is given a row's number, or null for none.
export function table([headings, rows], { choose, point } = {}) {
  const kinds = headings.map((_, n) => {
    const cells = rows.map((row) => String(row[n]));
    if (cells.every((cell) => /^$|^[-+]?\d[\d,.e-]*%?$/.test(cell)) && cells.some(Boolean)) return "number";
    return cells.some((cell) => cell.length > 45) ? "prose" : null;
  });
  const cells = (tag, row) => row.map((cell, n) => el(tag, { class: kinds[n] }, cell));
  const body = rows.map((row, n) => {
    const line = el("tr", {}, cells("td", row));
    if (!choose) return line;
    line.tabIndex = n ? -1 : 0;
    line.onclick = () => choose(n);
    line.onpointerenter = line.onfocus = () => point?.(n);
    line.onpointerleave = line.onblur = () => point?.(null);
    line.onkeydown = (event) => {
      if (event.key === "Enter") return choose(n);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      body[n + step]?.focus();
    };
    return line;
  });
  return el("table", {}, el("thead", {}, el("tr", {}, cells("th", headings))), el("tbody", {}, body));
}

export const wideTable = (...parts) => el("div", { class: "sideways" }, table(...parts));

// Replace a node's content, and leave the focus on whatever now has the same place.
export function refill(node, ...children) {
  const stops = () => [...node.querySelectorAll("button, [tabindex]")];
  const place = stops().indexOf(document.activeElement);
  fill(node, ...children);
  if (place >= 0) (stops()[place] ?? stops().at(-1))?.focus({ preventScroll: true });
}

export function showError(place, error) {
  document.querySelectorAll(".error").forEach((node) => node.remove());
  if (!error) return;
  const message = el("p", { class: "error", role: "alert" }, capitalised(error.message).replace(/[^.?]$/, "$&."));
  place.append(message);
  message.scrollIntoView({ block: "nearest" });
}

// An event handler whose failure is shown at the end of `place`.
export const guarded = (place, action) => async (...values) => {
  if (values[0]?.type === "submit") values[0].preventDefault();
  showError();
  try {
    await action(...values);
  } catch (error) {
    if (error.name !== "AbortError") showError(place, error);
  }
};

export function valuesOf(form) {
  const read = (field) => {
    if (field.type === "checkbox") return field.checked;
    return field.type === "number" ? (field.value === "" ? null : Number(field.value)) : field.value;
  };
  const fields = [...form.elements].filter((field) => field.name && (field.type !== "radio" || field.checked));
  return Object.fromEntries(fields.map((field) => [field.name, read(field)]));
}

// Buttons, and keys, that call `go` with how far to step.
export function stepper(place, go) {
  const steps = [["⇤", "First", -Infinity, "Home"], ["←", "Back", -1, "ArrowLeft"], ["→", "Forward", 1, "ArrowRight"], ["⇥", "Last", Infinity, "End"]];
  fill(place, steps.map(([sign, name, step]) => el("button", { "aria-label": name, onclick: () => go(step) }, sign)));
  addEventListener("keydown", (event) => {
    const step = steps.find((each) => each[3] === event.key)?.[2];
    if (!step || event.defaultPrevented || event.altKey || event.metaKey || isTyping(event) || !place.offsetParent) return;
    event.preventDefault();
    go(step);
  });
}

// Resolves with the value of the button that closes it, or "" for Escape.
export function ask(title, ...children) {
  const form = el("form", { method: "dialog", class: "fields" }, el("h2", {}, title), children);
  const dialog = document.body.appendChild(el("dialog", { "aria-label": title }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export const confirmation = (action) =>
  el("div", { class: "row" }, el("button", { value: "yes", class: "primary" }, action), el("button", { value: "" }, "Cancel"));

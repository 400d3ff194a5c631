// Building pages. Strings only ever become text nodes.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * The element that has this id. Given its class, that is checked.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function $(id, kind) {
  const node = /** @type {Element | null} */ (document.getElementById(id));
  if (!(node instanceof (kind ?? Element))) throw new TypeError(`the page has no ${kind?.name ?? "element"} #${id}`);
  return /** @type {T} */ (node);
}

/** @param {Child[]} children */
const nodesOf = (children) =>
  children.flat(2).flatMap((child) => (child instanceof Node ? child : child || child === 0 ? String(child) : []));

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes A function is a handler, as in `onclick`. Null leaves one out.
 * @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(node, { [name]: value });
    else if (value !== null && value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...nodesOf(children));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} node @param {...Child} children */
export const fill = (node, ...children) => node.replaceChildren(...nodesOf(children));

/**
 * Replace a node's content, and leave the focus on whatever now has the same place.
 * @param {Element} node
 * @param {...Child} children
 */
export function refill(node, ...children) {
  const stops = () => /** @type {HTMLElement[]} */ ([...node.querySelectorAll("a, button, [tabindex]")]);
  const place = stops().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  fill(node, ...children);
  if (place >= 0) (stops()[place] ?? stops().at(-1))?.focus({ preventScroll: true });
}

/** @param {string} text */
export const note = (text) => el("p", { class: "note" }, text);

/** @param {string[]} names */
export const options = (names) => names.map((name) => el("option", {}, name));

/** @param {string} name One of the symbols in icons.html. */
export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));

/** @param {string} name @param {string} label @param {(event: MouseEvent) => unknown} onclick */
export const iconButton = (name, label, onclick) =>
  el("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick }, icon(name));

/**
 * Whether a key or a paste is for a field, and so is no shortcut.
 * @param {Event} event
 */
export const isTyping = ({ target }) =>
  target instanceof Element &&
  Boolean(target.closest("input:not([type=checkbox], [type=file]), textarea, select, dialog"));

/**
 * A form's fields by name. An empty number is null.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string | number | boolean | null>}
 */
export function valuesOf(form) {
  /** @param {HTMLInputElement} field */
  const read = ({ type, checked, value }) => {
    if (type === "checkbox") return checked;
    return type === "number" ? (value === "" ? null : Number(value)) : value;
  };
  const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  return Object.fromEntries(
    fields.filter((field) => field.name && (field.type !== "radio" || field.checked)).map((x) => [x.name, read(x)]),
  );
}

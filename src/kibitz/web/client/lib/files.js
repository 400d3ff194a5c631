// Files in and out. They travel as bytes, so that the server can work out their encoding.

import { el } from "./dom.js";

const LARGEST = 35e6;

/** One file cannot be sent. */
export class FileError extends Error {}

/**
 * @param {File} file
 * @returns {Promise<{ name: string, content: string }>}
 */
export function upload(file) {
  if (file.size > LARGEST) {
    throw new FileError(`${file.name} is over ${LARGEST / 1e6} MB; the kibitz command takes larger files`);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name.slice(-300), content: `${reader.result}`.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new FileError(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}

/** @typedef {[path: string, file: File]} Found */

/**
 * A folder's files, at any depth.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    return [[entry.fullPath, await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Found[]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return found;
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
}

/** Of a folder's files, hidden ones are left out. @param {Found[]} found @param {string} suffix */
const inOrder = (found, suffix) =>
  found
    .filter(([path]) => !path.includes("/") || (!path.includes("/.") && path.toLowerCase().endsWith(suffix)))
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([, file]) => file);

/**
 * As `whenOpened`, for an input alone, which may be one for folders.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} take
 */
export function whenChosen(input, take, suffix = "") {
  input.onchange = () => {
    const found = [...(input.files ?? [])].map((x) => /** @type {Found} */ ([x.webkitRelativePath || x.name, x]));
    input.value = "";
    if (found.length) take(inOrder(found, suffix));
  };
}

/**
 * `take` is given the files that are chosen with `input`, or dropped anywhere on the page, alone or in folders.
 * They are in the order of their paths, with 2 before 10.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} take
 * @param {string} [suffix] Of the files that are wanted from a folder. If it has none, `take` is given none.
 */
export function whenOpened(input, take, suffix = "") {
  whenChosen(input, take, suffix);
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(name, async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name !== "drop") return;
      const dropped = [...event.dataTransfer.items].map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : /** @type {Found[]} */ (file ? [[file.name, file]] : []);
      });
      const files = inOrder((await Promise.all(dropped)).flat(), suffix);
      if (files.length || suffix) take(files);
    });
  }
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {string} text @param {HTMLElement} button It says so for a moment. */
export async function copy(text, button) {
  if (!navigator.clipboard) throw new Error("the browser keeps its clipboard from plain HTTP");
  await navigator.clipboard.writeText(text);
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), 1500);
}

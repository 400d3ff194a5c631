// Files in and out. They travel as bytes, so that the server can work out their encoding.

import { el } from "./dom.js";

const LARGEST = 35e6;

/**
 * @param {File} file
 * @returns {Promise<{ name: string, content: string }>}
 */
export function upload(file) {
  if (file.size > LARGEST) {
    throw new Error(`${file.name} is over ${LARGEST / 1e6} MB; the kibitz command takes larger files`);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name.slice(-300), content: `${reader.result}`.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}

/**
 * A folder's files, at any depth, but for hidden ones.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {File[]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return found;
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
}

/**
 * `take` is given the files that are chosen with `input`, or dropped anywhere on the page, alone or in folders.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} take
 */
export function whenOpened(input, take) {
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) take(files);
  };
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(name, async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name !== "drop") return;
      const dropped = [...event.dataTransfer.items].map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : file ? [file] : [];
      });
      const files = (await Promise.all(dropped)).flat();
      if (files.length) take(files);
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

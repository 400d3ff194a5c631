// Files in and out. They travel as bytes, so that the server can work out their encoding.

import { el } from "./dom.js";

const LARGEST = 35e6;

export function upload(file) {
  if (file.size > LARGEST) throw new Error(`${file.name} is over ${LARGEST / 1e6} MB; the kibitz command takes larger files`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name.slice(-300), content: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; is it a folder?`));
    reader.readAsDataURL(file);
  });
}

// `take` is given the files that are chosen with `input`, or dropped anywhere on the page.
export function whenOpened(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  };
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop") take([...event.dataTransfer.files]);
    });
  }
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export async function copy(text, button) {
  if (!navigator.clipboard) throw new Error("the browser keeps its clipboard from plain HTTP");
  await navigator.clipboard.writeText(text);
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

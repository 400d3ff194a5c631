// <k-stepper>: buttons, and keys, that step through a game.

import { fill, iconButton, isTyping } from "../lib/dom.js";

/** @type {[icon: string, label: string, step: number, key: string][]} */
const STEPS = [
  ["first", "First", -Infinity, "Home"],
  ["back", "Back", -1, "ArrowLeft"],
  ["forward", "Forward", 1, "ArrowRight"],
  ["last", "Last", Infinity, "End"],
];

export class Stepper extends HTMLElement {
  /** @type {(count: number) => unknown} */
  onStep = () => {};

  connectedCallback() {
    this.dataset.repeats = "";
    fill(this, ...STEPS.map(([name, label, step]) => iconButton(name, label, () => this.onStep(step))));
    addEventListener("keydown", this.#press);
  }

  disconnectedCallback() {
    removeEventListener("keydown", this.#press);
  }

  #press = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS.find((each) => each[3] === event.key)?.[2];
    if (!step || event.defaultPrevented || event.altKey || event.metaKey || isTyping(event)) return;
    if (!this.checkVisibility()) return;
    event.preventDefault();
    this.onStep(step);
  };
}

customElements.define("k-stepper", Stepper);

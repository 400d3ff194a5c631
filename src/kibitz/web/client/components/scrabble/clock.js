// <k-clock>: a player's time. It only counts down from what the server last said.

import { clockTime } from "../../lib/text.js";

const LOW = 60; // seconds

export class Clock extends HTMLElement {
  #seconds = 0;
  #since = 0;
  #timer = 0;

  /** The seconds that are left; below 0 in overtime. */
  get left() {
    return this.#seconds - (this.#timer ? (performance.now() - this.#since) / 1000 : 0);
  }

  /** @param {number} seconds @param {boolean} isRunning */
  show(seconds, isRunning) {
    clearInterval(this.#timer);
    [this.#seconds, this.#since] = [seconds, performance.now()];
    this.#timer = isRunning ? setInterval(() => this.#draw(), 250) : 0;
    this.role = "timer";
    this.#draw();
  }

  stop() {
    this.show(this.left, false);
  }

  #draw() {
    if (this.textContent !== clockTime(this.left)) this.textContent = clockTime(this.left);
    this.classList.toggle("low", this.left < LOW);
  }
}

customElements.define("k-clock", Clock);

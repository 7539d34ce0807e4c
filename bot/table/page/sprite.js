// One card on the screen. Its element is as large as the part of it that shows; its drawing is the whole card.

import { config } from "./config.js";
import { drawing, make, part, setAttribute, stillness } from "./dom.js";

const FLYING_Z = 5000;
const HALF_TURN_MS = 70;
/** @type {(keyof import("./geometry.js").Laid)[]} */
const LOOKS = ["x", "y", "width", "height", "squeeze", "isDimmed", "isBare", "isAside", "burial"];

export class Sprite {
  /** @type {Card} */
  card = null;
  pile = -1;
  at = -1;
  /** @type {import("./geometry.js").Laid} */
  laid = { x: 0, y: 0, width: 0, height: 0 };
  #face = drawing(config.sizes.width, config.sizes.height, "back");
  element = make("div", "card down", this.#face);
  /** @type {Card} */
  #painted = null;
  /** @type {string | null} */
  #name = null;
  #isFree = false;
  #takeOff = 0;
  #isTurning = false;
  #isAloft = false;

  /**
   * Sets off for its place. What would look wrong before it has landed is left to `settle`.
   * @param {import("./geometry.js").Laid} laid
   * @param {number | null} delay In milliseconds, if it comes from another pile.
   */
  lay(laid, delay) {
    const { style, classList } = this.element;
    const before = this.laid;
    this.laid = laid;
    // Most cards are as they were, and a slow phone has no time to tell each of them so.
    if (delay === null && this.card === this.#painted && LOOKS.every((name) => laid[name] === before[name]))
      return;
    if (laid.width !== before.width) style.width = `${laid.width}px`;
    if (laid.height !== before.height) style.height = `${laid.height}px`;
    if (laid.squeeze !== before.squeeze) style.setProperty("--squeeze", String(laid.squeeze ?? 1));
    classList.toggle("dimmed", Boolean(laid.isDimmed));
    classList.toggle("aside", Boolean(laid.isAside));
    if (!laid.isBare) classList.remove("bare");
    if (delay !== null || (laid.burial ?? 0) < 2) classList.remove("buried");
    if (delay !== null) {
      clearTimeout(this.#takeOff);
      this.#takeOff = delay ? setTimeout(() => this.#fly(), delay) : 0;
      if (!delay) this.#fly();
    } else if (!this.#takeOff) {
      if (!classList.contains("held")) this.moveBy(0, 0);
      this.#turn();
    }
  }

  settle() {
    this.#isAloft = false;
    this.#stack();
    this.element.classList.toggle("bare", Boolean(this.laid.isBare));
    this.element.classList.toggle("buried", (this.laid.burial ?? 0) > 1);
  }

  /** @param {string | null} name Null for a card that is face down or buried. @param {boolean} isFree */
  announce(name, isFree) {
    if (name === this.#name && isFree === this.#isFree) return;
    [this.#name, this.#isFree] = [name, isFree];
    setAttribute(this.element, "role", name && "button");
    setAttribute(this.element, "aria-label", name);
    setAttribute(this.element, "tabindex", name && (isFree ? "0" : "-1"));
  }

  /** @param {number} x @param {number} y */
  moveBy(x, y) {
    this.element.style.translate = `${this.laid.x + x}px ${this.laid.y + y}px`;
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.element.classList.toggle("held", isHeld);
    if (isHeld) this.#fly();
    else this.moveBy(0, 0);
  }

  /** @param {Keyframe[]} keyframes @param {KeyframeAnimationOptions} timing */
  gesture(keyframes, timing) {
    if (!stillness.matches) this.element.animate(keyframes, timing);
  }

  #fly() {
    clearTimeout(this.#takeOff);
    this.#takeOff = 0;
    this.#isAloft = true;
    this.#stack();
    this.moveBy(0, 0);
    this.#turn();
  }

  #stack() {
    const isHeld = this.element.classList.contains("held");
    const base = isHeld ? 2 * FLYING_Z : this.#isAloft ? FLYING_Z : 0;
    this.element.style.zIndex = String(base + 110 * this.pile + this.at + 1);
  }

  #turn() {
    if (this.card === this.#painted || this.#isTurning) return;
    if (stillness.matches || document.hidden) return this.paint();
    this.#isTurning = true;
    const edgeOn = [{ scale: "1 1" }, { scale: "0.02 1.06" }, { scale: "1 1" }];
    this.element.animate(edgeOn, 2 * HALF_TURN_MS + 30);
    setTimeout(() => {
      this.#isTurning = false;
      this.paint();
    }, HALF_TURN_MS);
  }

  paint() {
    const { card } = this;
    if (card === this.#painted) return;
    this.#painted = card;
    this.element.classList.toggle("down", card === null);
    const parts = card === null ? ["back"] : [`index-${card}`, `figure-${card}`, `side-${card}`];
    this.#face.replaceChildren(...parts.map(part));
  }
}

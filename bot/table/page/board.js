// The table: it is given a position, and moves its cards there from wherever they are.

import { config, say } from "./config.js";
import { byId, drawing, make, setAttribute, stillness } from "./dom.js";
import { arrange, holds } from "./geometry.js";
import { departures, match } from "./matching.js";
import { freeFrom } from "./position.js";
import { Sprite } from "./sprite.js";

const GLIDE_MS = 210;
const LONGEST_WAY_MS = 3000;

/**
 * @typedef {import("./position.js").Position} Position
 * @typedef {{pile: number, at: number}} Touch `at` is -1 for the pile itself, and not one of its face-up cards.
 */

export class Board {
  element = byId("board");
  /** @type {Sprite[][]} */
  sprites = [];
  /** @type {HTMLElement[]} */
  places = [];
  /** @type {Position | null} */
  position = null;
  /** @type {import("./geometry.js").Arrangement} */
  arrangement = { scale: 1, width: 0, height: 0, places: [], cards: [] };
  screen = { width: 0, height: 0, covered: 0 };
  /** @type {HTMLElement[]} */
  #labels = [];
  #count = make("span", "count");
  /** @type {Map<string, HTMLElement[]>} */
  #marked = new Map();
  #pause = 0;
  #settling = 0;
  #busyUntil = 0;
  /** Called whenever the cards have set off for the position itself, and not one on the way. */
  onArrival = () => {};

  /**
   * @param {Position | null} position
   * @param {Piles[]} via Each is shown for a moment first: a run lands before it flies home.
   */
  show(position, via = []) {
    const before = this.position;
    this.position = position;
    if (position?.state.game !== before?.state.game || position?.setup !== before?.setup) this.#rebuild();
    if (via.length && !stillness.matches)
      this.#goThrough(via, Math.min(GLIDE_MS, LONGEST_WAY_MS / via.length));
    else if (!this.#pause) this.#goThrough([], 0);
  }

  /** @param {Piles[]} via @param {number} pace */
  #goThrough([next, ...rest], pace) {
    clearTimeout(this.#pause);
    this.#pause = next ? setTimeout(() => this.#goThrough(rest, pace), pace) : 0;
    this.element.classList.toggle("travelling", Boolean(next));
    if (this.position) this.#draw(next ?? this.position.piles);
    if (!next) this.onArrival();
  }

  /** Before a touch is read, as it is meant for the position that the cards are heading for. */
  hurry() {
    if (this.#pause) this.#goThrough([], 0);
  }

  /**
   * What lies at a point once every card has landed.
   * @param {number} x
   * @param {number} y
   * @returns {Touch | null}
   */
  touchAt(x, y) {
    const { cards, places, width, height, scale } = this.arrangement;
    for (const slack of [0, 10 * scale]) {
      for (let pile = cards.length - 1; pile >= 0; pile--) {
        const at = cards[pile].findLastIndex((box) => holds({ ...box, width, height }, x, y, slack));
        if (at >= 0) return { pile, at: this.sprites[pile][at].card === null ? -1 : at };
      }
    }
    const pile = places.findLastIndex((box, i) => !this.places[i].hidden && holds(box, x, y, 10 * scale));
    return pile < 0 ? null : { pile, at: -1 };
  }

  /** @param {EventTarget | null} element @returns {Touch | null} */
  touchOn(element) {
    const sprite = this.sprites.flat().find((each) => each.element === element);
    const pile =
      sprite?.pile ?? this.places.findIndex((place) => place.contains(/** @type {Node} */ (element)));
    return pile < 0 ? null : { pile, at: sprite?.at ?? -1 };
  }

  /** A pile's top card, or its empty place. @param {number} pile */
  topOf(pile) {
    const sprite = this.sprites[pile].at(-1);
    return {
      element: sprite?.element ?? this.places[pile],
      box: sprite?.laid ?? this.arrangement.places[pile],
    };
  }

  /** Gives a class to these elements alone. @param {string} name @param {HTMLElement[]} elements */
  mark(name, elements) {
    for (const old of this.#marked.get(name) ?? []) if (!elements.includes(old)) old.classList.remove(name);
    this.#marked.set(name, elements);
    for (const element of elements) element.classList.add(name);
  }

  /** @param {number} delay */
  settleIn(delay) {
    if (stillness.matches && this.position) return this.#settle(); // no card is on its way
    this.#busyUntil = Math.max(this.#busyUntil, performance.now() + delay + GLIDE_MS + 40);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), this.#busyUntil - performance.now());
  }

  #rebuild() {
    const { position } = this;
    const places = position?.setup.places ?? [];
    clearTimeout(this.#pause);
    this.#pause = 0;
    this.places = places.map((place) => this.#makePlace(place));
    this.#labels = places.map((place) => make("span", "label", place.kind === "column" ? place.name : ""));
    for (const label of this.#labels) label.setAttribute("aria-hidden", "true");
    this.#count.setAttribute("aria-hidden", "true");
    this.#count.hidden = true;
    this.arrangement = { ...this.arrangement, places: [] };
    this.sprites = position?.piles.map((cards) => cards.map(() => new Sprite())) ?? [];
    const cards = this.sprites.flat().map((sprite) => sprite.element);
    this.element.replaceChildren(...this.#labels, this.#count, ...this.places, ...cards);
    if (!position) return;
    const isDealt = !position.state.depth && !position.state.isOver && !stillness.matches;
    const { places: boxes, cards: laid } = arrange(position.setup, position.piles, this.screen);
    const pack = boxes[position.stock] ?? { x: this.screen.width / 2, y: this.screen.height };
    for (const [pile, sprites] of this.sprites.entries()) {
      for (const [at, sprite] of sprites.entries()) {
        const isInPlace = !isDealt || pile === position.stock;
        if (isInPlace) Object.assign(sprite, { pile, at, card: position.piles[pile][at] }).paint();
        sprite.lay(isInPlace ? laid[pile][at] : { ...laid[pile][at], x: pack.x, y: pack.y }, null);
        sprite.settle();
      }
    }
    this.element.getBoundingClientRect(); // so that the cards start from here
  }

  /** @param {Place} place */
  #makePlace(place) {
    const { width, height } = config.sizes;
    const element = make("button", `place ${place.kind}`);
    if (place.kind === "foundation") element.append(drawing(width, height, "emblem"));
    if (place.kind === "stock") element.append(drawing(24, 24, "again"));
    element.setAttribute("aria-label", place.kind === "stock" ? say("deal") : place.emptyTitle);
    element.hidden = place.kind === "slot";
    return element;
  }

  /** @param {Piles} piles */
  #draw(piles) {
    if (!this.position) return;
    const { setup } = this.position;
    const focused = this.touchOn(document.activeElement);
    const old = this.arrangement;
    this.arrangement = arrange(setup, piles, this.screen);
    const isNewTable = JSON.stringify(old.places) !== JSON.stringify(this.arrangement.places);
    const { style } = this.element;
    style.setProperty("--unit", `${this.arrangement.scale}px`);
    style.setProperty("--width", `${this.arrangement.width}px`);
    style.setProperty("--height", `${this.arrangement.height}px`);
    this.sprites = match(this.sprites, piles);
    const delays = departures(this.sprites, setup.places);
    if (stillness.matches) for (const sprite of delays.keys()) delays.set(sprite, 0);
    for (const [pile, sprites] of this.sprites.entries()) {
      const { title, kind } = setup.places[pile];
      const free = freeFrom(setup, piles, pile);
      const hidden = piles[pile].filter((card) => card === null).length;
      for (const [at, sprite] of sprites.entries()) {
        const card = piles[pile][at];
        const laid = this.arrangement.cards[pile][at];
        Object.assign(sprite, { card, pile, at }).lay(laid, delays.get(sprite) ?? null);
        const name = card === null || laid.burial ? null : `${config.cardNames[card]}, ${title}`;
        const under =
          hidden && at === hidden && kind === "column" ? `, ${say("faceDown", { count: hidden })}` : "";
        sprite.announce(name && name + under, at >= free);
      }
      const hasChanged = !old.cards[pile]?.length !== !sprites.length || kind === "stock";
      if (hasChanged || isNewTable) this.#drawPlace(pile, piles[pile]);
    }
    // The keyboard's place isn't lost when its card is buried, or its empty place is filled.
    if (focused && !document.activeElement?.matches("#board [tabindex]:not([aria-hidden])")) {
      this.topOf(focused.pile).element.focus({ preventScroll: true });
    }
    this.settleIn(Math.max(0, ...delays.values()));
  }

  /** @param {number} pile @param {Card[]} cards */
  #drawPlace(pile, cards) {
    if (!this.position) return;
    const { x, y } = this.arrangement.places[pile];
    const element = this.places[pile];
    const isStock = pile === this.position.stock;
    element.style.translate = this.#labels[pile].style.translate = `${x}px ${y}px`;
    setAttribute(element, "aria-hidden", cards.length && !isStock ? "true" : null);
    setAttribute(
      element,
      "tabindex",
      isStock || (!cards.length && element.matches(".column, .cell")) ? "0" : "-1",
    );
    const next = this.arrangement.places[pile + 1];
    element.classList.toggle("overlapped", next?.x === x && next.y - y < this.arrangement.height);
    if (!isStock) return;
    const { state, setup } = this.position;
    const top = this.arrangement.cards[pile][cards.lastIndexOf(null)] ?? { x };
    const deals = Math.ceil(cards.length / setup.dealsTo.length);
    element.classList.toggle("refills", !cards.length && Boolean(state.deals));
    setAttribute(element, "aria-description", say("dealsLeft", { count: deals || (state.deals ?? 0) }));
    this.#count.hidden = !cards.includes(null);
    this.#count.textContent = String(deals);
    this.#count.style.translate = `${top.x}px ${y}px`;
  }

  /** Also puts the elements in the order in which they are read. Moving one any sooner would stop its glide. */
  #settle() {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    if (this.element.querySelector(".held")) return; // it is asked for again when they are put down
    for (const sprite of this.sprites.flat()) sprite.settle();
    const order = this.places.flatMap((place, pile) => [
      place,
      ...this.sprites[pile].map((each) => each.element),
    ]);
    const wanted = new Map(order.map((element, i) => [element, i]));
    /** @type {Element} */
    let previous = this.#count;
    for (const [i, element] of order.entries()) {
      // Those that have left for a later pile are stepped over, so that only cards that moved are moved.
      let next = previous.nextElementSibling;
      while (
        element.matches(".place") &&
        next &&
        next !== element &&
        (wanted.get(/** @type {HTMLElement} */ (next)) ?? 0) > i
      ) {
        next = next.nextElementSibling;
      }
      if (next !== element) previous.after(element);
      previous = element;
    }
    if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  }
}

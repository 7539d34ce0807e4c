// What a player does with the cards, whether by finger, mouse or key.

import { config, say } from "./config.js";
import { shifted } from "./position.js";

/** @typedef {import("./board.js").Touch} Touch */

const SHAKE = [0, -1, 1, -0.6, 0.4, 0];

export class Hand {
  /** @type {import("./sprite.js").Sprite[]} The cards that are picked up. */
  cards = [];
  /** @type {number[]} Where they can go. */
  targets = [];
  #isLit = false;

  /**
   * @param {import("./board.js").Board} board
   * @param {(order: Order, via?: Piles[]) => void} give
   * @param {(text: string) => void} announce
   */
  constructor(board, give, announce) {
    this.board = board;
    this.give = give;
    this.announce = announce;
  }

  /** Whether the cards in hand have a target to which a tap wouldn't send them. */
  get hasChoice() {
    const [lead] = this.cards;
    const best = lead && this.board.position?.options(lead.pile, lead.at).best;
    return this.targets.some((target) => target !== best);
  }

  /** @param {Touch} touch */
  pickUp({ pile, at }) {
    this.cards = this.board.sprites[pile].slice(at);
    this.refresh();
  }

  /** Not at the first touch, or the targets would flash at every tap. */
  light() {
    const [lead] = this.cards;
    if (!lead || this.#isLit) return;
    this.#isLit = true;
    this.board.sprites[lead.pile][lead.at - 1]?.element.classList.remove("bare");
    this.refresh();
  }

  /** Keeps the cards in hand until a target is chosen, and says which there are. */
  offerTargets() {
    const places = this.board.position?.setup.places ?? [];
    if (!this.targets.length) return this.playBest();
    this.light();
    this.announce(say("choose", { places: this.targets.map((pile) => places[pile].title).join(", ") }));
  }

  /** Lights the targets in the position as it is now. Cards that have gone from their place are let go. */
  refresh() {
    const { board, cards } = this;
    const [lead] = cards;
    const inPlace = lead ? (board.sprites[lead.pile]?.slice(lead.at) ?? []) : [];
    if (
      lead &&
      (lead.card === null || inPlace.length !== cards.length || inPlace.some((it, i) => it !== cards[i]))
    ) {
      this.putDown();
      return;
    }
    this.targets = (lead && board.position?.options(lead.pile, lead.at).targets) || [];
    if (lead && !this.#isLit) return;
    board.mark(
      "picked",
      cards.map((sprite) => sprite.element),
    );
    board.mark(
      "lit",
      this.targets.map((pile) => board.topOf(pile).element),
    );
  }

  putDown() {
    for (const sprite of this.cards) sprite.hold(false);
    this.cards = [];
    this.#isLit = false;
    this.board.mark("aimed", []);
    this.board.settleIn(0);
    this.refresh();
  }

  /** A tap, or Enter: on a target if cards are in hand, else on the stock or on a card. @param {Touch} touch */
  choose(touch) {
    const [lead] = this.cards;
    if (lead && this.targets.includes(touch.pile)) return this.playTo(touch.pile);
    this.putDown();
    if ((lead?.pile === touch.pile && lead.at === touch.at) || !this.board.position?.takesMoves) return;
    if (touch.at >= 0) {
      this.pickUp(touch);
      this.playBest();
    } else if (touch.pile === this.board.position.stock) this.give({ do: "deal" });
  }

  playBest() {
    const [lead] = this.cards;
    const { position } = this.board;
    if (!lead || !position) return;
    const { best } = position.options(lead.pile, lead.at);
    if (best === undefined && lead.pile === position.stock) {
      this.putDown();
      this.give({ do: "deal" });
      return;
    }
    // In a guessed position the server may yet find a move, so the cards only stir.
    const sway = (position.isKnown ? 7 : 2.5) * this.board.arrangement.scale;
    const shake = SHAKE.map((share) => ({ transform: `translateX(${share * sway}px)` }));
    if (best === undefined) for (const sprite of this.cards) sprite.gesture(shake, { duration: 260 });
    this.playTo(best);
  }

  /**
   * A move that isn't thought legal is sent too, but not drawn: the server says why not, or plays it.
   * @param {number | undefined} target
   */
  playTo(target) {
    const [lead] = this.cards;
    const { position } = this.board;
    const isShown = target !== undefined && this.targets.includes(target);
    this.putDown();
    if (!lead || !position || lead.card === null) return;
    const { pile: source, at, card } = lead;
    const via = [];
    if (isShown) {
      const plain = shifted(position.piles, source, at, target);
      if (String(plain) !== String(position.afterMove(source, at, target))) via.push(plain);
      this.announce(`${config.cardNames[card]} → ${position.setup.places[target].title}`);
    }
    this.give({ do: "move", source, at, card, target, isShown }, via);
  }

  /** @param {State["hint"]} hint @param {boolean} isNew Then its cards lean towards their target. */
  point(hint, isNew) {
    const { board } = this;
    const [source, target, size] = hint ?? [-1, -1, 0];
    const stock = board.position?.stock ?? -1;
    const cards = board.sprites[source]?.slice(-size) ?? [];
    const deal =
      hint && source < 0
        ? [board.sprites[stock].findLast((it) => it.card === null)?.element ?? board.places[stock]]
        : [];
    board.mark(
      "hinted",
      cards.map((sprite) => sprite.element),
    );
    board.mark("pointed", cards.length ? [board.topOf(target).element] : deal);
    if (!isNew || !cards.length) return;
    const { box } = board.topOf(target);
    const [x, y] = [box.x - cards[0].laid.x, box.y - cards[0].laid.y];
    const share = Math.min(0.5, (0.45 * board.arrangement.width) / Math.hypot(x, y));
    const lean = [0, share, 0].map((part) => ({
      transform: `translate(${x * part}px, ${y * part}px)`,
      easing: "ease-in-out",
    }));
    for (const sprite of cards) sprite.gesture(lean, { duration: 520, iterations: 2 });
  }
}

// The game as the server last told it, and the orders that it has yet to answer.

import { cameTrue, Position, unpack } from "./position.js";

const MOST_PENDING = 40;

/** @typedef {Order & {n: number}} Pending */

export class Play {
  /** @type {Setup | undefined} */
  #setup;
  /** @type {Position | null} */
  #known = null;
  /** @type {Pending[]} */
  #pending = [];
  /** @type {Map<number, Piles>} The game's positions by depth, as far as this page has seen them. */
  #seen = new Map();
  #sent = 0;
  /** Orders that may be built on one another share a line. The server drops the rest of a line that breaks. */
  #line = 0;
  /** @type {Position | null} What the screen shows. */
  position = null;
  depth = 0;
  length = 0;
  /** @type {Map<number, Piles>} */
  #steps = new Map();

  /** @param {(order: object) => void} send */
  constructor(send) {
    this.send = send;
  }

  get isWaiting() {
    return this.#pending.length > 0;
  }

  /**
   * Sends an order, and draws it at once if its outcome can be foreseen. Offline, only such orders are kept.
   * @param {Order} order
   * @param {boolean} isOnline
   * @returns {"shown" | "sent" | "dropped"}
   */
  give(order, isOnline) {
    if (this.#pending.length >= MOST_PENDING) return "dropped";
    const isShown = order.isShown !== false && this.#foresee(order);
    if (!isShown && !isOnline) return "dropped";
    const pending = { ...order, isShown, n: ++this.#sent };
    this.#pending.push(pending);
    this.#post(pending);
    return isShown ? "shown" : "sent";
  }

  /**
   * @param {News} news
   * @returns {boolean} Whether moves were taken back with no refusal to say why.
   */
  hear(news) {
    const { state, setup, isFirst } = news;
    const before = this.#known?.state;
    const answered = this.#pending.find((order) => order.n === news.answers);
    const isOwn = answered && !news.refusal && state?.game === before?.game;
    const hasMoved =
      state !== undefined && (state?.game !== before?.game || state?.revision !== before?.revision);
    this.#pending = this.#pending.filter((order) => order !== answered);
    let isOvertaken = false;
    if (isFirst) isOvertaken = this.#resume(state ?? null);
    else if (answered?.isShown && (news.refusal || news.question)) this.#breakLine();
    else if (hasMoved && !isOwn) isOvertaken = this.#breakLine() > 0;
    // The setup comes again after a break, but the board is laid out anew only for a new one.
    if (setup && JSON.stringify(setup) !== JSON.stringify(this.#setup)) this.#setup = setup;
    if (state !== undefined) this.#learn(state, hasMoved ? (isOwn ? answered.do : "other") : "nothing");
    if (isFirst) for (const order of this.#pending) this.#post(order);
    this.#replay(this.#pending);
    return isOvertaken;
  }

  /** @param {State | null} state @param {string} cause */
  #learn(state, cause) {
    this.#known = state && this.#setup ? new Position(this.#setup, state, unpack(state.piles)) : null;
    if (!state || !this.#known) return;
    if (cause === "other") this.#seen.clear();
    if (!["undo", "redo", "hint", "nothing"].includes(cause)) {
      for (const depth of this.#seen.keys()) if (depth > state.depth) this.#seen.delete(depth);
    }
    for (const [depth, piles] of Object.entries(state.past ?? {}))
      this.#seen.set(Number(depth), unpack(piles));
    this.#seen.set(state.depth, this.#known.piles);
  }

  /**
   * After a break, keeps the orders that surely weren't played: each that was has raised the revision by one.
   * @param {State | null} state
   * @returns {boolean} Whether any had to be given up.
   */
  #resume(state) {
    const before = this.#known?.state;
    const played = state && before?.game === state.game ? state.revision - before.revision : -1;
    const shown = this.#pending.filter((order) => order.isShown);
    const canCount = played === 0 || (played > 0 && shown.length === this.#pending.length);
    this.#breakLine();
    this.#replay(shown.slice(0, Math.max(0, played)));
    if (state && canCount && this.position && cameTrue(this.position, unpack(state.piles))) {
      this.#pending = shown.slice(played);
      return false;
    }
    return shown.length > Math.max(0, played);
  }

  /** @returns {number} How many of the orders that it drops had been drawn. */
  #breakLine() {
    this.#line++;
    return this.#pending.splice(0).filter((order) => order.isShown).length;
  }

  /** @param {Pending} order */
  #post(order) {
    const state = this.#known?.state;
    this.send({ ...order, line: this.#line, game: state?.game, revision: state?.revision });
  }

  /** @param {Pending[]} orders */
  #replay(orders) {
    this.position = this.#known;
    this.depth = this.#known?.state.depth ?? 0;
    this.length = this.#known?.state.length ?? 0;
    this.#steps = new Map(this.#seen);
    for (const order of orders) if (order.isShown) this.#foresee(order);
  }

  /** @param {Order} order */
  #foresee(order) {
    const { position, depth } = this;
    if (!position || position.state.isOver) return false;
    const { source = -1, at = 0, target } = order;
    let piles;
    if (order.do === "undo") piles = this.#steps.get(depth - 1);
    else if (order.do === "redo") piles = depth < this.length && this.#steps.get(depth + 1);
    else if (order.do === "deal") piles = position.afterDeal();
    else if (order.do === "move" && target !== undefined && position.piles[source][at] === order.card) {
      piles = position.afterMove(source, at, target);
    }
    if (!piles) return false;
    this.depth += order.do === "undo" ? -1 : 1;
    if (order.do === "move" || order.do === "deal") this.length = this.depth;
    this.#steps.set(this.depth, piles);
    this.position = new Position(position.setup, position.state, position.known, piles);
    return true;
  }
}

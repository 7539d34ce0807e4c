// Positions as lists of cards, and what the server's lists and tables say can be done in them.

/** @param {SentPile} pile @returns {Card[]} */
const unpackPile = ([hidden, cards]) => [...Array(hidden).fill(null), ...cards];

/** @param {SentPile[]} piles */
export const unpack = (piles) => piles.map(unpackPile);

/** @param {Card[]} one @param {Card[]} other */
const same = (one, other) => one.length === other.length && one.every((card, at) => card === other[at]);

/**
 * Whether the server's position is the one that was drawn, but for cards that have turned or gone home since.
 * @param {Position} drawn
 * @param {Piles} real
 */
export function cameTrue({ setup, piles }, real) {
  return real.every(
    (cards, pile) =>
      setup.places[pile].kind === "foundation" ||
      cards.every((card, at) => [null, card].includes(piles[pile][at])),
  );
}

/**
 * The cards move, and nothing else happens.
 * @param {Piles} piles
 * @param {number} source
 * @param {number} at
 * @param {number} target
 */
export function shifted(piles, source, at, target) {
  const after = [...piles];
  after[source] = piles[source].slice(0, at);
  after[target] = [...piles[target], ...piles[source].slice(at)];
  return after;
}

/**
 * The height from which a pile's cards can be picked up together.
 * @param {Setup} setup
 * @param {Piles} piles
 * @param {number} pile
 */
export function freeFrom(setup, piles, pile) {
  const cards = piles[pile];
  const { kind, coveredBy } = setup.places[pile];
  if (typeof cards.at(-1) !== "number" || coveredBy.some((other) => piles[other].length)) return cards.length;
  let at = cards.length - 1;
  while (kind === "column" && setup.carries[cards[at - 1] ?? -1]?.includes(cards[at] ?? -1)) at--;
  return at;
}

/**
 * Whether a column's card lies on one that it could have been built on.
 * @param {Setup} setup
 * @param {Card[]} cards
 * @param {number} at
 */
export function isBuilt(setup, cards, at) {
  return setup.onCard.column?.[cards[at - 1] ?? -1]?.[cards[at] ?? -1] !== undefined;
}

/** The position on the screen. It may be ahead of the server's, and then its moves are guesses. */
export class Position {
  /**
   * @param {Setup} setup
   * @param {State} state The last that the server sent.
   * @param {Piles} known Its piles.
   * @param {Piles} piles
   */
  constructor(setup, state, known, piles = known) {
    this.setup = setup;
    this.state = state;
    this.known = known;
    this.piles = piles;
  }

  get isKnown() {
    return this.piles === this.known;
  }

  get takesMoves() {
    return !this.state.isOver && (this.state.takesMoves || !this.isKnown);
  }

  get stock() {
    return this.setup.places.findIndex((place) => place.kind === "stock");
  }

  /**
   * Where a card can go, and where a tap sends it.
   * @param {number} source
   * @param {number} at
   * @returns {{targets: number[], best?: number}}
   */
  options(source, at) {
    if (!this.isKnown) return this.#guess(source, at);
    const size = this.piles[source].length - at;
    const choices = this.state.choices.filter((choice) => choice[0] === source && choice[2] === size);
    return { targets: choices.map((choice) => choice[1]), best: choices.find((choice) => choice[3])?.[1] };
  }

  /**
   * @param {number} source
   * @param {number} at
   * @param {number} target
   */
  afterMove(source, at, target) {
    const { piles, known, setup } = this;
    const size = piles[source].length - at;
    const effects = this.state.choices.find((c) => c[0] === source && c[1] === target && c[2] === size)?.[4];
    const touched = [source, target, ...Object.keys(effects ?? {}).map(Number)];
    if (effects && touched.every((pile) => same(piles[pile], known[pile]))) {
      return piles.map((cards, pile) => (effects[pile] ? unpackPile(effects[pile]) : cards));
    }
    const after = shifted(piles, source, at, target);
    if (setup.pairsTo === null || target === setup.pairsTo) return after;
    return shifted(after, target, piles[target].length - 1, setup.pairsTo);
  }

  /** The cards leave the stock face down, and turn when the server answers. Null if it is likely to refuse. */
  afterDeal() {
    const { stock, setup } = this;
    let piles = this.piles;
    if (stock < 0 || (this.isKnown && !this.state.canDeal)) return null;
    if (!piles[stock].length) {
      const waste = setup.places.findIndex((place) => place.kind === "waste");
      if (waste < 0 || !this.state.canDeal) return null;
      return piles.map((cards, pile) =>
        pile === stock ? piles[waste].map(() => null) : pile === waste ? [] : cards,
      );
    }
    for (const target of setup.dealsTo.slice(0, piles[stock].length)) {
      piles = shifted(piles, stock, piles[stock].length - 1, target);
    }
    return piles;
  }

  /** @param {number} source @param {number} at */
  #guess(source, at) {
    const { setup, piles } = this;
    const cards = piles[source];
    const from = setup.places[source].kind;
    const isFree = at >= freeFrom(setup, piles, source);
    // Cards that can't be lifted together may still be carried over by a supermove.
    const isOrdered = from === "column" && cards.every((_, i) => i <= at || isBuilt(setup, cards, i));
    const scored = [];
    for (const [target, { kind }] of setup.places.entries()) {
      const top = piles[target].at(-1);
      const liking = top === undefined ? setup.onEmpty[target] : setup.onCard[kind]?.[top ?? -1];
      const preference = liking?.[cards[at] ?? -1];
      if (preference === undefined || target === source || from === "foundation" || !(isFree || isOrdered))
        continue;
      if (kind !== "column" && (at < cards.length - 1 || (kind === from && kind !== "slot"))) continue;
      if (top !== undefined && freeFrom(setup, piles, target) === piles[target].length) continue;
      const after = shifted(piles, source, at, target);
      const run = kind === "column" ? after[target].length - freeFrom(setup, after, target) : 0;
      scored.push({ target, preference, run, isIdle: !at && top === undefined && kind === from });
    }
    const ranked = scored
      .filter((each) => !each.isIdle)
      .sort((a, b) => b.preference - a.preference || b.run - a.run);
    return { targets: scored.map((each) => each.target), best: isFree ? ranked[0]?.target : undefined };
  }
}

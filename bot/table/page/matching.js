// Which card of the old position is which of the new one, and in what order those that move set off.

/** @typedef {import("./sprite.js").Sprite} Sprite */

const LONGEST_STEP_MS = 42;
const LONGEST_FLIGHT_MS = 900;

/**
 * Both positions hold the same number of cards.
 * @param {Sprite[][]} old
 * @param {Piles} piles
 * @returns {Sprite[][]}
 */
export function match(old, piles) {
  const loose = new Set(old.flat());
  /** @type {Sprite[][]} */
  const found = piles.map(() => []);
  /** @param {(card: Card, pile: number, at: number) => Sprite | undefined} find */
  const assign = (find) => {
    for (const [pile, cards] of piles.entries()) {
      for (const [at, card] of cards.entries()) {
        const sprite = found[pile][at] ? undefined : find(card, pile, at);
        if (sprite && loose.delete(sprite)) found[pile][at] = sprite;
      }
    }
  };
  // Those that stay or turn where they are; then those that move face up; then those dealt or put back.
  assign((card, pile, at) =>
    [old[pile][at]].find((it) => it && (it.card === card || it.card === null || card === null)),
  );
  assign((card) => (card === null ? undefined : [...loose].find((sprite) => sprite.card === card)));
  assign(() => [...loose].pop());
  return found;
}

/**
 * Cards that travel together leave together. A deal, or a flight home, goes card by card.
 * @param {Sprite[][]} sprites In their new places, but not yet told of them.
 * @param {Place[]} places
 * @returns {Map<Sprite, number>} The delay of each that changes piles, in milliseconds.
 */
export function departures(sprites, places) {
  const moving = sprites.flatMap((each, pile) =>
    each.flatMap((sprite, at) => (sprite.pile === pile ? [] : [{ sprite, pile, at }])),
  );
  const sources = new Set(moving.map(({ sprite }) => sprite.pile));
  const targets = new Set(moving.map(({ pile }) => pile));
  const isHomeward = moving.every(({ pile }) => places[pile].kind === "foundation");
  const isDealt = sources.size === 1 && (places[[...sources][0]]?.kind ?? "stock") === "stock";
  if (isHomeward && sources.size === 1) moving.sort((a, b) => b.sprite.at - a.sprite.at);
  else if (sources.has(-1) || isHomeward) moving.sort((a, b) => a.at - b.at);
  const isOneByOne = isDealt || (isHomeward && (targets.size > 1 || moving.length > 2));
  const step = isOneByOne ? Math.min(LONGEST_STEP_MS, LONGEST_FLIGHT_MS / moving.length) : 0;
  return new Map(moving.map(({ sprite }, i) => [sprite, Math.round(i * step)]));
}

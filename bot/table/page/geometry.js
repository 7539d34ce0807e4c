// Where every pile and card lies on this screen, in CSS pixels. Nothing is drawn here.

import { config } from "./config.js";
import { freeFrom, isBuilt } from "./position.js";

const LARGEST_SCALE = 1.9;
/** How much larger its cards, or longer its columns, another layout must make to replace the first. */
const WORTH_CHANGING = 1.06;
/** Where cards can be this large anyway, some of their size is given up for longer columns. */
const AMPLE_SCALE = 0.85;
const AMPLE_COLUMNS = 170;
const FINGER_PX = 26;
const ROW_STEP = 68;

/** Steps of a face-down card, a face-up one and one inside a run, and how much of the last shows. Tightest last. */
const FANS = [
  [9, 36, 36, 104],
  [6, 30, 30, 104],
  [5, 26, 26, 64],
  [4, 26, 7, 42],
  [3, 20, 3, 36],
  [1, 6, 1, 24],
];

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {object} Look
 * @property {number} [squeeze] The height of its index, as a share of the usual.
 * @property {boolean} [isDimmed] It can't be picked up.
 * @property {boolean} [isBare] Its figure would show in scraps.
 * @property {boolean} [isAside] Only its left edge shows, so its suit stands there too.
 * @property {number} [burial] How many cards lie squarely on it.
 * @typedef {Box & Look} Laid The box is the part of the card that shows.
 * @typedef {{scale: number, width: number, height: number, places: Box[], cards: Laid[][]}} Arrangement
 */

/**
 * @param {Setup} setup
 * @param {Piles} piles
 * @param {{width: number, height: number, covered: number}} screen `covered` is the height of the notes at its foot.
 * @returns {Arrangement}
 */
export function arrange(setup, piles, screen) {
  const { width, height } = config.sizes;
  const margin = Math.min(16, Math.max(2, screen.width / 160));
  const room = { width: screen.width - 2 * margin, height: screen.height - 2 * margin };
  const { layout, scale } = bestLayout(setup.layouts, room);
  const foot = (room.height - screen.covered) / scale;
  const spare = { x: room.width / scale - layout.width, y: Math.max(0, foot - layout.height) };
  const wider =
    1 + Math.min(setup.places.some((place) => place.kind === "slot") ? 0.05 : 0.18, spare.x / layout.width);
  const taller = layout.grows ? 1 : 1 + Math.min(0.4, spare.y / layout.height);
  const left = (spare.x - (wider - 1) * (layout.width - width)) / 2;
  const top = layout.grows ? 0 : (spare.y - (taller - 1) * layout.height) * 0.5;
  const spots = layout.spots.map((spot) => ({
    ...spot,
    x: left + spot.x * wider,
    y: spot.y < 0 ? foot + spot.y : top + spot.y * taller,
  }));

  const rows = Math.max(1, 1 + Math.floor((spare.y - 150) / ROW_STEP));
  const stacks = piles.map((cards, pile) =>
    setup.places[pile].kind === "column" ? [] : stack(setup, cards, pile, spots[pile], left, rows),
  );
  const atFoot = spots.flatMap((spot, pile) => (layout.spots[pile].y < 0 ? [spot, ...stacks[pile]] : []));
  const floor = Math.min(foot, ...atFoot.map((box) => box.y - 6));
  const loosest = Math.min(58, Math.max(config.sizes.step, FINGER_PX / scale));

  const density = devicePixelRatio;
  const snap = (/** @type {number} */ px) => Math.round(px * density) / density;
  /** @param {Laid} box @param {boolean} isDimmed @returns {Laid} */
  const onScreen = (box, isDimmed = false) => ({
    squeeze: box.squeeze,
    burial: box.burial,
    isAside: box.isAside,
    isBare: box.isBare || isDimmed,
    isDimmed,
    x: snap(margin + box.x * scale),
    y: snap(margin + box.y * scale),
    width: snap(box.width * scale),
    height: snap(box.height * scale),
  });
  const cards = piles.map((cards, pile) => {
    const { kind } = setup.places[pile];
    const laid = kind === "column" ? column(setup, cards, spots[pile], floor, loosest) : stacks[pile];
    const free = kind === "foundation" ? 0 : freeFrom(setup, piles, pile);
    return laid.map((box, at) => onScreen(box, at < free && !box.burial && cards[at] !== null));
  });
  const places = spots.map(({ x, y }) => onScreen({ x, y, width, height }));
  return { scale, width: places[0].width, height: places[0].height, places, cards };
}

/** @param {Layout[]} layouts @param {{width: number, height: number}} room */
function bestLayout(layouts, room) {
  const fitted = layouts.map((layout) => {
    const ample = layout.grows
      ? Math.max(AMPLE_SCALE, room.height / (layout.height + AMPLE_COLUMNS))
      : Infinity;
    const fitting = Math.min(LARGEST_SCALE, ample, room.width / layout.width, room.height / layout.height);
    const scale = Math.max(0.1, fitting);
    const length = layout.grows ? Math.min(1, room.height / scale / (layout.height + AMPLE_COLUMNS)) : 1;
    return { layout, scale, merit: scale * length };
  });
  return fitted.reduce((best, each) => (each.merit > best.merit * WORTH_CHANGING ? each : best));
}

/**
 * A column is fanned as loosely as fits above the floor.
 * @param {Setup} setup
 * @param {Card[]} cards
 * @param {Spot} spot
 * @param {number} floor
 * @param {number} loosest
 * @returns {Laid[]}
 */
function column(setup, cards, { x, y }, floor, loosest) {
  const { width, height, step } = config.sizes;
  const isLinked = (/** @type {number} */ at) =>
    isBuilt(setup, cards, at) && setup.carries[cards[at - 1] ?? -1].includes(cards[at] ?? -1);
  /** @type {number[]} For each card, which of a fan's four figures applies. */
  const sorts = cards.map((card, at) => {
    if (at === cards.length - 1) return 3;
    return card === null ? 0 : isLinked(at) && isLinked(at + 1) ? 2 : 1;
  });
  const length = (/** @type {number[]} */ fan) => sorts.reduce((sum, sort) => sum + fan[sort], 0);
  let fan = [loosest / 3.4, loosest, loosest, height];
  for (const tighter of FANS) {
    const excess = length(fan) - (floor - y);
    if (excess <= 0) break;
    const share = Math.min(1, excess / (length(fan) - length(tighter) || 1));
    fan = fan.map((each, sort) => each + (tighter[sort] - each) * share);
  }
  let next = y;
  return sorts.map((sort) => {
    const shows = sort === 3 ? height : fan[sort];
    const squeeze = Math.round(20 * Math.min(1, Math.max(0.55, (shows + 1) / step))) / 20;
    next += shows;
    return { x, y: next - shows, width, height: shows, squeeze: sort ? squeeze : 1, isBare: sort < 3 };
  });
}

/**
 * Any pile but a column. A stock and a waste may be fanned.
 * @param {Setup} setup
 * @param {Card[]} cards
 * @param {number} pile
 * @param {Spot} spot
 * @param {number} left The table's edge.
 * @param {number} rows The most that a whole waste may take.
 * @returns {Laid[]}
 */
function stack(setup, cards, pile, { x, y, across, down, shown }, left, rows) {
  const { width, height } = config.sizes;
  const last = cards.length - 1;
  if (setup.places[pile].kind === "stock") {
    const perDeal = across ? setup.dealsTo.length : cards.length;
    return cards.map((card, at) => {
      // A stock's face-up card lies below it, so that both can be touched.
      if (card !== null) return { x, y: y + 1.06 * height, width, height };
      const deal = Math.floor(at / perDeal);
      const burial = Math.min(cards.lastIndexOf(null), (deal + 1) * perDeal - 1) - at;
      return { x: x + deal * across, y, width, height, burial };
    });
  }
  if (shown === 0) {
    const length = x - left - width - 2 * Math.abs(across);
    const perRow = Math.max(Math.floor(length / Math.abs(across)), Math.ceil(last / rows));
    const step = Math.min(Math.abs(across), length / perRow);
    return cards.map((_, at) => {
      const depth = last - at - 1;
      if (depth < 0) return { x, y, width, height };
      const corner = {
        x: x + across - (depth % perRow) * step,
        y: y - Math.floor(depth / perRow) * ROW_STEP,
      };
      return { ...corner, width: step, height: ROW_STEP, isBare: true, isAside: true };
    });
  }
  const first = Math.max(0, cards.length - shown);
  return cards.map((_, at) => {
    const place = Math.max(0, at - first);
    const isCovered = at >= first && at < last;
    const size = { width: (isCovered && across) || width, height: (isCovered && down) || height };
    const look = { isBare: isCovered, isAside: isCovered && across > 0, burial: Math.max(0, first - at) };
    return { x: x + place * across, y: y + place * down, ...size, ...look };
  });
}

/** @param {Box} box @param {number} x @param {number} y @param {number} slack */
export function holds(box, x, y, slack = 0) {
  return x >= box.x - slack && x < box.x + box.width + slack && y >= box.y && y < box.y + box.height;
}

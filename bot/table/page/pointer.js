// Fingers and the mouse: a tap, a drag, or a long press that keeps the cards in hand.

import { holds } from "./geometry.js";

const DRAG_PX = 7;
const LIGHT_MS = 140;
const LONG_PRESS_MS = 600;
const DOUBLE_TAP_MS = 260;

/**
 * @typedef {object} Press
 * @property {number} id
 * @property {number} x
 * @property {number} y
 * @property {number} time
 * @property {import("./board.js").Touch | null} touch
 * @property {boolean} holds Whether this press picked up the cards in hand.
 * @property {boolean} isDrag
 */

/** @param {import("./board.js").Board} board @param {import("./hand.js").Hand} hand */
export function listenToPointer(board, hand) {
  /** @type {Press | null} */
  let press = null;
  let lastTap = { x: 0, y: 0, time: -Infinity };
  let lastRelease = -Infinity;
  const surface = board.element;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button || (press && !event.isPrimary) || !board.position) return;
    const { clientX: x, clientY: y, timeStamp: time } = event;
    // The second half of a double click would play whatever the first has uncovered.
    if (time - lastTap.time < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < 1.5) return;
    if (event.pointerType === "touch") event.preventDefault(); // or it is repeated as mouse events
    board.hurry();
    const corner = surface.getBoundingClientRect();
    const touch = board.touchAt(x - corner.x, y - corner.y);
    const isTarget = touch !== null && hand.targets.includes(touch.pile);
    const holds = touch !== null && touch.at >= 0 && !isTarget && board.position.takesMoves;
    press = { id: event.pointerId, x, y, time, touch, holds, isDrag: false };
    if (event.isTrusted) surface.setPointerCapture(event.pointerId);
    if (touch && holds) {
      hand.putDown();
      hand.pickUp(touch);
      for (const sprite of hand.cards) sprite.hold(true);
      carry(0, 0);
      const held = press;
      setTimeout(() => press === held && hand.light(), LIGHT_MS);
    } else if (touch?.pile === board.position.stock) {
      board.mark("pressed", [
        board.sprites[touch.pile].findLast((it) => it.card === null)?.element ?? board.places[touch.pile],
      ]);
    }
  });

  surface.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId || !press.holds) return;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    press.isDrag ||= Math.hypot(x, y) > DRAG_PX;
    if (!press.isDrag) return;
    hand.light();
    carry(x, y);
    const target = aim(x, y);
    board.mark("aimed", target === undefined ? [] : [board.topOf(target).element]);
  });

  surface.addEventListener("pointerup", (event) => {
    lastRelease = event.timeStamp;
    if (press?.id !== event.pointerId) return;
    const { touch, holds, isDrag, time } = press;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    const isNear = Math.hypot(x, y) < board.arrangement.width / 2.5;
    press = null;
    board.mark("pressed", []);
    if (!holds) return touch && isNear ? hand.choose(touch) : hand.putDown();
    // A quick, short drag is a tap that slipped.
    if (isDrag && !(isNear && event.timeStamp - time < 200)) return drop(x, y);
    if (event.timeStamp - time > LONG_PRESS_MS && hand.hasChoice) {
      for (const sprite of hand.cards) sprite.hold(false);
      return hand.offerTargets();
    }
    if (event.pointerType === "mouse" && touch?.pile !== board.position?.stock)
      lastTap = { x: event.clientX, y: event.clientY, time: event.timeStamp };
    hand.playBest();
  });

  surface.addEventListener("pointercancel", () => {
    press = null;
    board.mark("pressed", []);
    hand.putDown();
  });

  // A screen reader clicks without a pointer.
  surface.addEventListener("click", (event) => {
    if (event.timeStamp - lastRelease < 400 && event.detail) return;
    board.hurry();
    const touch = board.touchOn(event.target);
    if (touch) hand.choose(touch);
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {number} x @param {number} y */
  function carry(x, y) {
    for (const sprite of hand.cards) sprite.moveBy(x, y - 6 * board.arrangement.scale);
  }

  /** @param {number} x @param {number} y */
  function drop(x, y) {
    const [lead] = hand.cards;
    const target = aim(x, y) ?? (lead && pileUnder(x, y));
    if (target === undefined || target === lead?.pile) hand.putDown();
    else hand.playTo(target);
  }

  /** The point at the head of the dragged cards. @param {number} x @param {number} y */
  function head(x, y) {
    const { laid } = hand.cards[0];
    return { x: laid.x + x + board.arrangement.width / 2, y: laid.y + y + laid.height / 2 };
  }

  /** How far a point is from a pile, in cards' widths. A column reaches from its head to below its last card. */
  function distance(/** @type {number} */ pile, /** @type {{x: number, y: number}} */ point) {
    const { width, height, places } = board.arrangement;
    const { box } = board.topOf(pile);
    const isColumn = board.position?.setup.places[pile].kind === "column";
    const [top, foot] = isColumn ? [places[pile].y, Infinity] : [box.y + height / 2, box.y + height / 2];
    return Math.hypot(point.x - box.x - width / 2, Math.max(0, top - point.y, point.y - foot)) / width;
  }

  /** The lit target that the cards are over or beside. Any foundation stands for the one that takes them. */
  function aim(/** @type {number} */ x, /** @type {number} */ y) {
    if (!hand.cards.length) return undefined;
    const point = head(x, y);
    const [nearest] = hand.targets.toSorted((a, b) => distance(a, point) - distance(b, point));
    const reach = Math.min(0.85, distance(hand.cards[0].pile, point));
    if (nearest !== undefined && distance(nearest, point) < reach) return nearest;
    const isHome = (/** @type {number | undefined} */ pile) =>
      board.position?.setup.places[pile ?? -1]?.kind === "foundation";
    return isHome(pileUnder(x, y)) ? hand.targets.find(isHome) : undefined;
  }

  /** @param {number} x @param {number} y */
  function pileUnder(x, y) {
    const point = head(x, y);
    const touched = board.touchAt(point.x, point.y)?.pile;
    const column = board.arrangement.places.findIndex(
      (box, pile) =>
        board.position?.setup.places[pile].kind === "column" &&
        holds({ ...box, height: Infinity }, point.x, point.y),
    );
    return touched ?? (column < 0 ? undefined : column);
  }
}

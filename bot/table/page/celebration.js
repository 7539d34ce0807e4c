// A win: the cards leap from their piles and bounce off the screen.

import { byId, stillness } from "./dom.js";
import { Sprite } from "./sprite.js";

const CARDS = 52;
const FRAME_MS = 40;

/** @param {import("./board.js").Board} board */
export function celebrate(board) {
  if (stillness.matches) return;
  const layer = byId("celebration");
  const { screen, arrangement } = board;
  const faceUp = board.sprites.flat().filter((sprite) => sprite.card !== null);
  layer.style.cssText = board.element.style.cssText;
  for (const [i, { card, laid }] of faceUp
    .sort((a, b) => b.at - a.at)
    .slice(0, CARDS)
    .entries()) {
    const leaper = Object.assign(new Sprite(), { card });
    leaper.paint();
    layer.append(leaper.element);
    const keyframes = bounces(laid, screen.width, screen.height - arrangement.height, arrangement.width);
    const timing = { duration: keyframes.length * FRAME_MS, delay: 500 + 60 * i };
    leaper.element.animate(keyframes, timing).onfinish = () => leaper.element.remove();
  }
}

/**
 * @param {{x: number, y: number}} start
 * @param {number} width
 * @param {number} floor
 * @param {number} margin How far past the left edge a card is out of sight.
 */
function bounces({ x, y }, width, floor, margin) {
  const side = Math.random() < x / width ? -1 : 1;
  const across = side * width * (0.008 + 0.012 * Math.random());
  const spin = side * (2 + 5 * Math.random());
  let fall = -floor * 0.025 * Math.random();
  const keyframes = [];
  for (let frame = 0; x > -1.5 * margin && x < width + margin; frame++) {
    keyframes.push({ translate: `${x}px ${y}px`, rotate: `${frame * spin}deg`, opacity: 1 });
    fall += floor * 0.004;
    x += across;
    y += fall;
    if (y > floor) [y, fall] = [floor, -0.72 * fall];
  }
  return keyframes;
}

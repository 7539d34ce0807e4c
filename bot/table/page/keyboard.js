// The keyboard: arrows go from card to card, Enter plays, and Space picks up and puts down.

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string>} By their places on the keyboard, so that they work in any alphabet. */
const SHORTCUTS = { KeyU: "undo", KeyR: "redo", KeyH: "hint", KeyD: "deal" };

/** @param {import("./board.js").Board} board @param {import("./hand.js").Hand} hand */
export function listenToKeys(board, hand) {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.altKey || !board.position) return;
    const command = shortcut(event);
    const touch = board.touchOn(event.target);
    if (command) {
      if (!event.repeat) hand.give({ do: command });
    } else if (event.ctrlKey || event.metaKey) return;
    else if (event.key in ARROWS) step(...ARROWS[event.key]);
    else if (event.key === "Escape") hand.putDown();
    else if (touch && (event.key === "Enter" || event.key === " ")) {
      board.hurry();
      if (event.repeat) return event.preventDefault();
      if (event.key === " " && touch.at >= 0 && !hand.cards.length && board.position.takesMoves) {
        hand.pickUp(touch);
        hand.offerTargets();
        if (hand.targets.length) board.topOf(hand.targets[0]).element.focus();
      } else hand.choose(touch);
    } else return;
    event.preventDefault();
  });

  /** @param {number} x @param {number} y */
  function step(x, y) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const from = board.touchOn(focused);
    if (hand.targets.length) {
      const { targets } = hand;
      const next = targets.at((targets.indexOf(from?.pile ?? -1) + x + y) % targets.length) ?? targets[0];
      return board.topOf(next).element.focus();
    }
    const stops = [...board.element.querySelectorAll("[tabindex]:not([aria-hidden], [hidden])")].flatMap(
      (element) => {
        const touch = board.touchOn(element);
        return touch ? [{ ...touch, ...cornerOf(touch), element: /** @type {HTMLElement} */ (element) }] : [];
      },
    );
    if (!from) return stops.find((stop) => stop.element.tabIndex === 0)?.element.focus();
    const here = cornerOf(from);
    const isColumn = (/** @type {number} */ pile) => board.position?.setup.places[pile].kind === "column";
    /** Sideways, a column's neighbour is the next column, at its first free card. @param {typeof stops[0]} stop */
    const cost = (stop) => {
      const [along, aside] = x
        ? [(stop.x - here.x) * x, stop.y - here.y]
        : [(stop.y - here.y) * y, stop.x - here.x];
      if (along <= 0 || (x && stop.at >= 0 && stop.element.tabIndex)) return Infinity;
      return x && isColumn(from.pile) && isColumn(stop.pile)
        ? along + stop.at / 100
        : along + 4 * Math.abs(aside);
    };
    const [next] = stops.filter((stop) => cost(stop) < Infinity).sort((a, b) => cost(a) - cost(b));
    next?.element.focus();
  }

  /** @param {import("./board.js").Touch} touch */
  function cornerOf({ pile, at }) {
    const { x, y } = board.arrangement.cards[pile][at] ?? board.arrangement.places[pile];
    return { x, y };
  }
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const letter = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  if (!event.ctrlKey && !event.metaKey) return SHORTCUTS[letter];
  if (letter === "KeyZ") return event.shiftKey ? "redo" : "undo";
  return letter === "KeyY" ? "redo" : undefined;
}

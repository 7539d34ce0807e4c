// The player's deck: its drawings and its colours.

import { config } from "./config.js";
import { byId } from "./dom.js";

const RETRY_MS = 2000;
let wanted = "";

/** @type {Map<string, Promise<string>>} */
const fetched = new Map();

/** @param {string} deck */
export function fetchDeck(deck) {
  const art = fetched.get(deck) ?? fetch(new URL(`${deck}.svg`, import.meta.url)).then(textOf);
  fetched.set(deck, art);
  art.catch(() => fetched.delete(deck));
  return art;
}

/** @param {Response} response */
function textOf(response) {
  return response.ok ? response.text() : Promise.reject(new Error(response.statusText));
}

/** @param {string} deck */
export async function useDeck(deck) {
  if (deck === wanted) return;
  wanted = deck;
  for (const [name, colour] of Object.entries(config.decks[deck])) {
    document.documentElement.style.setProperty(`--${name}`, colour);
  }
  document.querySelector("meta[name=theme-color]")?.setAttribute("content", config.decks[deck].shade);
  while (deck === wanted) {
    const art = await fetchDeck(deck).catch(() => "");
    if (art && deck === wanted) {
      byId("art").replaceChildren(new DOMParser().parseFromString(art, "image/svg+xml").documentElement);
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// What the server says of itself: first in the page, and again, in the player's language, on connecting.

import { byId } from "./dom.js";

/** @type {Greeting} */
export const config = JSON.parse(byId("greeting").textContent ?? "");

/**
 * @param {string} name
 * @param {Record<string, string | number>} blanks
 */
export function say(name, blanks = {}) {
  return config.words[name].replace(/\{(\w+)\}/g, (_, blank) => String(blanks[blank]));
}

/** @param {Greeting} greeting */
export function adopt(greeting) {
  Object.assign(config, greeting);
  document.documentElement.lang = config.language;
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = say(element.getAttribute("data-word") ?? "");
  }
}

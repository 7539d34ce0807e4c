// The bot's sentences come with Discord's marks. They become elements and text, and never HTML.

import { config, say } from "./config.js";
import { make } from "./dom.js";

const TOKENS = /\*\*|`[^`]+`|<t:\d+(?::\w)?>|<@\d+>|\\?./gsu;
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {string} line */
export function paragraph(line) {
  const whole = make("p", line.startsWith("-# ") ? "small" : "");
  /** @type {HTMLElement} */
  let within = whole;
  for (const [token] of line.replace(/^-# /, "").matchAll(TOKENS)) {
    if (token === "**") within = within === whole ? whole.appendChild(make("strong")) : whole;
    else if (/^`.+`$/.test(token)) within.append(make("code", "", token.slice(1, -1)));
    else if (token.startsWith("<t:")) within.append(fromNow(Number.parseInt(token.slice(3), 10)));
    else if (token.startsWith("<@")) within.append(say("somebody"));
    else within.append(token.replace(/^\\(?=.)/, ""));
  }
  whole.normalize();
  return whole;
}

/** @param {string} line */
export const plainText = (line) => paragraph(line).textContent;

/** @param {number} moment In seconds since 1970. */
function fromNow(moment) {
  const seconds = moment - Date.now() / 1000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= 1.5 * each) ?? UNITS[2];
  return new Intl.RelativeTimeFormat(config.language, { style: "short" }).format(
    Math.round(seconds / length),
    unit,
  );
}

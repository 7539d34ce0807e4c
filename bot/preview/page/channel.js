// The list of messages: keeping it up to date, and sending the taps on it.

import { interact, order } from "./connection.js";
import { tapOf } from "./controls.js";
import { $, arrange, h, morph } from "./dom.js";
import { messageElement } from "./message.js";
import { now, placeOf, view, world } from "./state.js";
import { timeText } from "./times.js";

const FAILED = "This interaction failed";
const NEAR_END_PX = 60;
const log = $("log");
const scroller = $("scroller");
const entries = new Map(); // by message id, oldest first: {message, element, tapped, failure, sending}
const days = new Map();
let following = true;
let commandsSent = 0;

export function showAll(messages) {
  entries.clear();
  following = true;
  const inOrder = messages.toSorted((one, other) => Number(BigInt(one.id) - BigInt(other.id)));
  for (const message of inOrder) entries.set(message.id, { message });
  redraw();
}

// Returns whether the message is new.
export function show(message, notes = {}) {
  const known = entries.get(message.id);
  const entry = Object.assign(known ?? {}, { message }, notes);
  entries.set(message.id, entry);
  draw(entry);
  if (!known) lay();
  return !known;
}

export function remove(id) {
  entries.delete(id);
  lay();
}

export function redraw() {
  entries.forEach(draw);
  lay();
}

export function goToEnd() {
  following = true;
  scroller.scrollTop = scroller.scrollHeight;
}

// Until the bot answers, a command shows as a message of the page's own.
export async function runCommand(name, options) {
  const message = {
    id: `command-${++commandsSent}`,
    ...(view.channel !== "dm" && { guild_id: world.server.id, channel_id: view.channel }),
    author: world.bot,
    interaction_metadata: { name, user: { id: view.player } },
    timestamp: now().toISOString(),
    flags: 0,
    embeds: [],
    components: [],
    attachments: [],
  };
  show(message, { sending: true });
  const outcome = await interact("slash", { channel: view.channel, locale: view.locale, name, options });
  if (outcome.ok) remove(message.id);
  else if (entries.has(message.id)) show(message, { sending: false, failure: failureOf(outcome) });
}

const failureOf = ({ why }) => (why ? `${FAILED}: ${why}` : FAILED);

function draw(entry) {
  if (placeOf(entry.message) !== view.channel) return;
  const fresh = messageElement(entry.message, entry);
  if (entry.element) morph(entry.element, fresh);
  else entry.element = fresh;
}

function lay() {
  const nodes = new Set();
  for (const { message, element } of entries.values()) {
    if (placeOf(message) !== view.channel) continue;
    const day = timeText(new Date(message.timestamp), "D");
    if (!days.has(day)) days.set(day, h("p.day", {}, day));
    nodes.add(days.get(day)).add(element);
  }
  const hadFocus = log.contains(document.activeElement);
  arrange(log, [...nodes]);
  if (hadFocus && !log.contains(document.activeElement)) $("line").focus();
}

// As in Discord's apps, a message takes one tap at a time. Only the answer lifts the lock: an edit doesn't.
async function tap(entry, details) {
  if (entry.tapped) return draw(entry); // which also takes back a choice in a menu
  const { id, version } = entry.message;
  entry.tapped = details.custom_id;
  entry.failure = null;
  following ||= entry.element === log.lastElementChild;
  draw(entry);
  const outcome = await interact("click", { locale: view.locale, message: id, version, ...details });
  entry.tapped = null;
  if (!outcome.ok) entry.failure = failureOf(outcome);
  draw(entry);
}

function enlarge({ src, alt }) {
  $("picture").lastElementChild.replaceChildren(h("img", { src, alt: "" }), h("pre", {}, alt));
  $("picture").showModal();
}

function hear(event) {
  const entry = entries.get(event.target.closest("[data-message]")?.dataset.message);
  const details = entry && tapOf(event);
  if (details) tap(entry, details);
  else if (event.target.matches(".dismiss")) order("dismiss", { message: entry.message.id });
  else if (event.target.matches(".picture > *")) enlarge(event.target.parentElement.firstChild);
}

log.addEventListener("click", hear);
log.addEventListener("change", hear);
$("picture").addEventListener("click", ({ target }) => target === $("picture") && target.close());

// The newest message stays in sight until the reader scrolls up. A deleted message also scrolls the channel up.
let lastTop = 0;
let lastHeight = 0;
scroller.addEventListener("scroll", () => {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following = true;
  else if (scrollTop < lastTop && scrollHeight === lastHeight) following = false;
  lastTop = scrollTop;
  lastHeight = scrollHeight;
});
const sizes = new ResizeObserver(() => following && goToEnd());
sizes.observe($("scrolled"));
sizes.observe(scroller);

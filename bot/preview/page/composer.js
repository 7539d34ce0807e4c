// The message box: suggestions as you type, and sending.

import { goToEnd, runCommand } from "./channel.js";
import { Mistake, read, suggest } from "./commands.js";
import { interact, order } from "./connection.js";
import { $, h } from "./dom.js";
import { view } from "./state.js";

const box = $("line");
let items = [];
let active = 0;
let steered = false; // by the arrow keys, so Enter takes the suggestion and doesn't send
let lastSent = "";

async function askBot({ name }, option, text) {
  const details = { channel: view.channel, locale: view.locale, name, options: { [option.name]: text }, focused: option.name };
  return (await interact("slash", details)).choices ?? [];
}

async function refresh() {
  const typed = box.value;
  complain("");
  const found = typed.trimStart().startsWith("/") ? await suggest(typed.trimStart(), askBot) : {};
  if (typed === box.value) offer(found);
}

function offer({ about, items: found = [] } = {}) {
  [items, steered] = [found, false];
  $("usage").replaceChildren(...(about ? [h("strong", {}, about[0]), " ", about[1]] : []));
  $("suggestions").replaceChildren(
    ...items.map(({ label, detail }, at) =>
      h("li", { role: "option", id: `suggestion-${at}` }, h("strong", {}, label), " ", detail && h("span", {}, detail)),
    ),
  );
  $("popup").hidden = !about && !items.length;
  box.setAttribute("aria-expanded", items.length > 0);
  highlight(0);
}

function highlight(at) {
  active = at;
  const rows = [...$("suggestions").children];
  rows.forEach((row, place) => row.setAttribute("aria-selected", place === at));
  rows[at]?.scrollIntoView({ block: "nearest" });
  if (rows[at]) box.setAttribute("aria-activedescendant", rows[at].id);
  else box.removeAttribute("aria-activedescendant");
}

function fill(line) {
  box.value = line;
  refresh();
}

function complain(text) {
  $("mistake").textContent = text;
  $("mistake").hidden = !text;
}

function send() {
  const line = box.value.trim();
  if (!line) return;
  if (!$("offline").hidden) return complain("That wasn't sent, because the preview isn't running.");
  try {
    if (line.startsWith("/")) {
      const { name, options } = read(line);
      runCommand(name, options);
    } else order("say", { channel: view.channel, text: line.toWellFormed() });
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    if (items.length && !/\s/.test(box.value)) return fill(items[active].line); // half a command's name
    offer();
    return complain(error.message);
  }
  lastSent = line;
  fill("");
  goToEnd();
}

box.addEventListener("keydown", (event) => {
  const { key } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (event.isComposing) return;
  if (key === "Escape") offer();
  else if (key === "ArrowUp" && !box.value) fill(lastSent);
  else if (!items.length) return;
  else if (step) {
    steered = true;
    highlight((active + step + items.length) % items.length);
  } else if ((key === "Tab" && !event.shiftKey) || (key === "Enter" && steered)) fill(items[active].line);
  else return;
  event.preventDefault();
});
box.addEventListener("input", refresh);
box.addEventListener("blur", () => offer());
$("popup").addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
$("suggestions").addEventListener("click", ({ target }) => {
  const at = [...$("suggestions").children].indexOf(target.closest("li"));
  if (at >= 0) fill(items[at].line);
});
$("log").addEventListener("click", ({ target }) => {
  if (!target.dataset.command) return;
  box.focus();
  fill(`/${target.dataset.command} `);
});
$("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});

// As on Discord, a slash starts a command from anywhere.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "/" && !target.matches("#name, select, option")) box.focus();
});

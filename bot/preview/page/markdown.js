// Discord's markdown, as elements.

import { h } from "./dom.js";
import { find, nameOf, world } from "./state.js";
import { timestamp } from "./times.js";

const mention = (text) => h("bdi.mention", {}, text);
const named = (list, id, otherwise) => find(list, id)?.name ?? otherwise;
const wrapped = (tag) => (_, inner) => h(tag, {}, inline(inner));
export const link = (href, ...children) => h("a", { href, target: "_blank", rel: "noreferrer" }, children);

// A tap on it fills the message box: see composer.js. With a wrong id it does nothing.
function commandLink(name, id) {
  if (find(world.commands, id)?.name !== name) return mention(`/${name}`);
  return h("button.mention", { type: "button", "data-command": name }, `/${name}`);
}

// At each place in the text, the first pattern that matches wins.
const INLINE = [
  [/\\([^\p{L}\p{N}\s])/uy, (_, character) => character],
  [/(``?)(?!`)(.*?[^`])\1(?!`)/sy, (_, __, code) => h("code", {}, code)],
  [/<@!?(\d+)>/y, (_, id) => mention(`@${nameOf(id)}`)],
  [/<@&(\d+)>/y, (_, id) => mention(`@${named(world.roles, id, "unknown-role")}`)],
  [/<#(\d+)>/y, (_, id) => mention(`#${named(world.channels, id, "unknown")}`)],
  [/<\/([-\p{L}\p{N}_ ]+):(\d+)>/uy, (_, name, id) => commandLink(name, id)],
  [/@(?:everyone|here)\b/y, mention],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (_, seconds, style) => timestamp(new Date(seconds * 1000), style ?? "f")],
  [/<a?(:\w+:)\d+>/y, (_, emoji) => emoji],
  [/\[((?:\\.|[^\\\]\n])+)\]\(<?(https?:\/\/[^\s<>)]+)>?\)/y, (_, text, href) => link(href, inline(text))],
  [/<(https?:\/\/[^\s<>]+)>/y, (_, href) => link(href, href)],
  [/https?:\/\/[^\s<]*[^\s<.,:;"')\]]/y, (href) => link(href, href)],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/sy, wrapped("strong")],
  [/__((?:\\.|[^\\])+?)__(?!_)/sy, wrapped("u")],
  [/\*(?=\S)((?:\*\*|\\.|[^\\*])+?)(?<=\S)\*(?!\*)/sy, wrapped("em")],
  [/\b_((?:\\.|[^\\_])+?)_\b/sy, wrapped("em")],
  [/~~((?:\\.|[^\\])+?)~~/sy, wrapped("s")],
  [/\|\|((?:\\.|[^\\])+?)\|\|/sy, (_, inner) => h("span.spoiler", { tabindex: 0, title: "Spoiler" }, h("span", {}, inline(inner)))],
];

// These start a line, and take the line break after them.
const BLOCKS = [
  [/>>> (.*)/sy, (_, rest) => h("blockquote", {}, blocks(rest))],
  [/(?:> .*\n?)+/y, (lines) => h("blockquote", {}, blocks(lines.replace(/^> /gm, "")))],
  [/(#{1,3}) +(.+)\n?/y, (_, marks, text) => h("div", { role: "heading", "aria-level": marks.length + 1 }, inline(text))],
  [/-# +(.+)\n?/y, (_, text) => h("div.subtext", {}, inline(text))],
  [/ *[-*] +(.+)\n?/y, (_, text) => item("•", text)],
  [/(?:\d{1,9}\. +.+\n?)+/y, numbered],
];
const CODE_BLOCK = [/```(?:[\w+-]+\n)?\n*(.+?)\n*```\n?/sy, (_, code) => h("pre", {}, code)];

const item = (marker, text) => h("div.item", {}, h("span.marker", {}, `${marker} `), inline(text));

// Discord counts on from the first number, whatever the later lines say.
function numbered(lines) {
  const first = parseInt(lines);
  return lines.trimEnd().split("\n").map((line, at) => item(`${first + at}.`, line.replace(/^\d+\. +/, "")));
}

function parse(text, rulesAt) {
  const nodes = [];
  scan: for (let at = 0; at < text.length; ) {
    for (const [pattern, build] of rulesAt(at)) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) continue;
      nodes.push(build(...match));
      at += match[0].length;
      continue scan;
    }
    if (typeof nodes.at(-1) === "string") nodes[nodes.length - 1] += text[at++];
    else nodes.push(text[at++]);
  }
  return nodes;
}

const WITHIN_LINE = [CODE_BLOCK, ...INLINE];
const AT_LINE_START = [...BLOCKS, ...WITHIN_LINE];
const inline = (text) => parse(text, () => INLINE);
const blocks = (text) => parse(text, (at) => (at === 0 || text[at - 1] === "\n" ? AT_LINE_START : WITHIN_LINE));

export const markdown = (text, tag = "div.text") => text && h(tag, {}, blocks(text.trim()));

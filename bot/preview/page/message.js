// One message in Discord's format, as an element.

import { control } from "./controls.js";
import { h } from "./dom.js";
import { link, markdown } from "./markdown.js";
import { nameOf, view, world } from "./state.js";
import { timeText, timestamp } from "./times.js";

const EPHEMERAL = 1 << 6;
const LOADING = 1 << 7;
const COMPONENTS_V2 = 1 << 15;
const PICTURE_BOX = { width: 550, height: 350 }; // a desktop's; message.css has a phone's

export function avatar(id) {
  if (id === world.bot.id) return h("img.avatar", { src: "icon.svg", alt: "" });
  return h("span.avatar", { "aria-hidden": "true", "data-shade": id % 4, "data-initial": [...nameOf(id)][0] });
}

// `tapped`, `failure` and `sending` are the page's own notes on a message.
export function messageElement(message, { tapped, failure, sending } = {}) {
  const { author, flags } = message;
  const isPrivate = flags & EPHEMERAL;
  const waiting = sending ? "Sending command…" : flags & LOADING && `${nameOf(author.id)} is thinking…`;
  return h(
    isPrivate ? "article.message.private" : "article.message",
    { "data-message": message.id, "data-version": message.version, "aria-busy": Boolean(waiting || tapped) && "true" },
    origin(message.interaction_metadata),
    byline(message),
    h(
      "div.body",
      { lang: view.locale },
      waiting ? h("p.waiting", { lang: "en" }, waiting) : contents(message, tapped),
      failure && h("p.failure", { role: "alert", lang: "en" }, failure),
      isPrivate &&
        h("p.note", { lang: "en" }, h("span", {}, "Only you can see this"), " · ", h("button.dismiss", { type: "button" }, "Dismiss")),
    ),
  );
}

function origin(metadata) {
  if (!metadata?.name) return null;
  const { id } = metadata.user;
  return h("p.origin", {}, avatar(id), h("span", {}, h("bdi", {}, nameOf(id)), " used ", h("span.mention", {}, `/${metadata.name}`)));
}

function byline({ author, timestamp: sent, edited }) {
  return h(
    "p.byline",
    {},
    avatar(author.id),
    h("strong", {}, h("bdi", {}, nameOf(author.id))),
    author.id === world.bot.id && h("span.app", {}, "APP"),
    h("small", {}, timeText(new Date(sent), "t"), edited && " (edited)"),
  );
}

function contents(message, tapped) {
  const loose = new Set(message.attachments);
  // An embed or a component can take an attachment. A picture from anywhere else is never loaded.
  const take = (media) => {
    const found = message.attachments.find(({ filename }) => media?.url === `attachment://${filename}`);
    loose.delete(found);
    return found && attachment(found);
  };
  const embeds = message.embeds.map((one) => embed(one, take));
  const components = message.components.map((one) => component(one, take, tapped));
  return [markdown(message.content), !(message.flags & COMPONENTS_V2) && [...loose].map(attachment), embeds, components];
}

function attachment({ url, filename, description, width, height }) {
  if (!width) return h("a", { href: url, download: filename }, filename);
  const scale = Math.min(1, PICTURE_BOX.width / width, PICTURE_BOX.height / height);
  const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
  return h(
    "div.picture",
    { style: { "--aspect": width / height } },
    // Under a delay each picture is a new element, which stays blank until it has loaded.
    h("img", { src: url, alt: description ?? filename, ...size, "data-key": world.delay > 0 && url }),
    h("button", { type: "button", "aria-label": "Alt text" }, "ALT"),
  );
}

const stripe = (colour) => ({ style: colour ? { "border-left-color": `#${colour.toString(16).padStart(6, "0")}` } : {} });

function embed({ author, title, url, description, fields, image, thumbnail, footer, timestamp: time, color }, take) {
  const field = ({ name, value, inline }) =>
    h(inline ? "div.inline" : "div", {}, markdown(name, "div.name.text"), markdown(value));
  return h(
    "div.embed",
    stripe(color),
    thumbnail && h("div.thumbnail", {}, take(thumbnail)),
    author && h("strong", {}, author.name),
    title && /^https?:/.test(url) ? h("div.title", {}, link(url, title)) : markdown(title, "div.title.text"),
    markdown(description),
    fields?.length && h("div.embed-fields", {}, fields.map(field)),
    take(image),
    (footer || time) && h("p.note", {}, footer?.text, footer && time && " · ", time && timestamp(new Date(time), "s")),
  );
}

function component(one, take, tapped) {
  const inside = () => [...one.components, one.accessory].filter(Boolean).map((child) => component(child, take, tapped));
  const layouts = {
    1: () => h("div.row", {}, inside()),
    9: () => h("div.row", {}, inside()), // a section
    10: () => markdown(one.content),
    11: () => take(one.media),
    12: () => one.items.map((item) => take(item.media)),
    13: () => take(one.file),
    14: () => h("hr"),
    17: () => h("div.embed", stripe(one.accent_color), inside()),
  };
  return layouts[one.type] ? layouts[one.type]() : control(one, tapped);
}

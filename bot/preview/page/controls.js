// A message's buttons and menus. Each carries its custom_id, and channel.js hears the taps.

import { h } from "./dom.js";
import { everyOne } from "./state.js";

const BUTTON = 2;
const MENU_KINDS = { 5: "user", 6: "role", 7: "user", 8: "channel" };

const caption = ({ emoji, label }) => [emoji?.name, label].filter(Boolean).join(" ");

// `tapped` is the id of the control whose tap the bot has yet to answer. Until then all of them are locked,
// by aria-disabled, because `disabled` would take the keyboard's focus away.
export function control(component, tapped) {
  const loading = tapped && tapped === component.custom_id;
  const shared = { "data-id": component.custom_id, "aria-busy": loading && "true", "aria-disabled": tapped && "true" };
  if (component.type === BUTTON) return button(component, shared);
  const name = component.placeholder ?? "Make a selection";
  return ((component.max_values ?? 1) > 1 ? manyMenu : oneMenu)(component, name, optionsOf(component), shared);
}

function button(component, shared) {
  const { url, style, disabled } = component;
  const opens = /^https?:/.test(url) && !disabled;
  if (opens) return h("a.button", { ...shared, href: url, target: "_blank", rel: "noreferrer" }, caption(component));
  return h("button.button", { ...shared, type: "button", "data-style": style, disabled }, caption(component));
}

function optionsOf(menu) {
  if (menu.options) return menu.options;
  const defaults = (menu.default_values ?? []).map(({ id }) => String(id));
  return everyOne(MENU_KINDS[menu.type]).map(({ name, value }) => ({ label: name, value, default: defaults.includes(value) }));
}

function oneMenu(menu, name, options, shared) {
  const chosen = options.some((option) => option.default);
  return h(
    "select.menu",
    { ...shared, "aria-label": name, disabled: menu.disabled },
    h("option", { value: "", selected: !chosen, hidden: menu.min_values !== 0 }, name),
    options.map((option) =>
      h("option", { value: option.value, selected: option.default, "data-description": option.description }, caption(option)),
    ),
  );
}

function manyMenu(menu, name, options, shared) {
  const chosen = options.filter((option) => option.default).map(caption);
  const box = (option) => h("input", { type: "checkbox", value: option.value, checked: option.default });
  return h(
    "details.menu",
    { ...shared, "aria-label": name, inert: menu.disabled, "data-least": menu.min_values ?? 1, "data-most": menu.max_values },
    h("summary", {}, chosen.join(", ") || name),
    h("fieldset", {}, options.map((option) =>
      h("label", {}, box(option), h("span", {}, caption(option), option.description && h("small", {}, option.description))),
    )),
    h("button.button", { type: "button", "data-style": 1 }, "Apply"),
  );
}

// What a click or a change in a control sends, as {custom_id, values}; null if it sends nothing yet.
export function tapOf({ type, target }) {
  const element = target.closest("[data-id]");
  const custom_id = element?.dataset.id;
  if (element?.matches("button")) return { custom_id };
  if (element?.matches("select") && type === "change") return { custom_id, values: element.value ? [element.value] : [] };
  if (!element?.matches("details")) return null;
  const values = [...element.querySelectorAll(":checked")].map((box) => box.value);
  element.querySelector("button").disabled = values.length < element.dataset.least || values.length > element.dataset.most;
  return target.matches("button:enabled") ? { custom_id, values } : null;
}

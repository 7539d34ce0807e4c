// Building and updating elements. Text only ever becomes a text node, so it can't be read as HTML.

export const $ = (id) => document.getElementById(id);

// h("p.note", {role: "alert"}, "text", child). What is false, null or undefined is left out.
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key === "style") for (const property of Object.entries(value)) element.style.setProperty(...property);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

// Make `old` look like `fresh` in place, so that an edit loses neither the focus nor a press under way.
export function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = fresh.value;
  morphChildren(old, [...fresh.childNodes]);
  if (old.nodeName === "INPUT") old.checked = fresh.hasAttribute("checked");
  if (old.nodeName === "SELECT") old.value = chosen;
}

// Children are matched in order among those of their kind, so a new line of text doesn't shift the buttons.
export function morphChildren(parent, children) {
  const kind = (node) => `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;
  const spare = [...parent.childNodes];
  const pairs = children.map((child) => {
    const at = spare.findIndex((node) => kind(node) === kind(child));
    return [at < 0 ? null : spare.splice(at, 1)[0], child];
  });
  for (const node of spare) node.remove();
  for (const [old, fresh] of pairs) if (old) morph(old, fresh);
  arrange(parent, pairs.map(([old, fresh]) => old ?? fresh));
}

// Like replaceChildren, but what stays is left where it is.
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

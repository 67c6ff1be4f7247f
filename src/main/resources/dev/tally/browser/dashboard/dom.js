// The building blocks of every page. Text only ever becomes text nodes, never markup.

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

/** h("a.button", {href}, "text"): an element with classes, attributes, on… listeners and children. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** Runs a change that replaces elements, and gives the focus to the one that took its holder's id. */
export function keepingFocus(change) {
  const holder = document.activeElement;
  change();
  if (holder?.id && !holder.isConnected) document.getElementById(holder.id)?.focus({ preventScroll: true });
}

export const note = (...text) => h("p.note", {}, text);

export const nothing = (...text) => h("p.nothing", {}, text);

export const code = (text) => h("code", {}, text);

export const title = (text, ...about) =>
  h("div.title", {}, h("h1", {}, h("bdi", {}, text)), about.length > 0 && note(about));

export const heading = (text, ...controls) => h("div.heading", {}, h("h2", {}, text), h("div.controls", {}, controls));

export const card = (name, aside, ...body) => h("section.card", {}, h("header", {}, h("h2", {}, name), aside), body);

export const columns = (...cards) => h("div.columns", {}, cards);

export const button = (text, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, text);

export const figure = (label, value, detail, tone = "plain", ...more) =>
  h(`div.figure.${tone}`, {}, h("dt", {}, label), h("dd.value", {}, value), h("dd.detail", {}, detail), more);

/** Two phrases on one line, which breaks between them if it must. */
export const phrases = (first, second) => [h("span.phrase", {}, `${first} ·`), " ", h("span.phrase", {}, second)];

export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/** A row of links, each as [text, href, whether it is the chosen one]. */
export const segments = (label, choices) =>
  h(
    "nav.segments",
    { "aria-label": label },
    choices.map(([text, href, chosen], i) => h("a", { id: `${label}-${i}`, href, "aria-current": chosen }, text)),
  );

export const facts = (rows) =>
  h(
    "dl.facts",
    {},
    rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** A bar as long as the value's share of the highest. */
export function bar(value, highest) {
  const element = h("span.bar");
  element.style.width = `${highest > 0 ? Math.max(0, (100 * value) / highest) : 0}%`;
  return element;
}

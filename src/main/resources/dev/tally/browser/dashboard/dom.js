// The building blocks of every page. Text only ever becomes text nodes, never markup.

/** h("a.button", {href}, "text"): an element with classes, attributes, on… listeners and children. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export const number = (value) => value.toLocaleString();

export const card = (title, aside, ...body) =>
  h("section.card", {}, h("header", {}, h("h2", {}, title), aside), ...body);

export const note = (...text) => h("p.note", {}, ...text);

export const failure = (error) => h("p.failure", { role: "alert" }, error.message);

export const figure = (label, value, detail, series = "plain") =>
  h(`div.figure.${series}`, {}, h("dt", {}, label), h("dd.value", {}, value), h("dd.detail", {}, detail));

export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

export const facts = (rows) =>
  h(
    "dl.facts",
    {},
    rows.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

export function snippet(text) {
  const code = h("code", {}, text);
  const copy = async () => {
    // The clipboard exists only on HTTPS and localhost; elsewhere the selection is ready for Ctrl+C.
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
  const button = h("button", { type: "button", onclick: copy }, "Copy");
  return h("div.snippet", {}, h("pre", {}, code), button);
}

/** Runs a job every few seconds, while the element is on the page and the tab is visible. */
export function repeat(element, seconds, job) {
  setTimeout(async () => {
    if (!element.isConnected) return;
    if (!document.hidden) await job();
    repeat(element, seconds, job);
  }, seconds * 1000);
}

/** A part of a page that loads and fails on its own, and with `seconds` keeps itself fresh. */
export async function panel(render, seconds) {
  const element = h("div.panel");
  const fill = async () => element.replaceChildren(...[await render().catch(failure)].flat().filter(Boolean));
  await fill();
  if (seconds) repeat(element, seconds, fill);
  return element;
}

/** A list that grows by pages. `fetchPage(position)` gives its rows and the next position, if any. */
export async function pagedList(selector, whenEmpty, fetchPage) {
  const list = h(selector);
  const problem = h("div");
  let position;
  const grow = async () => {
    more.disabled = true;
    try {
      const { rows, next } = await fetchPage(position);
      list.append(...rows);
      position = next;
      more.hidden = next == null;
      problem.replaceChildren(list.children.length ? "" : h("p.nothing", {}, whenEmpty));
    } catch (error) {
      problem.replaceChildren(failure(error));
    }
    more.disabled = false;
  };
  const more = h("button.more", { type: "button", hidden: true, onclick: grow }, "Show more");
  await grow();
  return h("div", {}, list, problem, more);
}

// The elements that the script serves, in the document and in shadow roots.
import { settleSoon } from "./changes.js";
import { votesOf } from "./choices.js";
import { page, resolve } from "./page.js";
import { TOTALS, onFault } from "./server.js";
import { findTag } from "./tag.js";

/** The connected custom elements. Each has paint(). */
export const controls = new Set();

/** Those with data-tally. */
let numbers = [];

const OF_SPACE = /^site-/;

export const idOf = ({ dataset }) => (OF_SPACE.test(dataset.tally) ? TOTALS : resolve(dataset.id) || page);

export const shownIds = () => [...new Set([...controls, ...numbers].map(idOf))].filter((id) => id !== undefined);

const observer = new MutationObserver((records) => {
  // Pjax takes the arriving tag out at once, and after it a bare copy that it has run.
  findTag(records.flatMap((record) => [...record.removedNodes]).reverse());
  settleSoon();
});

export function findElements() {
  // A closed shadow root is known only through a control inside it.
  const roots = new Set([document, ...[...controls].map((control) => control.getRootNode())]);
  numbers = [];
  for (const root of roots) {
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["data-id", "data-tally", "data-token", "href", "kind", "choice", "label"],
    });
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot && !controls.has(element)) roots.add(element.shadowRoot);
      if (element.getAttribute("data-tally")) numbers.push(element);
    }
  }
}

/** Writing the same again would wake the observer, and make a screen reader repeat it. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Empty for a number that is not known. */
export const format = (number) => (isNaN(number) ? "" : (Math.round(10 * number) / 10).toLocaleString());

/** For each element, the text that the site gave it and the one that stands there now. */
const texts = new WeakMap();

export function paint() {
  controls.forEach((control) => control.paint());
  for (const element of numbers) {
    const last = texts.get(element);
    const own = last?.shown === element.textContent ? last.own : element.textContent;
    const [name, figure = "score"] = `${element.dataset.tally}`.replace(OF_SPACE, "").split(/\.(average)$/);
    const shown = format(votesOf(idOf(element), name)[figure]) || own;
    texts.set(element, { own, shown });
    write(element, shown);
  }
}

/** An element that has left the page cannot pass an event on. */
export const tell = (element, type, detail) =>
  (element?.isConnected ? element : document).dispatchEvent(
    new CustomEvent(type, { bubbles: true, composed: true, detail }),
  );

/** A fault that no click caused is told by one control, not by each of a list. */
export const firstControl = () => [...controls][0];

onFault((fault) => tell(firstControl(), "tally-error", fault));

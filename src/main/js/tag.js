// The script tag whose attributes hold now. Turbo and pjax bring a new one with each page.

const fileOf = (node) => node.src?.split?.(/[?#]/)[0];

// A module has no currentScript, but a stack trace names its file.
export let tag =
  document.currentScript || [...document.scripts].find((each) => each.src && Error().stack.includes(fileOf(each)));

if (!tag) throw Error("Tally: tally.js needs a script tag");

export const file = fileOf(tag);

/** A router that runs the script again may copy none of its attributes. */
const firstSpace = tag.dataset.space || "default";
export const space = () => tag.dataset.space || firstSpace;

const seen = new WeakSet();

/** Takes the last tag among these nodes that is new, whether or not the browser ran it. */
export function findTag(nodes) {
  for (const node of nodes) {
    if (fileOf(node) !== file || seen.has(node)) continue;
    seen.add((tag = node));
  }
}

export function watchTags() {
  // Of the tags that the page came with, the one that ran holds.
  for (const script of document.scripts) seen.add(script);
  // Turbo leaves old tags in the head and adds none twice, so only the arriving page knows its own.
  addEventListener("turbo:before-render", ({ detail }) => findTag(detail.newBody.ownerDocument.scripts));
}

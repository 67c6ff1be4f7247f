// The script tag whose attributes hold now. Turbo and pjax bring a new one with each page.

const fileOf = (script) => script.src.split(/[?#]/)[0];

// A module has no currentScript, but a stack trace names its file.
export let tag =
  document.currentScript || [...document.scripts].find((each) => each.src && Error().stack.includes(fileOf(each)));

export const file = fileOf(tag);
export const space = () => tag.dataset.space || "default";

const tagsIn = (page) => [...page.scripts].filter((script) => fileOf(script) === file);
const seen = new WeakSet();

/** Takes a tag that has been added, whether or not the browser ran it. */
export function findTag() {
  for (const script of tagsIn(document)) {
    if (!seen.has(script)) tag = script;
    seen.add(script);
  }
}

export function watchTags() {
  // Of the tags that the page came with, the one that ran holds.
  tagsIn(document).forEach((script) => seen.add(script));
  // Turbo leaves old tags in the head and adds none twice, so only the arriving page knows its own.
  addEventListener("turbo:before-render", ({ detail }) => {
    const page = detail.newBody.ownerDocument;
    if (page !== document) tag = tagsIn(page)[0] || tag;
  });
}

// How the modules make themselves heard, without knowing each other.

/** A router changes the address, the head and the body in several steps. They fit in this time. */
export const SETTLE_MILLIS = 50;

let update, settle, timer;

export const onChange = (listener) => (update = listener);
export const onSettle = (listener) => (settle = listener);

/** Some state has changed. Resolves when the reads that this needs have been tried. */
export const changed = () => update();

/** The document has changed, or is about to: looks at it again once, for all calls meanwhile. */
export function settleSoon() {
  timer ||= setTimeout(settleNow, SETTLE_MILLIS);
}

export function settleNow() {
  clearTimeout(timer);
  timer = 0;
  settle?.();
  changed();
}

const warned = new Set();

/** Tells the site's owner, once. */
export function warn(text) {
  if (!warned.has(text)) console.warn("Tally: " + text);
  warned.add(text);
}

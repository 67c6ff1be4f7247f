// What is on screen is in the fragment (#content?space=blog&id=…), so that every view has a link.
import { query } from "./api.js";

export function current() {
  const [, page, parameters] = location.hash.match(/^#?([^?]*)\??(.*)/s);
  return { ...Object.fromEntries(new URLSearchParams(parameters)), page: page || "overview" };
}

/** This view with some changes. */
export function link(changes) {
  const { page, ...parameters } = { ...current(), ...changes };
  return `#${page}?${query(parameters)}`;
}

/** Another page, in the same space and on the same dates. */
export function pageLink(page, parameters) {
  const { space, days, from, to } = current();
  return `#${page}?${query({ space, days, from, to, ...parameters })}`;
}

export const go = (href) => (location.hash = href);

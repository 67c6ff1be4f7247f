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

/** Another page, in the same space, on the same dates and of the same kind. */
export function pageLink(page, parameters) {
  const { space, days, from, to, kind } = current();
  return `#${page}?${query({ space, days, from, to, kind, ...parameters })}`;
}

/** Draws the page that the link names, also if it is this one. */
export function go(href) {
  if (href !== location.hash) history.pushState(null, "", href);
  dispatchEvent(new Event("hashchange"));
}

/** Puts a change into the link, with no new drawing and no step for Back. */
export const amend = (changes) => history.replaceState(history.state, "", link(changes));

// Which page this is. A stay is the time from one navigation to the next. The page's name comes from
// visit(), the tag's data-id or the canonical link, and belongs to the stay in which it was given:
// one that a router has left behind says nothing of the next page, whose id is then its address.
import { SETTLE_MILLIS, changed, settleNow, settleSoon } from "./changes.js";
import { countView, reload } from "./counts.js";
import { tag } from "./tag.js";

/** How long a site that names its pages may take to name the next, before the address is counted. */
const NAMING_MILLIS = 1000;

/** Finds a navigation that made no event and changed no element. */
const POLL_MILLIS = 250;

/** The id of this page, unless a navigation is under way. */
export let page;

// url, since: where and when it began. name: as the site gave it. told: when visit() did.
// waits: for a name. counted: the id whose view was sent.
let stay = {};

/** The address as last seen, without an anchor. */
let place;

/** The markup that names a page, as last seen, and the name that it gave at each address. */
let source, text;
const names = new Map();

/** Whether the last page was named in its own stay: by markup, or by visit(). */
let marked, told;

const routeOf = (url) => /#[/!].+/.exec(url)?.[0] || "";
const here = () => location.href.split("#")[0] + routeOf(location.href);
const withoutQueries = (url) => url.replace(/\?[^#]*/g, "");
const pathOf = (url) => url?.split(/[?#]/)[0];

/** @noinline */
const isWithin = (millis, since) => Date.now() - since < millis;

/** The script has not started, or the page's elements are still arriving. */
export const isArriving = () => !place || (!page && isWithin(SETTLE_MILLIS, stay.since));

/** An id as a site wrote it. */
export function resolve(written) {
  const id = written?.trim();
  return /^\.\.?\//.test(id) ? new URL(id, location.href).href : id;
}

/** The element that names the page, and what it says. @noinline */
function markup() {
  if (tag.dataset.id?.trim()) return [tag, tag.dataset.id];
  const link = document.querySelector("link[rel~=canonical][href]");
  // A link without a route names the whole app, since its server never saw the route.
  return /^http/.test(link?.href) && (!routeOf(place) || routeOf(link.href)) ? [link, link.href] : [];
}

/** Only the server knows the space's sites, so it gets a link to another one beside the address. @noinline */
const nameOf = (element, written) =>
  element === tag || !written || written.startsWith(location.origin + "/")
    ? resolve(written)
    : `${written}\t${stay.url}`;

function decide() {
  const { counted } = stay;
  page = stay.name || stay.url;
  // A name that comes late may be another spelling of what has been counted.
  if (page !== counted && tag.dataset.count !== "false") countView((stay.counted = page), counted);
}

/** @noinline */
export function settlePage() {
  look();
  if (isArriving()) return settleSoon();
  if (stay.told) return;
  const [element, written] = markup();
  if (element !== source || written !== text) {
    source = element;
    marked = text = written;
    names.set(stay.url, (stay.name = nameOf(element, text)));
    stay.waits = told;
  }
  if (stay.waits && !page) {
    if (isWithin(NAMING_MILLIS, stay.since)) return settleSoon();
    marked = told = false;
  }
  decide();
}

/** The visitor acts on the page or leaves it, so there is no more time to wait for a name. */
export function stopWaiting() {
  if (place) look();
  stay.since = 0;
  settleNow();
}

function arrive() {
  const last = stay;
  // A page that was left at once is a redirect.
  if (!page && !isArriving()) decide();
  const isFirst = !place;
  place = here();
  if (last.early && (isFirst || isWithin(SETTLE_MILLIS, last.told))) {
    // The site called visit() just before it changed the address, or before the script started.
    last.early = false;
    last.url = place;
    if (isFirst) countView(page);
  } else {
    // Markup that has no query holds for any query, as it would if the page were loaded anew.
    const holds = pathOf(last.url) === pathOf(place) && !/[?#\t]/.test(last.name) && last.name;
    const known = names.has(place);
    stay = { url: place, since: Date.now(), name: known ? names.get(place) : holds, waits: told || (marked && !known) };
    page = undefined;
    reload();
  }
  settleSoon();
}

/** Rewriting the query in place, as a search box does, is not a new page. */
function look(inPlace) {
  if (here() === place) return;
  if (!inPlace || withoutQueries(here()) !== withoutQueries(place)) return arrive();
  place = here();
  if (!page) stay.url = place;
}

export function visit(id) {
  if (place) look();
  // The first call of a stay confirms a view that the script has already sent for the same content.
  const counted = !stay.told && stay.counted;
  stay.early = page || !place;
  stay.told = told = Date.now();
  page = resolve(`${id ?? ""}`) || here();
  if (place) countView(page, counted);
  changed();
}

export function watchPages() {
  arrive();
  // A router may have taken its own reference to pushState, so that is no place to listen.
  window.navigation?.addEventListener?.("currententrychange", (event) => look(event.navigationType === "replace"));
  const replaceState = history.replaceState;
  history.replaceState = (...args) => {
    look();
    replaceState.apply(history, args);
    look(true);
  };
  setInterval(() => look(), POLL_MILLIS);
  addEventListener("pageshow", ({ persisted }) => {
    look();
    if (persisted && (stay.told || stay.counted)) countView(page);
    settleSoon();
  });
  addEventListener("pagehide", stopWaiting);
}

// What the server has said, and the reads and views that keep it complete.
import { changed, warn } from "./changes.js";
import { anonymousToken, replaceToken, siteToken } from "./liker.js";
import { TOTALS, address, batches, call, idQuery, mayPass, pause, randomText, report } from "./server.js";

/** By each spelling of its id: {id, measures}. A measure is {count, liked, at}, by its name. */
const contents = new Map();

/** The server's spelling of an id, once it has answered for it. */
export const serverId = (id) => contents.get(id)?.id;

/** The space's choices, as {choice: {kind: weight}}, lowest weight first. */
export let choices = {};

/** Orders requests and streamed counts, so that an older answer never replaces a newer one. */
let clock = 0;
export const tick = () => ++clock;

/** Takes a content, or a part of one, as the server writes it. It is no older than the tick `at`. */
export function store(item, at, spelling = item.id) {
  const content = contents.get(item.id) || { id: item.id, measures: {} };
  contents.set(item.id, content).set(spelling, content);
  const measures = {
    views: { count: item.views },
    visitors: { count: item.visitors },
    like: { count: item.likes, liked: item.liked },
    ...item.kinds,
  };
  for (const name in item.counters) measures[name] = { count: item.counters[name] };
  for (const name in measures) {
    const { count, liked } = measures[name];
    const measure = (content.measures[name] = content.measures[name] || { at: 0 });
    measure.liked = liked ?? measure.liked;
    if (!isNaN(count) && at > measure.at) {
      measure.count = count;
      measure.at = at;
    }
  }
}

/** Empty until the server has answered, and for a name that the space lacks. */
export function measureOf(id, name) {
  const measures = contents.get(id)?.measures;
  const measure = measures?.[name === "likes" ? "like" : name];
  if (!measure && measures?.views.at) warn(`the space has no kind "${name}"`);
  return measure || {};
}

const asked = new Set();

/** Reads that began before this tick may tell of the liker's past. */
let likerChangedAt = 0;
let failures = 0;

/** One pause serves all reads that fail meanwhile, or a long outage would multiply them. */
let retry;

/** Why the counts, or the liker's part of them, could not be read. */
export let readFault;

/** Reads these again, or everything, if the page shows them. */
export function reload(ids = asked) {
  ids.forEach((id) => asked.delete(id));
  return changed();
}

export const noteLike = () => (likerChangedAt = tick());

export function forgetLiker() {
  contents.forEach(({ measures }) => {
    for (const name in measures) measures[name].liked = false;
  });
  report((readFault = undefined));
  asked.clear();
  noteLike();
}

/** Reads wait for a view that is under way, so that the page's counts include it. */
let viewing;

export async function load(shown) {
  const ids = shown.filter((id) => !asked.has(id));
  ids.forEach((id) => asked.add(id));
  await viewing;
  await Promise.all(batches(ids).map(read));
}

async function read(ids) {
  const at = tick();
  const url = address("counts", idQuery(ids));
  const bearer = siteToken || anonymousToken();
  let refusal;
  try {
    const { items, totals, weights = {} } = await call("GET", url, bearer).catch((fault) => {
      if (fault.status !== 401) throw fault;
      // Counts are public, so they are read even if the token is refused.
      if (!replaceToken(bearer, "")) refusal = fault;
      return call("GET", url);
    });
    if (at < likerChangedAt) return reload(ids);
    failures = 0;
    choices = weights;
    for (const id of ids) store(id === TOTALS ? { ...totals, id } : items.shift(), at, id);
    report((readFault = refusal));
  } catch (fault) {
    if (fault.status !== 400) {
      report((readFault = fault));
      if (mayPass(fault)) retry ||= pause(failures++).then(() => ((retry = undefined), reload()));
    } else if (ids.length > 1) {
      // One invalid id refuses its whole request. Halving finds it.
      await Promise.all([ids.splice(ids.length / 2), ids].map(read));
    } else {
      warn(`invalid id "${ids}"`);
      report(fault);
    }
  }
  changed();
}

/** Counts nothing if the server takes `unless`, the id of an earlier view, for the same content. */
export function countView(id, unless) {
  // The key lets the server tell a repeat from a second view.
  const url = address("view", Object.entries({ id, key: randomText(), unless: unless || "" }));
  const send = (tries) => {
    viewing = call("POST", url).catch((fault) => {
      if (!tries) report(fault);
      if (mayPass(fault)) pause(tries).then(() => (send(tries + 1), changed()));
    });
    asked.delete(id);
    asked.delete(TOTALS);
  };
  send(0);
}

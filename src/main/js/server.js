// Requests to the public routes, and what to do when they fail.
import { warn } from "./changes.js";
import { file, space } from "./tag.js";

const TIMEOUT_MILLIS = 15000;
const LONGEST_PAUSE_MILLIS = 20000;

/** The id under which the space's totals are held and streamed. No content can have it. */
export const TOTALS = "";

export const address = (route, query = []) =>
  new URL(`public/${route}?${new URLSearchParams([["space", space()], ...query])}`, file).href;

export const idQuery = (ids) => ids.map((id) => (id === TOTALS ? ["totals", 1] : ["id", id]));

export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** One request holds 200 ids, and stays within the 8 KB line that proxies allow. */
export function batches(ids) {
  const all = [];
  let batch, room;
  for (const id of ids) {
    const size = `&${new URLSearchParams({ id })}`.length;
    if (!batch || batch.length === 200 || size > room) {
      all.push((batch = []));
      room = 7000;
    }
    batch.push(id);
    room -= size;
  }
  return all;
}

/** Throws a fault: {status, detail}. Its status is 0 if no answer could be read. */
export async function call(method, url, bearer, body) {
  let response, answer;
  try {
    response = await fetch(url, {
      method,
      body,
      credentials: "omit",
      keepalive: method !== "GET",
      headers: bearer ? { Authorization: "Bearer " + bearer } : {},
      signal: AbortSignal.timeout?.(TIMEOUT_MILLIS),
    });
    answer = response.status === 204 || (await response.json());
  } catch {}
  if (answer && response.ok) return answer;
  const fault = {
    status: response && !response.ok ? response.status : 0,
    detail: answer?.detail || `no answer; is Tally up, and ${location.origin} in the space's origins?`,
  };
  warn(fault.detail);
  throw fault;
}

export const mayPass = ({ status }) => !status || status === 429 || status >= 500;

/** Longer with each try, and at random, so that a restarted server does not get all pages at once. */
export const pause = (tries) =>
  new Promise((resume) => {
    setTimeout(resume, Math.min(300 * 1.5 ** tries, LONGEST_PAUSE_MILLIS) * (1 + Math.random() / 2));
    addEventListener("online", resume, { once: true });
  });

let listener, reported;
export const onFault = (job) => (listener = job);

/** For faults that no click caused. The page hears of one once, however often it is repeated. */
export function report(fault) {
  if (fault && fault.status !== reported?.status) listener(fault);
  reported = fault;
}

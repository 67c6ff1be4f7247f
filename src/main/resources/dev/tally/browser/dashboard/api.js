// Calls to the service. The key lives in this tab only, and travels only in a header.

const KEY = "tally-key";
const PATIENCE_MS = 15_000;

/** Tally allows a sum over many contents a minute, and a correction can take as long. */
const LONG_PATIENCE_MS = 70_000;

export const storedKey = () => sessionStorage.getItem(KEY);
export const storeKey = (key) => sessionStorage.setItem(KEY, key);

/** The service's address as the browser sees it, with any prefix that a proxy adds. */
export const service = new URL(".", location.href).href;

export const query = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));

/** A call that failed. Its status is 0 if no answer came. */
export class Failure extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

async function call(target, { key = storedKey(), patience, cancel, headers, ...options }) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), patience);
  try {
    const response = await fetch(service + target, {
      ...options,
      headers: { ...headers, Authorization: `Bearer ${key}` },
      cache: "no-store",
      signal: AbortSignal.any([timeout.signal, cancel].filter(Boolean)),
    });
    const body = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
    if (response.ok) return body;
    if (response.status === 401 && key === storedKey()) dispatchEvent(new Event("key-refused"));
    throw new Failure(response.status, body.detail);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0);
  } finally {
    clearTimeout(timer);
  }
}

let underWay = new Map();
let reads = new AbortController();

/** Panels that ask for the same thing at the same time share one answer, and so agree. */
export function read(path, parameters = {}) {
  const target = `${path}?${query(parameters)}`;
  const shared = underWay;
  if (!shared.has(target)) {
    const isSum = ["v1/top", "v1/trending", "v1/tags"].includes(path) || parameters.tag;
    const answer = call(target, { patience: isSum ? LONG_PATIENCE_MS : PATIENCE_MS, cancel: reads.signal });
    shared.set(
      target,
      answer.finally(() => shared.delete(target)),
    );
  }
  return shared.get(target);
}

/** Frees the browser's few connections of answers that nobody waits for any more. */
export function cancelReads() {
  reads.abort();
  reads = new AbortController();
  underWay = new Map();
}

export const write = (method, path, parameters, body, headers) =>
  call(`${path}?${query(parameters)}`, {
    method,
    body: JSON.stringify(body),
    headers: { ...headers, ...(body && { "Content-Type": "application/json" }) },
    patience: LONG_PATIENCE_MS,
  });

/** Makes rankings and days show the latest writes now. If it fails, they do so a flush later. */
export const flush = (space) => write("POST", "v1/flush", { space: space.name }).catch(() => {});

export const tryKey = (key) => call("v1/key", { key, patience: PATIENCE_MS });

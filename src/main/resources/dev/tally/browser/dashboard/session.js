// What the key may do, and the spaces that it reaches.
import { read, write } from "./api.js";

const SCOPES = ["read", "write", "admin"];

/** Other nodes serve a change within five seconds. For twice that, this tab's own change stands. */
const SPREAD_MS = 10_000;

let key;
let listed;
const changes = new Map();
const timers = new Map();

export const isKnown = () => key !== undefined;

export async function loadSession() {
  [key, { items: listed }] = await Promise.all([read("v1/key"), read("v1/spaces")]);
  return { key, spaces: spaces() };
}

export function forgetSession() {
  key = listed = undefined;
  changes.clear();
  // Under a sub-path, the storage is the site's too.
  Object.keys(sessionStorage)
    .filter((name) => name.startsWith("tally-"))
    .forEach((name) => sessionStorage.removeItem(name));
}

export const may = (scope) => SCOPES.indexOf(key?.scope) >= SCOPES.indexOf(scope);

export function spaces() {
  const byName = new Map(listed?.map((space) => [space.name, space]));
  for (const [name, space] of changes) byName.set(name, space);
  return [...byName.values()].filter(Boolean).sort((a, b) => a.name.localeCompare(b.name));
}

export const spaceNamed = (name) => spaces().find((space) => space.name === name);

/** The names that a key which is limited to spaces can still make; undefined for any other key. */
export const namesLeft = () => key.spaces?.filter((name) => !spaceNamed(name));

export const mayAddSite = () => may("admin") && namesLeft()?.length !== 0;

/** Whether some node may not have heard yet of a change that this tab made. */
export const isSpreading = () => changes.size > 0;

function changed(name, space) {
  listed = [...listed.filter((other) => other.name !== name), space].filter(Boolean);
  changes.set(name, space);
  clearTimeout(timers.get(name));
  timers.set(
    name,
    setTimeout(() => changes.delete(name), SPREAD_MS),
  );
}

export async function saveSpace(rules, headers) {
  changed(rules.name, await write("PUT", `v1/spaces/${encodeURIComponent(rules.name)}`, {}, rules, headers));
}

export async function deleteSpace({ name }) {
  // It is gone already if the answer to an earlier try was lost.
  await write("DELETE", `v1/spaces/${name}`, {}).catch((error) => error.status === 404 || Promise.reject(error));
  if (name !== "default") changed(name, null);
}

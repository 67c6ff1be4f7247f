// The newest users who gave a content a kind, or any kind of a choice.
import { read } from "../api.js";
import { card, h, note } from "../dom.js";
import { MOST, growingList } from "./list.js";

/** The id of an anonymous liker begins with a control character, which no site's user id holds. */
const ANONYMOUS = "\u001f";

async function newest(parameters, count) {
  const likers = [];
  let cursor;
  do {
    const limit = Math.min(count - likers.length, MOST);
    const { items, next } = await read("v1/contents/-/likes", { ...parameters, cursor, limit });
    likers.push(...items.map((item) => ({ ...item, kind: parameters.kind })));
    cursor = next;
  } while (cursor && likers.length < count);
  return likers;
}

/** Tally also takes zones that a browser does not, and then times are in UTC. */
function timeFormat(timeZone) {
  try {
    return new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", timeZone });
  } catch {
    return timeFormat("UTC");
  }
}

export function likers(space, id, { name, kinds }) {
  const time = timeFormat(space.timezone);
  const load = async (count) => {
    const lists = await Promise.all(kinds.map((kind) => newest({ space: space.name, id, kind }, count)));
    return { items: lists.flat().sort((a, b) => Date.parse(b.at) - Date.parse(a.at)) };
  };
  const row = ({ user, kind, at }) =>
    h(
      "li",
      {},
      user.startsWith(ANONYMOUS) ? h("i", {}, "Anonymous visitor") : h("bdi", {}, user),
      kinds.length > 1 && h("span.badge", {}, kind),
      h("time", { datetime: at }, Date.parse(at) ? time.format(new Date(at)) : "undated"),
    );
  return card(
    name === "like" ? "Latest likes" : `Latest: ${name}`,
    note(time.resolvedOptions().timeZone),
    growingList({
      name: "likers",
      first: 6,
      load,
      render: (items) => h("ul.likers", {}, items.map(row)),
      whenEmpty: "Nobody yet.",
    }),
  );
}

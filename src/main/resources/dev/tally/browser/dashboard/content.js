import { get } from "./api.js";
import { card, figure, h, number, pagedList, panel } from "./dom.js";
import { chosenKind, history } from "./history.js";
import { current, pageLink } from "./route.js";

/** The id of an anonymous liker begins with a control character, which no site's user id holds. */
const ANONYMOUS = "\u001f";

export async function content(space) {
  const key = { space: space.name, id: current().id };
  const [{ id, tags = [] }, { days }] = await Promise.all([get("contents/-", key), get("contents/-/days", key)]);
  const today = days.at(-1).date;
  const title = h(
    "div.title",
    {},
    h("a.back", { href: pageLink("overview") }, "← Overview"),
    h("h1", {}, h("bdi", {}, id)),
    tags.length > 0 &&
      h(
        "p.tags",
        {},
        tags.map((tag) => h("a", { href: pageLink("overview", { tag }) }, tag)),
      ),
  );
  return Promise.all([
    title,
    panel(() => figures(key, today), 5),
    history(space, today, "contents/-/days", id),
    likers(space, id),
  ]);
}

async function figures(key, today) {
  const [counts, { days }] = await Promise.all([
    get("contents/-", key),
    get("contents/-/days", { ...key, from: today, to: today }),
  ]);
  const of = (label, total, added, tone) => figure(label, number(total), `${number(added)} today`, tone);
  const [day] = days;
  return h(
    "dl.figures",
    {},
    of("Views", counts.views, day.views, "views"),
    of("Visitors", counts.visitors, day.visitors, "visitors"),
    of("Likes", counts.likes, day.likes, "likes"),
    Object.entries(counts.kinds ?? {}).map(([kind, { count }]) => of(kind, count, day.kinds[kind].count, "likes")),
  );
}

async function likers(space, id) {
  const kind = chosenKind(space);
  const time = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
    timeZone: space.timezone,
  });
  const row = ({ user, at }) =>
    h(
      "li",
      {},
      user.startsWith(ANONYMOUS) ? h("i", {}, "Anonymous visitor") : h("bdi", {}, user),
      h("time", { datetime: at }, Date.parse(at) ? time.format(new Date(at)) : "undated"),
    );
  const list = await pagedList("ul.likers", "Nobody yet.", async (cursor) => {
    const { items, next } = await get("contents/-/likes", {
      space: space.name,
      id,
      kind,
      cursor,
      limit: cursor ? 50 : 10,
    });
    return { rows: items.map(row), next };
  });
  return card(kind === "like" ? "Latest likes" : `Latest ${kind}`, h("p.note", {}, space.timezone), list);
}

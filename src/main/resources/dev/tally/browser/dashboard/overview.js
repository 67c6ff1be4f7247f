import { get } from "./api.js";
import { chosenRange, formatDay } from "./dates.js";
import { card, figure, h, note, number, pagedList, panel } from "./dom.js";
import { chosenKind, history } from "./history.js";
import { current, go, link, pageLink } from "./route.js";
import { welcome } from "./setup.js";

const PAGE = 10;
const LAST_PLACE = 1000;

export async function overview(space, redraw) {
  const read = () => Promise.all([get("totals", { space: space.name }), get("days", { space: space.name })]);
  const [totals, { days }] = await read();
  if (isEmpty(totals)) return welcome(space, async () => isEmpty((await read())[0]) || redraw());

  const today = days.at(-1).date;
  let first = [totals, { days }];
  const figures = panel(async () => {
    const answers = first ?? (await read());
    first = null;
    return todaysFigures(space, ...answers);
  }, 5);
  return Promise.all([figures, history(space, today, "days"), rankings(space, chosenRange(today))]);
}

const isEmpty = ({ views, likes, kinds = {} }) => !views && !likes && !Object.values(kinds).some((kind) => kind.count);

function todaysFigures(space, totals, { days }) {
  const [yesterday, today] = days.slice(-2);
  const of = (label, name) =>
    figure(label, number(today[name]), `${number(yesterday[name])} yesterday · ${number(totals[name])} in all`, name);
  return [
    h(
      "div.heading",
      {},
      h("h1", {}, "Today"),
      note(`${formatDay(today.date, { dateStyle: "full" })} · ${space.timezone}`),
    ),
    h("dl.figures", {}, of("Views", "views"), of("Visitors", "visitors"), of("Likes", "likes")),
  ];
}

async function rankings(space, { from, to }) {
  const { period, prefix, tag } = current();
  const scope = { space: space.name, prefix, tag, ...(period === "all" ? { period } : { from, to }) };
  const kind = chosenKind(space);
  const filter = (event) => {
    event.preventDefault();
    go(link(Object.fromEntries(new FormData(event.target))));
  };
  const field = (name, label, value) =>
    h("input", { id: name, name, value, type: "search", placeholder: label, "aria-label": label });
  const lists = await Promise.all([
    ranking("Most viewed", "views", { ...scope, by: "views" }),
    ranking(kind === "like" ? "Most liked" : `Most ${kind}`, "likes", { ...scope, by: kind }),
  ]);
  return h(
    "div.panel",
    {},
    h(
      "div.heading",
      {},
      h("h2", {}, "Rankings"),
      h(
        "div.range",
        {},
        h(
          "nav.segments",
          { "aria-label": "Period" },
          h("a", { id: "dated", href: link({ period: null }), "aria-current": period !== "all" }, "These dates"),
          h("a", { id: "all", href: link({ period: "all" }), "aria-current": period === "all" }, "All time"),
        ),
        h(
          "form",
          { onsubmit: filter },
          field("prefix", "Id starts with", prefix),
          field("tag", "Tag", tag),
          h("button", { id: "filter" }, "Filter"),
        ),
      ),
    ),
    h("div.columns", {}, lists),
  );
}

async function ranking(title, tone, parameters) {
  let highest;
  const row = ({ id, count }) => {
    const bar = h("span.bar");
    bar.style.width = `${Math.max(0, (100 * count) / highest)}%`;
    return h(
      "li",
      {},
      h("a", { href: pageLink("content", { id }), title: id }, bar, h("bdi", {}, id), h("b", {}, number(count))),
    );
  };
  const list = await pagedList(`ol.ranking.${tone}`, "Nothing here for this choice.", async (offset = 0) => {
    const limit = Math.min(offset ? 4 * PAGE : PAGE, LAST_PLACE - offset);
    const { items } = await get("top", { ...parameters, limit, offset });
    highest ??= items[0]?.count;
    return {
      rows: items.map(row),
      next: items.length === limit && offset + limit < LAST_PLACE ? offset + limit : null,
    };
  });
  return card(title, null, list);
}

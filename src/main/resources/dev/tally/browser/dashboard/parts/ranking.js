// Cards that rank contents or tags.
import { read } from "../api.js";
import { bar, card, h } from "../dom.js";
import { pageLink } from "../route.js";
import { number } from "../words.js";
import { downloadButton } from "./download.js";
import { MOST, growingList } from "./list.js";

const countOf = (item) => item.count ?? item.score;

/** Items are {id, title} or {tag}, with a count or a score. Ids wrap, since any part may tell two apart. */
export function rankedRows(name, tone, items, remark = () => null) {
  const highest = countOf(items[0]);
  const row = (item) => {
    const { id, tag, title } = item;
    return h(
      "li",
      {},
      h(
        "a",
        { id: `${name}-${encodeURIComponent(id ?? tag)}`, href: pageLink(id ? "content" : "tag", { id, tag }) },
        bar(countOf(item), highest),
        h("span.name", {}, title && h("bdi.named", {}, title), h("bdi.id", {}, id ?? tag)),
        remark(item),
        h("b", {}, countOf(item) < 0.1 && countOf(item) > 0 ? `< ${number(0.1)}` : number(countOf(item))),
      ),
    );
  };
  return h(`ol.ranking.${tone}`, { id: name }, items.map(row));
}

/** `parameters` is async, since dates depend on the service's today. */
export function rankingCard(name, measure, path, parameters, options) {
  const load = async (limit) => read(path, { ...(await parameters()), limit });
  const table = async () => {
    const { items } = await load(MOST);
    return path === "v1/tags"
      ? [["Tag", measure.label], ...items.map(({ tag, count }) => [tag, count])]
      : [["Id", "Title", measure.label], ...items.map((item) => [item.id, item.title ?? "", countOf(item)])];
  };
  return card(
    measure.ranking,
    downloadButton(measure.ranking, table),
    growingList({
      name,
      load,
      render: (items) => rankedRows(name, measure.tone, items),
      atEnd: `A ranking ends at place ${number(MOST)}. Filter it, or search, to see the rest.`,
      ...options,
    }),
  );
}

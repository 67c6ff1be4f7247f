// The section that ranks contents by views and by the chosen kind, with its period and filters.
import { read } from "../api.js";
import { columns, fill, h, heading, segments } from "../dom.js";
import { VIEWS, chosenReaction } from "../measures.js";
import { current, go, link } from "../route.js";
import { watch } from "../watch.js";
import { chosenRange } from "./dates.js";
import { input } from "./forms.js";
import { rankingCard } from "./ranking.js";

const PERIODS = [
  [undefined, "These dates"],
  ["24h", "24 hours"],
  ["all", "All time"],
];
const TAGS_OFFERED = 200;

/** Text fields that put what is typed into the link. */
export function filterForm(...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    go(link(Object.fromEntries(new FormData(event.target))));
  };
  return h("form.inline", { onsubmit }, fields, h("button", { id: "filter" }, "Filter"));
}

export const filterField = (name, label, list) =>
  input(name, { name, list, value: current()[name], type: "search", placeholder: label, "aria-label": label });

function tagField(space) {
  const offers = h("datalist", { id: "known-tags" });
  watch(
    offers,
    async () => {
      const { items } = await read("v1/tags", { space: space.name, by: "contents", limit: TAGS_OFFERED });
      return items.map(({ tag }) => tag);
    },
    ({ data = [] }) =>
      fill(
        offers,
        data.map((value) => h("option", { value })),
      ),
  );
  return [filterField("tag", "Tag", offers.id), offers];
}

/** On a tag's own page the tag is no filter, and the dates are at most `longest` days. */
export function rankings(space, { ofTag, longest } = {}) {
  const { prefix, tag } = current();
  const [period] = PERIODS.find(([value]) => value === current().period) ?? [];
  const ranking = (name, measure) => {
    const parameters = async () => {
      const { from, to } = period ? {} : await chosenRange(space, longest);
      return { space: space.name, by: measure.name, prefix, tag, period, from, to };
    };
    const whenEmpty = prefix || (tag && !ofTag) ? "Nothing matches these filters." : "Nothing in this period.";
    return measure && rankingCard(name, measure, "v1/top", parameters, { whenEmpty });
  };
  return [
    heading(
      "Rankings",
      segments(
        "Period",
        PERIODS.map(([value, text]) => [text, link({ period: value }), value === period]),
      ),
      filterForm(filterField("prefix", "Id starts with"), !ofTag && tagField(space)),
    ),
    columns(ranking("viewed", VIEWS), ranking("liked", chosenReaction(space))),
  ];
}

// The page that ranks a space's tags, and the page of one tag.
import { read } from "../api.js";
import { columns, h, note, title } from "../dom.js";
import { VIEWS, chosenReaction } from "../measures.js";
import { figures } from "../parts/figures.js";
import { byDay, kindPicker } from "../parts/history.js";
import { panel } from "../parts/panel.js";
import { rankingCard } from "../parts/ranking.js";
import { filterField, filterForm, rankings } from "../parts/rankings.js";
import { current } from "../route.js";
import { contentNoun, counted } from "../words.js";

/** The most days that Tally sums for a tag. */
const LONGEST = 90;

export function tags(space) {
  const { prefix } = current();
  const noun = contentNoun(space);
  const uses = { name: "contents", label: `Number of ${noun}s`, ranking: "Most used", tone: "visitors" };
  const ranking = (name, measure, otherwise = "Nothing counted for a tag yet.") =>
    measure &&
    rankingCard(name, measure, "v1/tags", async () => ({ space: space.name, by: measure.name, prefix }), {
      whenEmpty: prefix ? "No tag matches this filter." : otherwise,
    });
  return [
    h(
      "div.subject",
      {},
      title("Tags", `Totals of all time, over the ${noun}s that have each tag.`),
      h("div.controls", {}, kindPicker(space), filterForm(filterField("prefix", "Tag starts with"))),
    ),
    columns(
      ranking("viewed", VIEWS),
      ranking("liked", chosenReaction(space)),
      ranking("used", uses, `No tags yet. Open a ${noun} and choose Edit to give it some.`),
    ),
  ];
}

export function tag(space) {
  const { tag } = current();
  if (!tag) return tags(space);
  return [
    title(tag),
    panel(
      () => read("v1/totals", { space: space.name, tag }),
      (totals) => [
        note(`A tag on ${counted(totals.contents, contentNoun(space))}.`),
        figures(space, totals, null, (of) => [of(totals), "In all"]),
      ],
    ),
    byDay(space, { tag }, LONGEST),
    rankings(space, { ofTag: true, longest: LONGEST }),
  ];
}

import { read } from "../api.js";
import { columns, h, note, title } from "../dom.js";
import { chosenReaction, exists } from "../measures.js";
import { corrections } from "../parts/corrections.js";
import { figures } from "../parts/figures.js";
import { byDay, byHour } from "../parts/history.js";
import { likers } from "../parts/likers.js";
import { panel } from "../parts/panel.js";
import { current, pageLink } from "../route.js";
import { contentNoun, number } from "../words.js";

export function content(space) {
  const { id } = current();
  if (!id) return title("Nothing to show", `This link names no ${contentNoun(space)}.`);
  const parameters = { space: space.name, id };
  let latest;
  const load = async () => (latest = await read("v1/contents/-", parameters));

  // The heading is drawn apart from the counts, so that it stays still while they move.
  const description = async () => {
    const { id, title, tags, hidden } = await load();
    return { id, title, tags, hidden, isThere: exists(space, latest) };
  };
  const counts = () =>
    panel(
      () => Promise.all([load(), read("v1/contents/-/days", parameters)]),
      ([totals, { days }]) =>
        figures(space, totals, days.at(-1), (of) => [of(totals), `${number(of(days.at(-1)))} today`]),
    );
  const reaction = chosenReaction(space);
  return panel(description, (about) => [
    h(
      "div.subject",
      {},
      heading(about),
      corrections(space, () => latest),
    ),
    about.isThere
      ? [counts(), byDay(space, { id }), columns(byHour(space, { id }), reaction?.kinds && likers(space, id, reaction))]
      : h(
          "p.card.nothing",
          {},
          "Nothing has been counted for this id. ",
          h("a", { href: pageLink("search", { q: id }) }, "Look for similar ones"),
        ),
  ]);
}

const heading = ({ id, title, tags = [], hidden }) =>
  h(
    "div.title",
    {},
    h("h1", {}, h("bdi", {}, title ?? id)),
    title && note(h("bdi", {}, id)),
    (hidden || tags.length > 0) &&
      h(
        "p.tags",
        {},
        hidden && h("span.badge", {}, "Hidden from rankings"),
        tags.map((tag) => h("a", { href: pageLink("tag", { tag }) }, h("bdi", {}, tag))),
      ),
  );

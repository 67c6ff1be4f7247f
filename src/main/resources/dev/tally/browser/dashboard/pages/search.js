import { read } from "../api.js";
import { card, h, note, title } from "../dom.js";
import { exists } from "../measures.js";
import { MOST, growingList } from "../parts/list.js";
import { rankedRows } from "../parts/ranking.js";
import { current } from "../route.js";
import { contentNoun, number } from "../words.js";

const LONGEST_TEXT_BYTES = 512;

/** The text is also tried as a whole id, which finds a page by its pasted address. */
async function find(space, q, limit) {
  const [found, exact] = await Promise.all([
    new Blob([q]).size > LONGEST_TEXT_BYTES ? { items: [] } : read("v1/search", { space: space.name, q, limit }),
    read("v1/contents/-", { space: space.name, id: q }),
  ]);
  const isMissing = exists(space, exact) && !found.items.some(({ id }) => id === exact.id);
  const items = isMissing ? [exact, ...found.items] : found.items;
  return { ...found, items: items.map(({ id, title, hidden, views }) => ({ id, title, hidden, count: views })) };
}

export function search(space) {
  const { q } = current();
  if (!q) return title("Search", "Type a part of an id or a title in the box above.");
  const list = growingList({
    name: "found",
    first: 25,
    load: (limit) => find(space, q, limit),
    render: (items) => rankedRows("found", "views", items, ({ hidden }) => hidden && h("span.badge", {}, "Hidden")),
    whenEmpty: `No match. No ${contentNoun(space)} has this in its id or title.`,
    atEnd: `These are the first ${number(MOST)} matches. Type more to narrow them.`,
    footnote: ({ partial }) =>
      partial && note("There was too much to search it all, so some may be missing. A whole id is always found."),
  });
  return [title(`Search for “${q}”`), card("Matches", note("Views in all"), list)];
}

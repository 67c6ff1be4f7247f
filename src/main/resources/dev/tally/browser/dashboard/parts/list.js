// A list that grows. It is always read from its top, so nothing repeats or goes missing when
// counts move, and its length is in the link, so Back and a reload keep it.
import { button, h, note, nothing } from "../dom.js";
import { amend, current } from "../route.js";
import { panel } from "./panel.js";

/** The most that Tally gives in one answer, and the last place of a ranking. */
export const MOST = 1000;

const longer = (length) => [50, 100, 250, 500, MOST].find((step) => step > length) ?? length + MOST;

/**
 * `load(limit)` gives {items}, and `render(items)` their list. With `atEnd`, the list stops at
 * MOST items, and says that.
 */
export function growingList({ name, first = 10, load, render, whenEmpty, atEnd, footnote }) {
  const parameter = `rows.${name}`;
  const most = atEnd ? MOST : 100 * MOST;
  const asked = Number.parseInt(current()[parameter]);
  let length = asked > first ? Math.min(asked, most) : first;

  const loadRows = async () => {
    const wanted = length;
    const answer = await load(Math.min(wanted + 1, most));
    return { ...answer, items: answer.items.slice(0, wanted), hasMore: answer.items.length > wanted };
  };
  const element = panel(loadRows, (answer, reload) => {
    const { items, hasMore } = answer;
    const grow = async () => {
      length = longer(items.length);
      amend({ [parameter]: length });
      await reload();
      if (document.activeElement === document.body) {
        element.querySelectorAll("li")[items.length]?.querySelector("a")?.focus({ preventScroll: true });
      }
    };
    return h(
      "div",
      {},
      items.length ? render(items) : nothing(whenEmpty),
      hasMore && button("Show more", grow, { id: `more-${name}`, class: "more" }),
      items.length === most && atEnd && note(atEnd),
      footnote?.(answer),
    );
  });
  return element;
}

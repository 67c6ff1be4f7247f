// The part that a space's page and a content's page share: dates to choose, and their charts.
import { get } from "./api.js";
import { dayCharts } from "./charts.js";
import { chosenRange, rangePicker } from "./dates.js";
import { h, panel, select } from "./dom.js";
import { current, go, link } from "./route.js";

export const chosenKind = (space) => space.kinds.find((kind) => kind === current().kind) ?? space.kinds[0];

export async function history(space, today, path, id) {
  const range = chosenRange(today);
  const kind = chosenKind(space);
  const kinds = space.kinds.map((name) => [name, name]);
  const onchange = (event) => go(link({ kind: event.target.value }));
  return [
    h(
      "div.heading",
      {},
      h("h2", {}, "By day"),
      kinds.length > 1 && select({ id: "kind", "aria-label": "Kind", onchange }, kinds, kind),
      rangePicker(range, today),
    ),
    await panel(async () => {
      const { days } = await get(path, { space: space.name, id, from: range.from, to: range.to });
      return dayCharts(days, kind);
    }),
  ];
}

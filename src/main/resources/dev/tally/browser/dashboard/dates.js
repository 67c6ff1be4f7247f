// A day is the text "2027-01-02" in the space's zone. It is handled as UTC midnight throughout,
// so that the browser's own zone never shifts it.
import { h } from "./dom.js";
import { current, go, link } from "./route.js";

const DAY_MS = 86_400_000;
const PRESETS = [
  [7, "7 days"],
  [30, "30 days"],
  [90, "90 days"],
  [365, "Year"],
];

const addDays = (day, count) => new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

export const formatDay = (day, options = { dateStyle: "medium" }) =>
  new Date(day).toLocaleDateString(undefined, { ...options, timeZone: "UTC" });

/** The dates in the link, or the preset that ends on the service's today. */
export function chosenRange(today) {
  const { from, to, days } = current();
  if (from && to) return { from, to };
  const [preset] = PRESETS.find(([count]) => count === Number(days)) ?? [30];
  return { from: addDays(today, 1 - preset), to: today, preset };
}

export function rangePicker(range, today) {
  const apply = (event) => {
    event.preventDefault();
    const [from, to] = inputs.map((input) => input.value).sort();
    go(link({ from, to, days: null }));
  };
  const inputs = ["From", "To"].map((label) => {
    const id = label.toLowerCase();
    return h("input", { id, type: "date", value: range[id], max: today, required: true, "aria-label": label });
  });
  const presets = PRESETS.map(([days, text]) =>
    h(
      "a",
      { id: `days-${days}`, href: link({ days, from: null, to: null }), "aria-current": days === range.preset },
      text,
    ),
  );
  return h(
    "div.range",
    {},
    h("nav.segments", { "aria-label": "Dates" }, presets),
    h("form", { onsubmit: apply }, inputs[0], "–", inputs[1], h("button", { id: "show" }, "Show")),
  );
}

// A day is the text "2027-01-02" in the space's zone. It is handled as UTC midnight throughout,
// so that the browser's own zone never shifts it.
import { read } from "../api.js";
import { h, segments } from "../dom.js";
import { current, go, link } from "../route.js";
import { watch } from "../watch.js";

const DAY_MS = 86_400_000;
const FIRST_DAY = "1970-01-01";
const LONGEST = 3660;
const PRESETS = [
  [7, "7 days"],
  [30, "30 days"],
  [90, "90 days"],
  [365, "Year"],
];

const addDays = (day, count) => new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

const isDay = (text) => Date.parse(text) >= 0 && addDays(text, 0) === text;

export const formatDay = (day, options = { dateStyle: "medium" }) =>
  new Date(day).toLocaleString(undefined, { ...options, timeZone: "UTC" });

/** The number of days in the link, unless it names two dates. */
function chosenPreset(longest) {
  const { from, to, days } = current();
  if (isDay(from) && isDay(to)) return undefined;
  const [preset] = PRESETS.find(([count]) => count === Number(days)) ?? [30];
  return Math.min(preset, longest);
}

/** The dates in the link, or the preset that ends on the service's today. `cut` says that they were too many. */
export async function chosenRange(space, longest = LONGEST) {
  const preset = chosenPreset(longest);
  if (preset) {
    const to = (await read("v1/days", { space: space.name })).days.at(-1).date;
    return { from: addDays(to, 1 - preset), to };
  }
  const [from, to] = [current().from, current().to].sort();
  const earliest = addDays(to, 1 - longest);
  return from < earliest ? { from: earliest, to, cut: longest } : { from, to };
}

export function rangePicker(space, longest = LONGEST) {
  const inputs = ["From", "To"].map((label) =>
    h("input", {
      id: label.toLowerCase(),
      type: "date",
      min: FIRST_DAY,
      max: "9999-12-31",
      required: true,
      "aria-label": label,
    }),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    const [from, to] = inputs.map((input) => input.value).sort();
    go(link({ from, to, days: null }));
  };
  const form = h("form.inline", { onsubmit }, inputs, h("button", { id: "show" }, "Show"));
  watch(
    form,
    () => chosenRange(space, longest),
    // A default gives way to whatever has been typed.
    ({ data }) => data && inputs.forEach((input) => (input.defaultValue = data[input.id])),
  );
  const presets = PRESETS.filter(([days]) => days <= longest).map(([days, text]) => [
    text,
    link({ days, from: null, to: null }),
    days === chosenPreset(longest),
  ]);
  return [segments("Dates", presets), form];
}

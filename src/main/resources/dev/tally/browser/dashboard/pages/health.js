// The node that answers, as its /metrics describe it.
import { read } from "../api.js";
import { card, columns, facts, figure, fill, h, note, nothing, title } from "../dom.js";
import { serviceFault, probe } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { watch } from "../watch.js";
import { counted, number } from "../words.js";

/** Under overload the flush interval stretches to 30 seconds; twice that means trouble. */
const BEHIND_SECONDS = 60;

const OUTCOMES = [
  ["Views counted", "counted"],
  ["Views in cooldown", "cooldown"],
  ["Crawlers and prefetches", "bot"],
  ["Repeated events", "duplicate"],
  ["Likes", "liked"],
  ["Unlikes", "unliked"],
];

const REFUSALS = {
  400: "Invalid requests",
  401: "No valid key",
  403: "Not allowed",
  404: "No such space or route",
  429: "Too many requests",
  500: "Errors in Tally",
  503: "Busy, or a database was away",
};

export const health = (space) => [
  title("Health", "Of the node that answers, in all spaces, since it started."),
  status(space),
  panel(samples, (all) =>
    all ? report(all) : note("Your key is limited to some spaces, so it cannot see the node’s own figures."),
  ),
];

/** Each sample as [metric, the value of its first label, number]; null if the key may not see them. */
async function samples() {
  const text = await read("metrics").catch((error) => (error.status === 403 ? null : Promise.reject(error)));
  return (
    text &&
    [...text.matchAll(/^tally_(\w+)(?:\{\w+="([^"]*)".*\})? (\S+)$/gm)].map(([, name, label, value]) => [
      name,
      label,
      Number(value),
    ])
  );
}

const valueIn = (all, name, label) => all?.find((sample) => sample[0] === name && sample[1] === label)?.[2] ?? 0;

function status(space) {
  const element = h("dl.figures", {}, figure("Status", "Checking…", "Asking Tally for some counts."));
  const load = async () => {
    // Days come from the store itself, where the totals may come from memory.
    const [{ stale }, all] = await Promise.all([probe(space), samples(), read("v1/days", { space: space.name })]);
    return { stale, isBehind: valueIn(all, "oldest_unflushed_seconds") > BEHIND_SECONDS };
  };
  watch(element, load, (state) => {
    const wrong = serviceFault(state) ?? (state.data.isBehind && ["Behind", "Rankings and charts lag behind the counts."]);
    fill(element, figure("Status", ...(wrong || ["Healthy", "Counts are current."]), wrong ? "bad" : "good"));
  });
  return element;
}

function report(all) {
  const value = (name, label) => valueIn(all, name, label);
  const count = (name, label) => number(value(name, label));
  const each = (metric, words) =>
    all.filter(([name]) => name === metric).map(([, label, times]) => [words(label), number(times)]);
  const flushes = value("flush_seconds_count");
  const trouble = [
    ...each("refusals_total", (code) => `${REFUSALS[code] ?? "Refused"} (${code})`),
    ...each("faults_total", (kind) => `Fault: ${kind}`),
  ];
  return [
    h(
      "dl.figures",
      {},
      figure(
        "Oldest event not yet stored",
        `${number(Math.round(value("oldest_unflushed_seconds")))} s`,
        `${counted(value("unflushed_rows"), "row")} waiting for a flush`,
      ),
      figure("Connections", count("connections"), `${counted(value("live_ids"), "id")} watched live`),
    ),
    columns(
      card("Events", null, facts(OUTCOMES.map(([label, outcome]) => [label, count("events_total", outcome)]))),
      card(
        "Store",
        null,
        facts([
          ["Flushes", number(flushes)],
          ["Mean flush time", flushes ? `${number((1000 * value("flush_seconds_sum")) / flushes)} ms` : "None yet"],
          ["Rows written", count("flush_rows_sum")],
          ["Journal", `${number(Math.ceil(value("journal_bytes") / 1024))} KiB`],
          ["Contents in memory", count("cached_contents")],
        ]),
      ),
    ),
    card("Refusals and faults", null, trouble.length ? facts(trouble) : nothing("None.")),
  ];
}

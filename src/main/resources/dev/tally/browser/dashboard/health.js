// The node that answers, as its /metrics describe it.
import { get, request } from "./api.js";
import { card, facts, figure, h, note, number, panel } from "./dom.js";

/** Under overload the flush interval stretches to 30 seconds; twice that means trouble. */
const BEHIND_SECONDS = 60;

const OUTCOMES = [
  ["Views counted", "counted"],
  ["Views in cooldown", "cooldown"],
  ["Crawlers and prefetches", "bot"],
  ["Repeated keys", "duplicate"],
  ["Likes", "liked"],
  ["Unlikes", "unliked"],
];

export async function health(space) {
  const title = h(
    "div.title",
    {},
    h("h1", {}, "Health"),
    note("Of the node that answers, in all spaces, since it started."),
  );
  return [title, await panel(() => report(space), 5)];
}

/** Gives the samples of a metric, each with the value of its first label. */
function parse(text) {
  const samples = [...text.matchAll(/^tally_(\w+)(?:\{\w+="([^"]*)".*\})? (\S+)$/gm)];
  return (name) => samples.filter((sample) => sample[1] === name).map(([, , label, value]) => [label, Number(value)]);
}

async function report(space) {
  const [metrics, stores] = await Promise.all([
    request("metrics")
      .then((answer) => answer.text())
      .then(parse),
    probe(space),
  ]);
  const value = (name, label) => metrics(name).find(([key]) => key === label)?.[1] ?? 0;
  const count = (name, label) => number(value(name, label));
  const oldest = value("oldest_unflushed_seconds");
  const behind = oldest > BEHIND_SECONDS;
  const flushes = value("flush_seconds_count");
  const flushMillis = flushes ? `${number(Math.round((1000 * value("flush_seconds_sum")) / flushes))} ms` : "none yet";
  const trouble = [
    ...metrics("refusals_total").map(([status, times]) => [`Answered ${status}`, number(times)]),
    ...metrics("faults_total").map(([kind, times]) => [`Fault: ${kind}`, number(times)]),
  ];
  return [
    h(
      "dl.figures",
      {},
      figure(
        "Status",
        stores ? "Degraded" : behind ? "Behind" : "Healthy",
        stores ?? (behind ? "Flushes are late" : "Counts are current"),
        stores || behind ? "bad" : "good",
      ),
      figure(
        "Oldest unflushed event",
        `${number(Math.round(oldest))} s`,
        `${count("unflushed_rows")} rows wait for a flush`,
      ),
      figure("Connections", count("connections"), `${count("live_ids")} ids watched live`),
    ),
    h(
      "div.columns",
      {},
      card("Events", null, facts(OUTCOMES.map(([label, outcome]) => [label, count("events_total", outcome)]))),
      card(
        "Store",
        null,
        facts([
          ["Flushes", number(flushes)],
          ["Mean flush time", flushMillis],
          ["Rows written", count("flush_rows_sum")],
          ["Journal", `${number(Math.ceil(value("journal_bytes") / 1024))} KiB`],
          ["Contents in memory", count("cached_contents")],
        ]),
      ),
    ),
    card("Refusals and faults", null, trouble.length ? facts(trouble) : h("p.nothing", {}, "None.")),
  ];
}

/** What is wrong with the stores, if anything. A node stays ready through that, so ask for counts. */
async function probe(space) {
  try {
    const { stale } = await get("totals", { space: space.name });
    await get("days", { space: space.name });
    return stale ? "Redis is away, so writes are refused" : null;
  } catch (error) {
    return error.message;
  }
}

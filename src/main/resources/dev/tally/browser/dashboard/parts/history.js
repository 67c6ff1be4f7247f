// The charts of a space, a tag or a content: by day over chosen dates, and by hour.
import { read } from "../api.js";
import { moment } from "../csv.js";
import { card, columns, heading, note, select } from "../dom.js";
import { VIEWS, VISITORS, chosenReaction, reactions } from "../measures.js";
import { go, link } from "../route.js";
import { number } from "../words.js";
import { chart } from "./charts.js";
import { chosenRange, formatDay, rangePicker } from "./dates.js";
import { downloadButton } from "./download.js";
import { panel } from "./panel.js";

const BY_DAY = {
  column: "Date",
  stamp: ({ date }) => date,
  name: ({ date }) => formatDay(date),
  tick: ({ date }, count) =>
    formatDay(date, count > 400 ? { year: "numeric", month: "short" } : { month: "short", day: "numeric" }),
  steps: [1, 2, 3, 7, 14, 30, 60, 90, 180, 365, 730, 1825],
  start: () => 0,
};

/** An hour comes in the space's zone, so its text without the offset is the time on the wall there. */
const wallTime = ({ hour }) => `${hour.slice(0, 16)}Z`;

const BY_HOUR = {
  column: "Hour",
  stamp: ({ hour }) => hour.slice(0, 16).replace("T", " "),
  name: (point) => formatDay(wallTime(point), { weekday: "short", hour: "numeric", minute: "2-digit" }),
  tick: (point) => formatDay(wallTime(point), { weekday: "short", hour: "numeric" }),
  steps: [6, 12, 24],
  start: (point) => new Date(wallTime(point)).getUTCHours(),
};

/** The async `load` gives {points}, and `cut` if there were too many to show. */
function chartCard(name, scale, measures, load) {
  const table = async () => [
    [scale.column, ...measures.map(({ label }) => label)],
    ...(await load()).points.map((point) => [moment(scale.stamp(point)), ...measures.map(({ of }) => of(point))]),
  ];
  return card(
    name,
    downloadButton(name, table),
    panel(load, ({ points, cut }) => [
      chart(name, scale, measures, points),
      cut && note(`Only the last ${number(cut)} of these days can be shown at once.`),
    ]),
  );
}

export function kindPicker(space) {
  const options = reactions(space).map(({ name, label }) => [name, label]);
  const onchange = ({ target }) => go(link({ kind: target.value }));
  return (
    options.length > 1 && select({ id: "kind", "aria-label": "Kind", onchange }, options, chosenReaction(space).name)
  );
}

/** The subject is {}, {id} or {tag}. */
const readOf = (space, subject, what, parameters) =>
  read(subject.id ? `v1/contents/-/${what}` : `v1/${what}`, { space: space.name, ...subject, ...parameters });

export function byDay(space, subject, longest) {
  const reaction = chosenReaction(space);
  const load = async () => {
    const { from, to, cut } = await chosenRange(space, longest);
    return { points: (await readOf(space, subject, "days", { from, to })).days, cut };
  };
  return [
    heading("By day", kindPicker(space), rangePicker(space, longest)),
    columns(
      chartCard("Traffic", BY_DAY, [VIEWS, VISITORS], load),
      reaction && chartCard(reaction.label, BY_DAY, [reaction], load),
    ),
  ];
}

export const byHour = (space, subject) =>
  chartCard("Last 48 hours", BY_HOUR, [VIEWS, chosenReaction(space)].filter(Boolean), async () => ({
    points: (await readOf(space, subject, "hours")).hours,
  }));

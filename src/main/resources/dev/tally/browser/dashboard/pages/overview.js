import { flush, read } from "../api.js";
import { columns, h, note, phrases } from "../dom.js";
import { isBlank } from "../measures.js";
import { formatDay } from "../parts/dates.js";
import { figures } from "../parts/figures.js";
import { byDay, byHour } from "../parts/history.js";
import { panel } from "../parts/panel.js";
import { rankingCard } from "../parts/ranking.js";
import { rankings } from "../parts/rankings.js";
import { may } from "../session.js";
import { number } from "../words.js";
import { welcome } from "./setup.js";

const TRENDING = { ranking: "Trending", label: "Score", tone: "visitors" };

export function overview(space) {
  let wasBlank = false;
  const load = async () => {
    const blank = isBlank(space, await read("v1/totals", { space: space.name }));
    // Days trail the totals by a flush, and a first view should not show as "0 today".
    if (wasBlank && !blank && may("write")) await flush(space);
    return (wasBlank = blank);
  };
  return panel(load, (blank) =>
    blank
      ? welcome(space)
      : [today(space), columns(byHour(space, {}), trending(space)), byDay(space, {}), rankings(space)],
  );
}

function today(space) {
  const load = () => Promise.all(["v1/totals", "v1/days"].map((path) => read(path, { space: space.name })));
  return panel(load, ([totals, { days }]) => {
    const [yesterday, day] = days.slice(-2);
    return [
      h(
        "div.heading",
        {},
        h("h1", {}, "Today"),
        note(`${formatDay(day.date, { dateStyle: "full" })} · ${space.timezone}`),
      ),
      figures(space, totals, day, (of) => [
        of(day),
        phrases(`${number(of(yesterday))} yesterday`, `${number(of(totals))} in all`),
      ]),
    ];
  });
}

const trending = (space) =>
  rankingCard("trending", TRENDING, "v1/trending", async () => ({ space: space.name }), {
    first: 5,
    whenEmpty: "Nothing is trending just now.",
  });

// The big numbers of a space, a tag or a content: one for each thing that the space counts.
import { bar, figure, h, phrases } from "../dom.js";
import { choices, singles } from "../measures.js";
import { counted, number } from "../words.js";

/** `describe(of)` gives a single measure's [number, detail]. A choice shows all time, and today if known. */
export const figures = (space, totals, today, describe) => [
  h(
    "dl.figures",
    {},
    singles(space).map(({ label, tone, of }) => {
      const [value, detail] = describe(of);
      return figure(label, number(value), detail, tone);
    }),
  ),
  choices(space).length > 0 &&
    h(
      "dl.figures.choices",
      {},
      choices(space).map((choice) => choiceFigure(choice, totals, today)),
    ),
];

/** Equal weights are reactions, rising ones a rating, and any others a vote. */
function headline({ options, of, votes }, totals) {
  const count = votes(totals);
  const [highest, lowest] = [options[0].weight, options.at(-1).weight];
  if (highest === lowest) return [number(count), count === 1 ? "reaction" : "reactions", "In all"];
  if (lowest <= 0) return [number(of(totals)), "score", `${counted(count, "vote")} in all`];
  return [count ? number(of(totals) / count) : "–", `of ${highest}`, `${counted(count, "rating")} in all`];
}

function choiceFigure(choice, totals, today) {
  const [value, unit, detail] = headline(choice, totals);
  const highest = Math.max(...choice.options.map(({ of }) => of(totals)));
  const share = ({ label, of }) =>
    h("li", {}, h("bdi", {}, label), h("span.track", {}, bar(of(totals), highest)), h("b", {}, number(of(totals))));
  return figure(
    choice.name,
    [value, h("small", {}, ` ${unit}`)],
    today ? phrases(detail, `${number(choice.votes(today))} today`) : detail,
    "likes",
    h("dd.distribution", {}, h("ul", {}, choice.options.map(share))),
  );
}

// What a space counts. A measure has the name that rankings take, a label, a colour, and a way to
// find its number in a content, a day, an hour or the totals.
import { current } from "./route.js";

const plain = (name, label) => ({
  name,
  label,
  tone: name,
  of: (counts) => counts[name],
  asBaseline: (count) => ({ [name]: count }),
});

export const VIEWS = { ...plain("views", "Views"), ranking: "Most viewed" };
export const VISITORS = plain("visitors", "Visitors");
const LIKES = { ...plain("likes", "Likes"), name: "like", ranking: "Most liked", kinds: ["like"] };

const named = (name) => ({ name, label: name, ranking: `Top: ${name}`, tone: "likes" });

const kind = (name) =>
  name === "like"
    ? LIKES
    : {
        ...named(name),
        kinds: [name],
        of: (counts) => counts.kinds?.[name]?.count ?? 0,
        asBaseline: (count) => ({ kinds: { [name]: count } }),
      };

const counter = (name) => ({
  ...named(name),
  tone: "counter",
  signed: true,
  of: (counts) => counts.counters?.[name] ?? 0,
  asBaseline: (count) => ({ counters: { [name]: count } }),
});

/** Its number is its score, and its options are its kinds, the heaviest first. */
const choice = ([name, weights]) => ({
  ...named(name),
  label: `${name} score`,
  kinds: Object.keys(weights),
  options: Object.entries(weights)
    .map(([option, weight]) => ({ ...kind(option), weight }))
    .sort((a, b) => b.weight - a.weight),
  of: (counts) => counts.choices?.[name]?.score ?? 0,
  votes: (counts) => counts.choices?.[name]?.count ?? 0,
});

const counters = (space) => (space.counters ?? []).map(counter);

export const choices = (space) => Object.entries(space.choices ?? {}).map(choice);

/** All that is one plain number, and in no choice. */
export const singles = (space) => [VIEWS, VISITORS, ...space.kinds.map(kind), ...counters(space)];

/** All that has a total of its own. */
export const tallies = (space) => [...singles(space), ...choices(space).flatMap(({ options }) => options)];

/** What can be charted and ranked beside the views. */
export const reactions = (space) => [
  ...space.kinds.map(kind),
  ...choices(space).flatMap((each) => [each, ...each.options]),
  ...counters(space),
];

/** Undefined in a space that counts only views. */
export const chosenReaction = (space) =>
  reactions(space).find(({ name }) => name === current().kind) ?? reactions(space)[0];

export const isBlank = (space, counts) => tallies(space).every(({ of }) => !of(counts));

/** Whether a content has any count or description, since Tally reads every other id as zeros. */
export const exists = (space, content) =>
  !isBlank(space, content) || Boolean(content.title || content.tags || content.hidden);

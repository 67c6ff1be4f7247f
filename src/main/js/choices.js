// A choice's figures. They are worked out from its kinds, so that they include the wishes under way.
import { choices, measureOf } from "./counts.js";
import { stateOf } from "./likes.js";

/** {score, count, average}, each NaN while unknown. Any other measure has only a score, which is its count. */
export function votesOf(id, name) {
  const weights = choices[name];
  if (!weights) return { score: measureOf(id, name).count };
  let score = 0;
  let count = 0;
  for (const kind in weights) {
    score += stateOf(id, kind).count * weights[kind];
    count += stateOf(id, kind).count;
  }
  return { score, count, average: score / count };
}

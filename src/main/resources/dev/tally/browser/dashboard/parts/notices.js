// What is said above and below every page: that Tally is in trouble, and that a change was made.
import { read } from "../api.js";
import { fill, h } from "../dom.js";
import { refreshAll, watch } from "../watch.js";
import { whyNotRead } from "../words.js";

const TOAST_MS = 6000;

const notice = document.getElementById("notice");
const toastBox = document.getElementById("toast");
let toastTimer;

/** What a watcher's state says of the service, as [a word, a sentence], if anything is wrong. */
export function serviceFault({ data, error, slow }) {
  if (error) return [[0, 502, 504].includes(error.status) ? "No answer" : "Degraded", whyNotRead(error)];
  if (slow) return ["Slow", "Tally is slow to answer."];
  return data?.stale ? ["Degraded", "Tally cannot reach Redis, and is counting nothing."] : undefined;
}

/** A node stays ready while its stores are away, so this asks it for counts. */
export async function probe(space) {
  const answer = await (space ? read("v1/totals", { space: space.name }) : read("v1/key")).catch((error) =>
    error.status === 404 ? {} : Promise.reject(error),
  );
  return { stale: answer.stale };
}

export function watchService(space) {
  let hadFailed = false;
  const show = (state) => {
    const [, sentence] = serviceFault(state) ?? [];
    const text = sentence ? `${sentence} Figures may be stale until it recovers.` : "";
    if (text !== notice.textContent) fill(notice, sentence && h("p", {}, text));
    // What was asked during the outage may never be answered.
    if (hadFailed && !state.error) refreshAll();
    hadFailed = Boolean(state.error);
  };
  watch(notice, () => probe(space), show);
}

export function toast(text) {
  fill(toastBox, h("p", {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), TOAST_MS);
}

export const clearNotices = () => [notice, toastBox].forEach((box) => fill(box));

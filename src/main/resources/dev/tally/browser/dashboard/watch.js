// The one way in which anything loads, refreshes, waits and fails. All that is on the page is
// asked for together every few seconds, and what failed is simply asked for again.
import { cancelReads } from "./api.js";

const REFRESH_MS = 4000;
export const SLOW_MS = 2500;

const watchers = new Set();
let ticker;

class Watcher {
  state = { data: undefined, error: undefined, slow: false };

  constructor(element, load, show) {
    Object.assign(this, { element, load, show });
  }

  /** Loads anew. An earlier load that is still under way no longer counts. */
  refresh() {
    const isLatest = () => this.loading === loading && watchers.has(this);
    // It stays slow until an answer is quick, so that a notice does not come and go.
    let slow = false;
    const timer = setTimeout(() => isLatest() && this.change({ slow: (slow = true) }), SLOW_MS);
    const loading = this.load()
      .then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error }),
      )
      .then((outcome) => {
        clearTimeout(timer);
        if (!isLatest()) return;
        this.loading = undefined;
        this.change({ ...outcome, slow });
      });
    return (this.loading = loading);
  }

  change(changes) {
    const before = JSON.stringify(this.state);
    Object.assign(this.state, changes);
    if (JSON.stringify(this.state) !== before) this.show(this.state);
  }
}

/**
 * Keeps calling the async `load` while the element is on the page. `show` gets every change of
 * {data, error, slow}, where `data` is the last that loaded. Gives a function that loads at once.
 */
export function watch(element, load, show) {
  const watcher = new Watcher(element, load, show);
  watchers.add(watcher);
  watcher.refresh();
  return () => watcher.refresh();
}

function tick() {
  if (document.hidden) return;
  for (const watcher of watchers) {
    if (!watcher.element.isConnected) watchers.delete(watcher);
    // A link that is replaced between the press and the release would lose its click.
    else if (!watcher.loading && !watcher.element.querySelector("a:active, button:active")) watcher.refresh();
  }
}

/** To be called once the watched elements are on the page. */
export function keepFresh() {
  ticker ??= setInterval(tick, REFRESH_MS);
}

export function stopWatching() {
  ticker = clearInterval(ticker);
  watchers.clear();
  cancelReads();
}

/** After a change, when answers that are under way may be from before it. */
export function refreshAll() {
  cancelReads();
  watchers.forEach((watcher) => watcher.refresh());
}

/** Waits for the loads under way, and for those that their answers start. */
export async function loaded() {
  const loads = [...watchers].map((watcher) => watcher.loading).filter(Boolean);
  if (loads.length) await Promise.race(loads).then(loaded);
}

document.addEventListener("visibilitychange", () => ticker && tick());

// A part of a page that shows what it watches. When Tally fails, it keeps what it last had and says so.
import { fill, h, keepingFocus } from "../dom.js";
import { isSpreading } from "../session.js";
import { watch } from "../watch.js";
import { isPassing, whyNotRead } from "../words.js";

/** `render(data, reload)` runs whenever the async `load` gives something new. */
export function panel(load, render) {
  const body = h("div.stack");
  const state = h("p.state", {}, "Loading…");
  const element = h("div.panel.empty", {}, body, state);
  let drawn;
  const reload = watch(element, load, ({ data, error, slow }) => {
    if (JSON.stringify(data) !== drawn) {
      drawn = JSON.stringify(data);
      keepingFocus(() => fill(body, render(data, reload)));
    }
    const empty = data === undefined;
    const trouble = troubleWith(error, slow);
    state.textContent = trouble ?? (empty ? "Loading…" : "");
    element.classList.toggle("empty", empty);
    element.classList.toggle("troubled", Boolean(trouble));
  });
  return element;
}

function troubleWith(error, slow) {
  if (error?.status === 404 && isSpreading()) return undefined;
  if (error) return whyNotRead(error) + (isPassing(error) ? " Trying again…" : "");
  return slow ? "This is taking longer than usual…" : undefined;
}

// Where the reader was on each step of the tab's history: how far down, and on which control.

history.scrollRestoration = "manual";

let step;
let focus;
let moved = false;

for (const type of ["focusin", "click"]) {
  addEventListener(type, ({ target }) => (focus = target.closest?.("[id]")?.id), true);
}
for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  addEventListener(type, () => (moved = true), { capture: true, passive: true });
}

/** A step that was left before the reader got back to their place keeps that place. */
function save() {
  if (step && (step.reached || moved)) sessionStorage.setItem(step.name, JSON.stringify({ top: scrollY, focus }));
}
addEventListener("pagehide", save);

export const forgetPlace = () => (step = undefined);

/**
 * Leaves the last step for the present one. Gives a function that goes to its place, unless the
 * reader has moved on; it is called again with `true` once the page has its full length.
 */
export function nextPlace(isSamePage) {
  save();
  if (!history.state) history.replaceState(`tally-place-${Math.random()}`, "");
  const mine = (step = { name: history.state, reached: false });
  const place = JSON.parse(sessionStorage.getItem(mine.name)) ?? (isSamePage ? { top: scrollY, focus } : { top: 0 });
  moved = false;
  return (isWhole) => {
    mine.reached = isWhole;
    if (moved) return;
    scrollTo(0, place.top);
    if (document.activeElement.matches("body, main")) {
      (document.getElementById(place.focus) ?? document.querySelector("main")).focus({ preventScroll: true });
    }
  };
}

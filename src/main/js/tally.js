// The script that sites load. The build joins these modules into one file and minifies it.
//
//   Which page this is        tag.js, page.js
//   Which elements it serves  elements.js, control.js, like-button.js, rating.js
//   Agreeing with the server  server.js, liker.js, counts.js, likes.js, choices.js, live.js
//
// Each module changes its own state and calls changed(). One step then brings the elements, the
// reads and the streams in line with that state, and does nothing where they already are.
//
// The script has a size limit. A noinline tag marks what the compiler would make larger by inlining.
import { changed, onChange, onSettle, settleSoon } from "./changes.js";
import { forgetLiker, load, reload } from "./counts.js";
import { findElements, paint, shownIds } from "./elements.js";
import { LikeButton } from "./like-button.js";
import { followLiker, setSiteToken, tokenKey } from "./liker.js";
import { claim, likesSent, sendLikesNow } from "./likes.js";
import { listen } from "./live.js";
import { isArriving, settlePage, visit, watchPages } from "./page.js";
import { Rating } from "./rating.js";
import { findTag, watchTags } from "./tag.js";

function update() {
  if (followLiker()) {
    forgetLiker();
    claim();
  }
  paint();
  if (isArriving()) return;
  listen(shownIds());
  return load(shownIds());
}

function refresh() {
  settleSoon();
  return likesSent().then(() => reload());
}

function setToken(token) {
  setSiteToken(token);
  return Promise.all([changed(), likesSent()]);
}

function start() {
  onSettle(() => {
    findTag(document.scripts);
    settlePage();
    findElements();
  });
  watchTags();
  watchPages();
  addEventListener("storage", (event) => event.key === tokenKey() && reload());
  addEventListener("pagehide", sendLikesNow);
  // A phone may discard a hidden tab without another event.
  document.addEventListener("visibilitychange", () => (document.hidden ? (sendLikesNow(), changed()) : reload()));
}

const when = (waiting, event, job) => (waiting ? document.addEventListener(event, job, { once: true }) : job());

// A tag that Turbo or pjax brings runs the script again, and the first run takes it over.
if (!window.tally?.refresh) {
  window.tally = { refresh, setToken, visit };
  onChange(update);
  customElements.define("tally-like", LikeButton);
  customElements.define("tally-rating", Rating);
  when(document.readyState === "loading", "DOMContentLoaded", () =>
    when(document.prerendering, "prerenderingchange", start),
  );
}

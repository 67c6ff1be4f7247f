// Draws the page that the link names, for the key and the space at hand.
import { storedKey } from "./api.js";
import { h, keepingFocus, title } from "./dom.js";
import { addSite } from "./pages/add-site.js";
import { content } from "./pages/content.js";
import { health } from "./pages/health.js";
import { overview } from "./pages/overview.js";
import { search } from "./pages/search.js";
import { settings } from "./pages/settings.js";
import { setup } from "./pages/setup.js";
import { signIn } from "./pages/signin.js";
import { tag, tags } from "./pages/tags.js";
import { clearNotices, watchService } from "./parts/notices.js";
import { topBar } from "./parts/top-bar.js";
import { forgetPlace, nextPlace } from "./place.js";
import { amend, current } from "./route.js";
import { forgetSession, isKnown, loadSession, may, spaceNamed, spaces } from "./session.js";
import { keepFresh, loaded, stopWatching, watch } from "./watch.js";

const PAGES = new Map(Object.entries({ overview, content, search, tags, tag, setup, settings, health, add: addSite }));
const LAST_SPACE = "tally-space";

/** A page that loads within this time replaces the last one whole, and not piece by piece. */
const GRACE_MS = 200;

const top = document.getElementById("top");
let shown = {};

/** The link's space, else the last one seen, else the first that is open to a site. */
function chosenSpace() {
  const { space } = current();
  if (space) return spaceNamed(space);
  return (
    spaceNamed(localStorage.getItem(LAST_SPACE)) ??
    spaces().find(({ origins }) => origins.length) ??
    spaceNamed("default") ??
    spaces()[0]
  );
}

function partsOf(page, space) {
  if (!isKnown()) return h("p.nothing", {}, "Loading…");
  if (space || page === "add") return PAGES.get(page)(space);
  if (!spaces().length) return addSite();
  return title("No such space", `Your key reaches no space named “${current().space}”. Choose another above.`);
}

function showSignIn(reason) {
  stopWatching();
  clearNotices();
  forgetSession();
  forgetPlace();
  shown = {};
  document.title = "Tally";
  top.replaceChildren();
  document.querySelector("main").replaceWith(signIn(reason, draw));
}

function signOut() {
  history.replaceState(null, "", location.pathname);
  showSignIn();
}

/** The page is drawn again when what it was built on changes. */
function followSession(space, page) {
  const basis = () => JSON.stringify([isKnown(), may("write"), may("admin"), chosenSpace()]);
  const names = () => JSON.stringify(spaces().map(({ name }) => name));
  const drawBar = () => keepingFocus(() => top.replaceChildren(topBar(space, page, signOut)));
  const drawnBasis = basis();
  let drawnNames = names();
  drawBar();
  watch(top, loadSession, () => {
    if (basis() !== drawnBasis) draw();
    else if (drawnNames !== (drawnNames = names())) drawBar();
  });
}

async function draw() {
  if (!storedKey()) return showSignIn();
  stopWatching();
  const space = chosenSpace();
  if (space) {
    localStorage.setItem(LAST_SPACE, space.name);
    amend({ space: space.name });
  }
  const route = current();
  const page = PAGES.has(route.page) ? route.page : "overview";
  const subject = { content: route.id, tag: route.tag, search: route.q }[page];
  const last = shown;
  const mine = (shown = { space: space?.name, page, subject });
  const isSamePage = JSON.stringify(last) === JSON.stringify(mine);
  const goToPlace = nextPlace(isSamePage);

  watchService(space);
  followSession(space, page);
  const main = h("main", { tabindex: -1, "aria-busy": "true" }, partsOf(page, space));
  const whole = loaded();
  if (last.space === mine.space) await Promise.race([whole, new Promise((due) => setTimeout(due, GRACE_MS))]);
  if (shown !== mine) return;

  const old = document.querySelector("main");
  if (isSamePage) main.style.minHeight = `${old.offsetHeight}px`;
  keepingFocus(() => old.replaceWith(main));
  document.title = [subject, space?.name, "Tally"].filter(Boolean).join(" · ");
  keepFresh();
  goToPlace(false);

  await whole;
  if (shown !== mine) return;
  main.style.minHeight = "";
  main.ariaBusy = "false";
  goToPlace(isKnown());
}

addEventListener("key-refused", () =>
  showSignIn("Tally no longer accepts your key. It may have been removed or replaced. Sign in with another."),
);
addEventListener("hashchange", draw);
draw();

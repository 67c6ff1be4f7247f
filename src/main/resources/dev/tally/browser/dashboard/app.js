// The frame around the pages: the key, the space, and which page the link names.
import { forgetKey, get, hasKey } from "./api.js";
import { sweepCharts } from "./charts.js";
import { content } from "./content.js";
import { failure, h, select } from "./dom.js";
import { health } from "./health.js";
import { overview } from "./overview.js";
import { current, go, link, pageLink } from "./route.js";
import { setup } from "./setup.js";
import { signIn } from "./signin.js";

const PAGES = new Map(Object.entries({ overview, content, setup, health }));
const TABS = [
  ["overview", "Overview"],
  ["setup", "Set up"],
  ["health", "Health"],
];
const LAST_SPACE = "tally-space";

let spaces;
let latest = 0;
let shownPage;

function signOut() {
  forgetKey();
  spaces = undefined;
  draw();
}

/** The link's space, else the last one seen, else the first that is open to a site. */
function chosenSpace() {
  const named = (name) => spaces.find((space) => space.name === name);
  const asked = current().space;
  if (asked && !named(asked)) throw new Error(`There is no space named ${asked}.`);
  const space =
    named(asked ?? localStorage.getItem(LAST_SPACE)) ?? spaces.find((s) => s.origins.length) ?? named("default");
  localStorage.setItem(LAST_SPACE, space.name);
  window.history.replaceState(null, "", link({ space: space.name }));
  return space;
}

function bar(space, page) {
  const open = (event) => {
    event.preventDefault();
    go(pageLink("content", { id: event.target.elements.find.value }));
  };
  const onchange = (event) => go(pageLink(page === "content" ? "overview" : page, { space: event.target.value }));
  const names = (spaces ?? []).map(({ name }) => [name, name]);
  const here = { space: space?.name };
  return h(
    "header.top",
    {},
    h(
      "div",
      {},
      h("a.brand", { href: pageLink("overview", here) }, h("img", { src: "dashboard/icon.svg", alt: "" }), "Tally"),
      names.length > 0 && select({ id: "space", "aria-label": "Space", onchange }, names, space?.name),
      h(
        "nav.tabs",
        {},
        TABS.map(([name, text]) =>
          h("a", { id: `tab-${name}`, href: pageLink(name, here), "aria-current": name === page && "page" }, text),
        ),
      ),
      h(
        "form",
        { role: "search", onsubmit: open },
        h("input", {
          name: "find",
          type: "search",
          required: true,
          placeholder: "Find an id",
          "aria-label": "Open a content id",
        }),
      ),
      h("button.quiet", { type: "button", onclick: signOut }, "Sign out"),
    ),
  );
}

async function draw() {
  const mine = ++latest;
  document.body.ariaBusy = hasKey();
  if (!hasKey()) return document.body.replaceChildren(signIn(draw));
  const page = PAGES.has(current().page) ? current().page : "overview";
  let space, parts;
  try {
    spaces ??= (await get("spaces")).items;
    space = chosenSpace();
    parts = (await PAGES.get(page)(space, draw)).flat();
  } catch (error) {
    if (error.status === 401) return signOut();
    parts = [failure(error), h("p", {}, h("button", { type: "button", onclick: draw }, "Try again"))];
  }
  if (mine !== latest) return; // a later click won

  const focused = document.activeElement?.id;
  document.body.replaceChildren(bar(space, page), h("main", {}, parts));
  document.body.ariaBusy = false;
  document.title = [page === "content" && current().id, space?.name, "Tally"].filter(Boolean).join(" · ");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  if (page !== shownPage) scrollTo(0, 0);
  shownPage = page;
  sweepCharts();
}

addEventListener("hashchange", draw);
draw();

import { button, h, select } from "../dom.js";
import { current, go, pageLink } from "../route.js";
import { mayAddSite, spaces } from "../session.js";

const TABS = new Map([
  ["overview", "Overview"],
  ["tags", "Tags"],
  ["setup", "Set up"],
  ["settings", "Settings"],
  ["health", "Health"],
]);

export const brand = () => [h("img", { src: "dashboard/icon.svg", alt: "" }), "Tally"];

export const topBar = (space, page, signOut) =>
  h(
    "div",
    {},
    h("a.brand", { href: pageLink("overview", { space: space?.name }) }, brand()),
    spaces().length > 0 && spacePicker(space, page),
    space && [tabs(page), searchBox(space, page)],
    h(
      "div.account",
      {},
      mayAddSite() && h("a", { href: pageLink("add") }, "Add a site"),
      button("Sign out", signOut, { class: "quiet" }),
    ),
  );

function spacePicker(space, page) {
  const onchange = ({ target }) =>
    go(pageLink(TABS.has(page) ? page : "overview", { space: target.value, kind: null }));
  const names = spaces().map(({ name }) => [name, name]);
  const options = space ? names : [["", "Choose a space"], ...names];
  return select({ id: "space", "aria-label": "Space", onchange }, options, space?.name);
}

const tabs = (page) =>
  h(
    "nav.tabs",
    { "aria-label": "Pages" },
    [...TABS].map(([name, text]) =>
      h("a", { id: `tab-${name}`, href: pageLink(name), "aria-current": name === page && "page" }, text),
    ),
  );

function searchBox(space, page) {
  const label = space.ids === "url" ? "Find a page" : "Find an id";
  const value = page === "search" && current().q;
  const input = h("input", {
    id: "find",
    type: "search",
    required: true,
    value,
    placeholder: label,
    "aria-label": label,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(pageLink("search", { q: input.value.trim() }));
  };
  return h("form", { role: "search", onsubmit }, input);
}

// How to send events to a space: on its own page, and in place of an empty overview.
import { query, service } from "./api.js";
import { card, facts, h, note, repeat, snippet } from "./dom.js";

const code = (text) => h("code", {}, text);
const spaceOf = ({ name }) => (name === "default" ? null : name);

export function welcome(space, check) {
  const title = h(
    "div.title",
    {},
    h("h1", {}, "Nothing counted yet"),
    note("Send a first event to ", code(space.name), " in either way below. This page changes when it arrives."),
  );
  repeat(title, 2, () => check().catch(() => {}));
  return [title, fromServer(space), fromSite(space, true)];
}

export const setup = (space) => [
  h("div.title", {}, h("h1", {}, "Set up"), note("How to send events to ", code(space.name), ", and its rules.")),
  fromSite(space),
  fromServer(space),
  card(
    "Rules",
    null,
    facts([
      ["Cooldown", space.cooldown],
      ["Time zone", space.timezone],
      ["Kinds", space.kinds.join(", ")],
      ["Ids", space.ids],
      ["Origins", space.origins.join(", ") || "none"],
    ]),
  ),
];

function fromServer(space) {
  const curl = (method, path, parameters) => {
    const search = String(query({ ...parameters, space: spaceOf(space) }));
    return snippet(
      `curl -X ${method} -H "Authorization: Bearer $TALLY_API_KEY" \\\n  "${service}v1/contents/hello/${path}${search && `?${search}`}"`,
    );
  };
  return card(
    "From your server",
    h("a", { href: "openapi.yaml" }, "API reference"),
    h(
      "p",
      {},
      "With a write or admin key in ",
      code("TALLY_API_KEY"),
      ", count a view of the content ",
      code("hello"),
      ":",
    ),
    curl("POST", "views", { user: "1" }),
    h("p", {}, "And a like:"),
    curl("PUT", "likes/1"),
  );
}

/** Only a space without data can still change how it reads ids. */
function fromSite(space, empty = false) {
  const closed = space.origins.length === 0;
  const attribute = spaceOf(space) ? ` data-space="${space.name}"` : "";
  return card(
    "From your site",
    null,
    closed && [
      h(
        "p",
        {},
        "This space is closed to browsers. List your site in the file that ",
        code("TALLY_CONFIG"),
        " names, and restart:",
      ),
      snippet(`spaces:\n  ${space.name}:\n    origins: [https://blog.example]${empty ? "\n    ids: url" : ""}`),
    ],
    h("p", {}, closed ? "Then add this to every page:" : `Add this to every page of ${space.origins.join(", ")}:`),
    snippet(`<script defer src="${service}tally.js"${attribute}></script>`),
    h("p", {}, "Show the count and a like button wherever you want them:"),
    snippet(`<span data-tally="views"></span> views\n<tally-like></tally-like>`),
  );
}

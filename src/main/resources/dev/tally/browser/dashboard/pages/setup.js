// How to send events to a space: on its own page, and in place of an empty overview.
import { query, service, storedKey } from "../api.js";
import { card, code, h, note, title } from "../dom.js";
import { isLocal } from "../parts/origins.js";
import { snippet } from "../parts/snippet.js";
import { pageLink } from "../route.js";
import { may, mayAddSite } from "../session.js";
import { siteForm } from "./add-site.js";

const spaceOf = ({ name }) => (name === "default" ? null : name);

export function welcome(space) {
  const isSite = space.origins.length > 0;
  return isSite
    ? [
        title(
          "Waiting for the first view",
          "Add the tag to your site and open any of its pages. This page changes when the view arrives.",
        ),
        fromSite(space),
        fromServer(space),
      ]
    : [
        title("Nothing counted yet", "This page changes when the first event arrives."),
        mayAddSite() && card("Add a site", null, h("div.across", {}, siteForm())),
        fromServer(space),
      ];
}

export const setup = (space) => [
  title("Set up", "How to send events to ", code(space.name), "."),
  space.origins.length ? fromSite(space) : closedToSites(space),
  fromServer(space),
];

function fromServer(space) {
  const curl = (method, path, parameters) => {
    const search = String(query({ ...parameters, space: spaceOf(space) }));
    const command = (header) =>
      `curl -X ${method} -H ${header} \\\n  "${service}v1/contents/hello/${path}${search && `?${search}`}"`;
    const shown = command('"Authorization: Bearer ${TALLY_API_KEY:-$(cat data/api-key)}"');
    return snippet(
      shown,
      may("write") ? command(`'Authorization: Bearer ${storedKey().replaceAll("'", "'\\''")}'`) : shown,
    );
  };
  return card(
    "From your server",
    h("a", { href: "openapi.yaml" }, "API reference"),
    h("p", {}, "Count a view of ", code("hello"), ":"),
    curl("POST", "views", { user: "1" }),
    space.kinds.includes("like") && [h("p", {}, "And a like:"), curl("PUT", "likes/1")],
    may("write")
      ? note("Copy puts in the key that you signed in with, so the command works in any folder.")
      : note(
          "Your key can only read. Run these in Tally’s folder, or put a key that can write in ",
          code("TALLY_API_KEY"),
          ".",
        ),
  );
}

function fromSite(space) {
  const attribute = spaceOf(space) ? ` data-space="${space.name}"` : "";
  const isOutOfReach = isLocal(service) && space.origins.some((origin) => !URL.canParse(origin) || !isLocal(origin));
  return card(
    "From your site",
    null,
    h("p", {}, `Add this to every page of ${space.origins.join(", ")}:`),
    snippet(`<script defer src="${service}tally.js"${attribute}></script>`),
    isOutOfReach &&
      h(
        "p.caution",
        {},
        "Only this computer can reach Tally at that address. For a public site, give Tally a public HTTPS address, and copy the tag from the dashboard there.",
      ),
    h("p", {}, "Show the count and a like button wherever you want them:"),
    snippet(`<span data-tally="views"></span> views\n<tally-like></tally-like>`),
    note(
      "If no view arrives, the browser’s console on your site says why. An address with “www.” is not the same as one without; ",
      settingsLink(),
      " lists those that count.",
    ),
  );
}

const settingsLink = () => h("a", { href: pageLink("settings") }, "Settings");

const closedToSites = (space) =>
  card(
    "From your site",
    null,
    h(
      "p",
      {},
      "This space is closed to browsers until it lists a site’s address ",
      space.declared ? ["under ", code("origins"), " in Tally’s settings file."] : ["in ", settingsLink(), "."],
      mayAddSite() && [" Or ", h("a", { href: pageLink("add") }, "add a site"), ", which gets a space of its own."],
    ),
  );

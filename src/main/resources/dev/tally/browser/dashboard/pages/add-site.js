import { h, select, title } from "../dom.js";
import { changeForm, field, input } from "../parts/forms.js";
import { originOf } from "../parts/origins.js";
import { go, pageLink } from "../route.js";
import { mayAddSite, namesLeft, saveSpace, spaces } from "../session.js";
import { Objection } from "../words.js";
import { zonePicker } from "./settings.js";

export const addSite = () =>
  mayAddSite()
    ? [
        title("Add a site", "It gets a space of its own, and a script tag to paste."),
        h("section.card.narrow", {}, siteForm()),
      ]
    : title("Add a site", "Your key cannot add a site. Sign in with an admin key that can.");

function nameFor(address) {
  try {
    return new URL(originOf(address.trim())).hostname
      .replace(/^www\./, "")
      .replace(/[^\w.-]/g, "")
      .slice(0, 64);
  } catch {
    return "";
  }
}

export function siteForm() {
  const allowed = namesLeft();
  const name = allowed
    ? select(
        { id: "site-name" },
        allowed.map((each) => [each, each]),
      )
    : input("site-name", {
        pattern: "[A-Za-z0-9][\\w.\\-]{0,63}",
        title: "A letter or digit, then letters, digits, dots, dashes or underscores",
      });
  const address = input("site-address", {
    required: true,
    inputmode: "url",
    placeholder: "https://blog.example",
    oninput: () => (name.defaultValue = nameFor(address.value)),
  });
  const zone = zonePicker(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const warned = new Set();
  const act = async () => {
    const origins = [originOf(address.value.trim())];
    const counting = spaces().find((space) => space.origins.includes(origins[0]));
    if (counting && !warned.has(origins[0])) {
      warned.add(origins[0]);
      throw new Objection(`“${counting.name}” counts this address already. Press again to give it a second space.`);
    }
    const rules = { name: name.value || nameFor(address.value), origins, ids: "url", timezone: zone.value };
    await saveSpace(rules, { "If-None-Match": "*" }).catch((error) => {
      if (error.status !== 412 && !spaces().some((space) => space.name === rules.name)) throw error;
      throw new Objection(
        `There is a space named “${rules.name}” already. Choose it above, or give this site another name.`,
      );
    });
    go(pageLink("overview", { space: rules.name, kind: null }));
  };
  return changeForm({
    fields: [
      field("Address", address, "As your browser’s address bar shows it."),
      field("Name", name, "It goes into the script tag, and cannot be changed later."),
      field("Time zone", zone, "Where the site’s days begin."),
    ],
    verb: "Add the site",
    act,
  });
}

// A space's rules: to read, or with an admin key to change, unless the settings file declares them.
import { button, card, facts, h, select, title } from "../dom.js";
import { ask, changeForm, field, input, lines } from "../parts/forms.js";
import { toast } from "../parts/notices.js";
import { originOf } from "../parts/origins.js";
import { go, link } from "../route.js";
import { deleteSpace, may, saveSpace } from "../session.js";
import { Objection, contentNoun, counted } from "../words.js";

const COOLDOWNS = ["0", "1m", "5m", "30m", "1h", "8h", "24h", "once"];
const UNITS = { ms: "millisecond", s: "second", m: "minute", h: "hour", d: "day" };

function cooldownInWords(cooldown) {
  const parts = [...cooldown.matchAll(/(\d+)([a-z]+)/g)].map(([, count, unit]) => counted(Number(count), UNITS[unit]));
  return { 0: "None: every view counts", once: "For ever: one view from each visitor" }[cooldown] ?? parts.join(" ");
}

export const zonePicker = (chosen) =>
  select(
    { id: "timezone" },
    [...new Set(["UTC", chosen, ...Intl.supportedValuesOf("timeZone")])]
      .sort()
      .map((zone) => [zone, zone.replaceAll("_", " ")]),
    chosen,
  );

export function settings(space) {
  if (space.declared)
    return readOnly(space, "Tally’s settings file declares this space. Change it there, and restart.");
  if (!may("admin")) return readOnly(space, "Sign in with an admin key to change these.");
  return [
    title("Settings", "Changes apply at once, to what is counted from then on."),
    rulesForm(space),
    removal(space),
  ];
}

const listed = (names) => names.join(", ") || "None";

const readOnly = (space, why) => [
  title("Settings", why),
  h(
    "section.card.narrow",
    {},
    facts([
      ["Site addresses", listed(space.origins)],
      ["Time zone", space.timezone],
      ["Cooldown", cooldownInWords(space.cooldown)],
      ["Kinds", listed(space.kinds)],
      [
        "Choices",
        listed(Object.entries(space.choices ?? {}).map(([name, kinds]) => `${name} (${listed(Object.keys(kinds))})`)),
      ],
      ["Counters", listed(space.counters ?? [])],
      ["Ids", space.ids === "url" ? "Addresses of pages" : "Any text, as it is sent"],
    ]),
  ),
];

function rulesForm(space) {
  const area = (id, items) =>
    h("textarea", { id, rows: Math.max(2, items.length + 1), spellcheck: "false" }, items.join("\n"));
  const origins = area("origins", space.origins);
  const zone = zonePicker(space.timezone);
  const cooldowns = new Map([...COOLDOWNS, space.cooldown].map((each) => [each, cooldownInWords(each)]));
  const cooldown = select({ id: "cooldown" }, [...cooldowns], space.cooldown);
  const kinds = input("kinds", { value: space.kinds.join(", "), required: !space.choices });
  let warned = false;
  const act = async () => {
    const named = kinds.value === kinds.defaultValue ? space.kinds : lines({ value: kinds.value.replaceAll(",", "\n") });
    if (space.kinds.includes("like") && !named.includes("like") && !warned) {
      warned = true;
      throw new Objection("Without “like”, in small letters, like buttons stop working. Press Save again if you mean it.");
    }
    await saveSpace({
      ...space,
      // What is left as it was is sent as it was, such as an app's origin or a kind with a comma.
      origins: lines(origins).map((line) => (space.origins.includes(line) ? line : originOf(line))),
      kinds: named,
      timezone: zone.value,
      cooldown: cooldown.value,
    });
    toast("Saved.");
    go(link({}));
  };
  const fields = [
    field("Site addresses", origins, "Browsers may count from these. One on each line."),
    field("Time zone", zone, "Where the days begin. What is counted already stays on its date."),
    field("Cooldown", cooldown, `How long until a visitor’s next view of the same ${contentNoun(space)} counts.`),
    field(
      "Kinds",
      kinds,
      "What a visitor can give, with commas between: like, bookmark. One that you remove keeps its counts, out of sight.",
    ),
  ];
  return h("section.card.narrow", {}, changeForm({ fields, verb: "Save", act }));
}

function removal(space) {
  const isDefault = space.name === "default";
  const verb = isDefault ? "Empty this space" : `Delete this ${space.origins.length ? "site" : "space"}`;
  const effect = `All its counts, likes and settings go for good.${isDefault ? " The space itself stays, as new." : ""}`;
  const confirm = () => {
    const name = input("confirm-name", { required: true });
    ask(`${verb}?`, {
      fields: [h("p", {}, effect), field(`Type “${space.name}” to confirm`, name)],
      verb,
      danger: true,
      act: async () => {
        if (name.value.trim() !== space.name) throw new Objection("That is not its name, so nothing was deleted.");
        await deleteSpace(space);
      },
      done: () => {
        toast(`${isDefault ? "Emptied" : "Deleted"} “${space.name}”.`);
        go("#overview");
      },
    });
  };
  const section = card(
    verb,
    null,
    h("p", {}, effect),
    h("div.buttons", {}, button(`${verb}…`, confirm, { id: "delete" })),
  );
  section.classList.add("narrow");
  return section;
}

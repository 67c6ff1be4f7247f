// What a key may do to a content: describe it, hide it, set a total, merge it and delete it.
import { flush, read, write } from "../api.js";
import { button, fill, h, select } from "../dom.js";
import { exists, tallies } from "../measures.js";
import { go, pageLink } from "../route.js";
import { may } from "../session.js";
import { refreshAll, watch } from "../watch.js";
import { Objection, contentNoun, counted, number } from "../words.js";
import { ask, field, input, lines } from "./forms.js";
import { toast } from "./notices.js";

/** `latest()` gives the content as it was last read. */
export function corrections(space, latest) {
  const offer = (id, text, open) => button(text, () => open(space, latest()), { id });
  const isThere = exists(space, latest());
  return (
    may("write") &&
    h(
      "div.buttons",
      {},
      offer("describe", "Edit", describe),
      isThere && offer("hide", latest().hidden ? "Unhide" : "Hide", toggleHidden),
      may("admin") && [
        offer("set-total", "Set a total", setTotal),
        isThere && [offer("merge", "Merge", merge), offer("delete", "Delete", remove)],
      ],
    )
  );
}

async function change(space, { id }, method, path, body) {
  const answer = await write(method, `v1/contents/-${path}`, { space: space.name, id }, body);
  await flush(space);
  return answer;
}

function announce(text) {
  toast(text);
  refreshAll();
}

const quoted = ({ id }) => ["“", h("bdi", {}, id), "”"];

function describe(space, content) {
  const title = input("new-title", { value: content.title });
  const tags = h("textarea", { id: "new-tags", rows: 3 }, content.tags?.join("\n"));
  ask("Edit the title and tags", {
    fields: [
      field("Title", title, "Rankings show it above the id."),
      field("Tags", tags, "One on each line, up to 16."),
    ],
    verb: "Save",
    act: () => change(space, content, "PATCH", "", { title: title.value.trim(), tags: lines(tags) }),
    done: () => announce("Saved."),
  });
}

function toggleHidden(space, content) {
  const hidden = !content.hidden;
  const verb = hidden ? "Hide" : "Unhide";
  const effect = hidden
    ? "It leaves every ranking, but goes on counting, and a search still finds it."
    : "It returns to the rankings.";
  ask(`${verb} this ${contentNoun(space)}?`, {
    fields: h("p", {}, effect),
    verb,
    act: () => change(space, content, "PATCH", "", { hidden }),
    done: () => announce(hidden ? "Hidden from rankings." : "Back in the rankings."),
  });
}

function setTotal(space, content) {
  const measures = tallies(space);
  const chosen = () => measures[picker.selectedIndex];
  const total = input("new-total", { type: "number", required: true, max: Number.MAX_SAFE_INTEGER });
  const showPresent = () => {
    total.min = chosen().signed ? -Number.MAX_SAFE_INTEGER : 0;
    total.value = chosen().of(content);
  };
  const picker = select(
    { id: "measure", onchange: showPresent },
    measures.map(({ name, label }) => [name, label]),
  );
  showPresent();
  ask("Set a total", {
    fields: [
      field("Count", picker),
      field("New total", total, "Counting goes on from here. The charts stay as they are."),
    ],
    verb: "Set the total",
    act: () => change(space, content, "PUT", "/baseline", { total: true, ...chosen().asBaseline(total.valueAsNumber) }),
    done: (after) => {
      const reached = chosen().of(after);
      const isHeld = chosen().kinds && reached > total.valueAsNumber;
      announce(
        `The total is now ${number(reached)}.${isHeld ? " It cannot go below the number of people who gave it." : ""}`,
      );
    },
  });
}

/** A field that offers ids as they are typed, and says what the typed one holds, so that a slip shows. */
function targetField(space, content) {
  const offers = h("datalist", { id: "targets" });
  const target = input("into", { required: true, list: offers.id, oninput: () => look() });
  const about = h("span");
  const load = async () => {
    const id = target.value.trim();
    if (!id) return { ids: [] };
    const [found, { items }] = await Promise.all([
      read("v1/contents/-", { space: space.name, id }),
      read("v1/search", { space: space.name, q: id, limit: 10 }),
    ]);
    return { found, ids: items.map((item) => item.id).filter((other) => other !== content.id) };
  };
  const say = (found) => {
    if (!found) return "Type a part of its id or title.";
    if (!exists(space, found)) return ["Nothing has been counted for ", quoted(found), " yet."];
    return [quoted(found), ` has ${counted(found.views, "view")}.`];
  };
  const look = watch(target, load, ({ data, error }) => {
    fill(about, say(!error && data?.found));
    fill(
      offers,
      data?.ids.map((value) => h("option", { value })),
    );
  });
  return [target, [field("Merge into", target, about), offers]];
}

function merge(space, content) {
  const [target, fields] = targetField(space, content);
  let warnedOf;
  ask(`Merge into another ${contentNoun(space)}`, {
    fields: [
      h("p", {}, "All that was counted for ", quoted(content), " moves to the other. This cannot be undone."),
      content.hidden && h("p", {}, "This one is hidden, so the other will be too."),
      fields,
    ],
    verb: "Merge",
    danger: true,
    act: async () => {
      const found = await read("v1/contents/-", { space: space.name, id: target.value.trim() });
      const into = found.id;
      if (into === content.id) throw new Objection(`That is this ${contentNoun(space)}. Choose another.`);
      if (!exists(space, found) && warnedOf !== into) {
        warnedOf = into;
        throw new Objection(`Nothing has been counted for “${into}”. If that is its whole id, press Merge again.`);
      }
      return change(space, content, "POST", "/merge", { into });
    },
    done: ({ id }) => {
      toast("Merged.");
      go(pageLink("content", { id }));
    },
  });
}

function remove(space, content) {
  ask(`Delete this ${contentNoun(space)}?`, {
    fields: h(
      "p",
      {},
      "The counts, likes, title and tags of ",
      quoted(content),
      " go for good. The space’s own charts keep their past days. A new view starts it again from zero.",
    ),
    verb: "Delete",
    danger: true,
    act: () => change(space, content, "DELETE", ""),
    done: () => {
      toast("Deleted.");
      go(pageLink("overview"));
    },
  });
}

import { csv } from "../csv.js";
import { button, h } from "../dom.js";
import { current } from "../route.js";
import { whyNotRead } from "../words.js";
import { toast } from "./notices.js";

/** A button that saves the rows which the async `load` gives. */
export function downloadButton(name, load) {
  const save = (rows) => {
    const href = URL.createObjectURL(new Blob([csv(rows)], { type: "text/csv" }));
    const download = `${current().space}-${name.toLowerCase().replace(/[\s:]+/g, "-")}.csv`;
    h("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const onclick = () => load().then(save, (error) => toast(`Nothing was downloaded. ${whyNotRead(error)}`));
  return button("CSV", onclick, { class: "quiet download", "aria-label": `Download CSV: ${name}` });
}

// <tally-rating>. Each star is a toggle button, so a rating can be withdrawn as it was given.
import { votesOf } from "./choices.js";
import { Control, add } from "./control.js";
import { choices } from "./counts.js";
import { format, write } from "./elements.js";
import { stateOf } from "./likes.js";

export class Rating extends Control {
  build(root) {
    const row = add(root, "div", { role: "group" });
    const number = add(root, "span", { part: "count" });

    return (id) => {
      const name = this.getAttribute("choice") || "stars";
      const { average, count } = votesOf(id, name);
      const weights = choices[name] || {};
      const kinds = Object.keys(weights);
      const filled = weights[kinds.find((kind) => stateOf(id, kind).liked)] ?? Math.round(average);
      write(number, count ? `${format(average)} (${format(count)})` : "");
      row.setAttribute("aria-label", `${this.getAttribute("label") || "Rating"} ${number.textContent}`);

      // The buttons stay, or the keyboard would lose its place.
      while (row.children[kinds.length]) row.children[kinds.length].remove();
      kinds.forEach((kind, index) => {
        const button = row.children[index] || add(row, "button", { part: "button" });
        write(button, weights[kind] <= filled ? "★" : "☆");
        button.setAttribute("aria-label", `${weights[kind]} ★`);
        button.setAttribute("aria-pressed", !!stateOf(id, kind).liked);
        button.onclick = () => this.press(kind);
      });
    };
  }
}

// <tally-like>
import { Control, add } from "./control.js";
import { format, write } from "./elements.js";
import { stateOf } from "./likes.js";

const HEART = "M12 21 3.7 12.5a5.3 5.3 0 0 1 7.5-7.5l.8.8.8-.8a5.3 5.3 0 0 1 7.5 7.5z";

export class LikeButton extends Control {
  build(root) {
    const button = add(root, "button", { part: "button" });
    const heart = add(button, "svg", { viewBox: "0 0 24 24" });
    add(heart, "path", { d: HEART });
    const word = add(button, "span");
    const slot = add(button, "slot");
    const number = add(button, "span", { part: "count" });

    const kindNow = () => this.getAttribute("kind") || "like";
    button.onclick = () => this.press(kindNow());

    return (id) => {
      const kind = kindNow();
      const { liked, count } = stateOf(id, kind);
      const text = this.textContent.trim();
      // White space alone is no icon, so the heart cannot be the slot's fallback.
      const isBare = (slot.hidden = !text && !this.children.length);
      heart.toggleAttribute("hidden", !isBare || kind !== "like");
      write(word, isBare && kind !== "like" ? kind : "");
      write(number, format(count));

      const name = this.getAttribute("label") || (/\p{L}/u.test(text) ? text : kind === "like" ? "Like" : kind);
      button.setAttribute("aria-label", `${name} ${number.textContent}`.trim());
      button.setAttribute("aria-pressed", !!liked);
    };
  }
}

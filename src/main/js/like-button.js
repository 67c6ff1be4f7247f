// <tally-like>. It is built without markup, which a site's Trusted Types policy would refuse.
import { settleSoon } from "./changes.js";
import { readFault } from "./counts.js";
import { controls, firstControl, idOf, tell, write } from "./elements.js";
import { liker } from "./liker.js";
import { like, stateOf } from "./likes.js";
import { stopWaiting } from "./page.js";

const STYLE =
  ":host,button{display:inline-flex;align-items:center;vertical-align:middle}" +
  ":host([hidden]),[hidden],button span:empty{display:none}" +
  "button{gap:.4em;font:inherit;font-variant-numeric:tabular-nums;cursor:pointer;touch-action:manipulation;" +
  "padding:var(--tally-padding,.35em .8em);color:var(--tally-color,inherit);background:var(--tally-background,none);" +
  "border:var(--tally-border,1px solid #8886);border-radius:var(--tally-radius,2em)}" +
  "svg{width:var(--tally-size,1.15em);fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}" +
  "[aria-pressed=true]{border-color:var(--tally-accent,#e0245e);background:var(--tally-liked-background,#e0245e1a)}" +
  "[aria-pressed=true] svg{fill:currentColor;color:var(--tally-accent,#e0245e)}" +
  "small:not(:empty){padding:0 .6em}" +
  "@media(forced-colors){[aria-pressed=true]{forced-color-adjust:none;background:Highlight}" +
  "[aria-pressed=true],[aria-pressed=true] svg{color:HighlightText}}";

const HEART = "M12 21 3.7 12.5a5.3 5.3 0 0 1 7.5-7.5l.8.8.8-.8a5.3 5.3 0 0 1 7.5 7.5z";

function add(parent, name, attributes) {
  const element = /svg|path/.test(name)
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  return parent.appendChild(element);
}

let sheet;

function addStyle(root) {
  // Safari before 16.4 has only <style>, which a strict Content Security Policy refuses.
  if (!root.adoptedStyleSheets) return write(add(root, "style"), STYLE);
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
}

function explain(failedClick, { status }) {
  const needsLogin = status === 401 || (failedClick && status === 403);
  return (failedClick ? "Not saved. " : "Not available. ") + (needsLogin ? "Please log in." : "Try again later.");
}

export class LikeButton extends HTMLElement {
  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    addStyle(root);
    const button = add(root, "button", { part: "button" });
    const heart = add(button, "svg", { viewBox: "0 0 24 24" });
    add(heart, "path", { d: HEART });
    const word = add(button, "span");
    const slot = add(button, "slot");
    const number = add(button, "span", { part: "count" });
    const message = add(root, "small", { part: "message", role: "status" });

    const kindNow = () => this.getAttribute("kind") || "like";

    /** The last click, if it failed. It is told of until the server's state is the wanted one after all. */
    let failed;

    this.paint = () => {
      const kind = kindNow();
      const id = idOf(this);
      const { liked = false, count } = stateOf(id, kind);
      const text = this.textContent.trim();
      // White space alone is no icon, so the heart cannot be the slot's fallback.
      const isBare = (slot.hidden = !text && !this.children.length);
      heart.toggleAttribute("hidden", !isBare || kind !== "like");
      write(word, isBare && kind !== "like" ? kind : "");
      write(number, count?.toLocaleString() ?? "");

      const name = this.getAttribute("label") || (/\p{L}/u.test(text) ? text : kind === "like" ? "Like" : kind);
      button.setAttribute("aria-label", `${name} ${number.textContent}`.trim());
      button.setAttribute("aria-pressed", liked);

      if (failed && (failed.id !== id || failed.liked === liked || failed.liker !== liker)) failed = undefined;
      const fault = failed?.fault || (readFault && this === firstControl() && readFault);
      write(message, fault ? (this.getAttribute("error") ?? explain(failed, fault)) : "");
    };

    button.onclick = async () => {
      stopWaiting();
      const kind = kindNow();
      const id = idOf(this);
      if (!id) return;
      const liked = !stateOf(id, kind).liked;
      const click = { id, liked, liker };
      // Of a link to another site and the page's address, the address.
      const about = { id: id.split("\t").pop(), kind };
      failed = undefined;
      try {
        const state = await like(id, kind, liked);
        if (state) tell(this, "tally-change", { ...about, ...state });
      } catch (fault) {
        failed = { ...click, fault };
        this.paint();
        tell(this, "tally-error", { ...about, ...fault });
      }
    };

    // Inside a link the click is the button's alone, for the browser and for routers.
    this.addEventListener("click", (event) => {
      if (event.composedPath().some((node) => node.href)) {
        event.preventDefault();
        event.stopPropagation();
      }
    });
  }

  connectedCallback() {
    controls.add(this);
    this.paint();
    settleSoon();
  }

  disconnectedCallback() {
    controls.delete(this);
  }
}

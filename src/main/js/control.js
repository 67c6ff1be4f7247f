// What <tally-like> and <tally-rating> share. They are built without markup, which a site's
// Trusted Types policy would refuse.
import { settleSoon } from "./changes.js";
import { readFault } from "./counts.js";
import { controls, firstControl, idOf, tell, write } from "./elements.js";
import { liker } from "./liker.js";
import { like, stateOf } from "./likes.js";
import { stopWaiting } from "./page.js";

/** @noinline */
const STYLE =
  ":host,button{display:inline-flex;align-items:center;vertical-align:middle}" +
  ":host([hidden]),[hidden],button span:empty{display:none}" +
  "button{gap:.4em;font:inherit;font-variant-numeric:tabular-nums;cursor:pointer;touch-action:manipulation;" +
  "padding:var(--tally-padding,.35em .8em);color:var(--tally-color,inherit);background:var(--tally-background,none);" +
  "border:var(--tally-border,1px solid #8886);border-radius:var(--tally-radius,2em)}" +
  "svg{width:var(--tally-size,1.15em);fill:none;stroke:currentColor;stroke-width:2}" +
  "[aria-pressed=true]{border-color:var(--tally-accent,#e0245e);background:var(--tally-liked-background,#e0245e1a)}" +
  "[aria-pressed=true] svg{fill:currentColor;color:var(--tally-accent,#e0245e)}" +
  "div button{padding:0 .1em;border-color:#0000;font-size:1.5em;color:var(--tally-accent,#e0245e)}" +
  "div+span,small:not(:empty){padding:0 .6em}" +
  "@media(forced-colors){[aria-pressed=true]{forced-color-adjust:none;background:Highlight}" +
  "[aria-pressed=true],[aria-pressed=true] svg{color:HighlightText}}";

export function add(parent, name, attributes) {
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
  // A space that refuses reads as well is closed, and no login helps.
  const needsLogin = status === 401 || (status === 403 && readFault?.status !== 403);
  return (failedClick ? "Not saved. " : "Not available. ") + (needsLogin ? "Please log in." : "Try again later.");
}

/** A subclass has build(root), which adds its parts and gives the function that draws them for an id. */
export class Control extends HTMLElement {
  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    addStyle(root);
    const draw = this.build(root);
    const message = add(root, "small", { part: "message", role: "status" });

    /** The last click, if it failed. It is told of until the server's state is the wanted one after all. */
    let failed;

    this.paint = () => {
      const id = idOf(this);
      draw(id);
      if (failed && (failed.id !== id || failed.liked === !!stateOf(id, failed.kind).liked || failed.liker !== liker)) {
        failed = undefined;
      }
      const fault = failed?.fault || (readFault && this === firstControl() && readFault);
      write(message, fault ? (this.getAttribute("error") ?? explain(failed, fault)) : "");
    };

    this.press = async (kind) => {
      stopWaiting();
      const id = idOf(this);
      if (!id) return;
      const liked = !stateOf(id, kind).liked;
      const click = { id, kind, liked, liker };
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

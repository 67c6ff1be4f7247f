// Tally: counts this page, fills data-tally elements and defines <tally-like>. Sets no cookies.
(() => {
  "use strict";
  if (window.tally?.refresh) return;
  const script = document.currentScript;
  const options = script.dataset;
  const space = options.space || "default";
  const base = new URL("public/", script.src);
  const tokenKey = `tally:${base.host}:${space}`;
  const on = (flag) => flag !== undefined && flag !== "false";
  const ignore = () => {};

  let siteToken = options.token;
  let page, totals;
  const contents = new Map(); // by the id as the page spells it

  // The token of an anonymous liker. Where storage is blocked it lasts as long as the page.
  let anonymous, minting;
  const token = () => {
    try {
      anonymous = localStorage.getItem(tokenKey) || anonymous;
    } catch {}
    return siteToken || anonymous;
  };
  const keep = (value) => {
    anonymous = value;
    try {
      localStorage.setItem(tokenKey, value);
    } catch {}
  };
  const mint = () =>
    (minting ||= call("POST", "token")
      .then((answer) => token() || keep(answer.token))
      .finally(() => (minting = null)));

  const address = (route, query = []) => `${base}${route}?${new URLSearchParams([["space", space], ...query])}`;

  async function call(method, route, query, bearer) {
    const response = await fetch(address(route, query), {
      method,
      credentials: "omit",
      keepalive: method !== "GET",
      headers: bearer ? { Authorization: `Bearer ${bearer}` } : {},
      signal: AbortSignal.timeout?.(15000),
    });
    const answer = await response.json();
    if (response.ok) return answer;
    if (response.status === 401 && bearer === anonymous) keep("");
    throw answer;
  }

  const elements = () => [...document.querySelectorAll("[data-tally],tally-like")];
  const isTotal = (element) => element.dataset.tally?.startsWith("site-");
  const idOf = (element) => element.dataset.id || page;
  const shownIds = () => [
    ...new Set(
      elements()
        .filter((e) => !isTotal(e))
        .map(idOf),
    ),
  ];
  const asQuery = (ids) => ids.map((id) => ["id", id]);
  const stateOf = (content, kind) =>
    kind === "like" ? { count: content?.likes, liked: content?.liked } : content?.kinds?.[kind] || {};

  // One request holds 200 ids, and stays within the 8 KB line that proxies allow.
  function batches(ids) {
    const all = [[]];
    for (const id of ids) {
      const last = all.at(-1);
      if (last.length < 200 && address("counts", asQuery([...last, id])).length < 7000) last.push(id);
      else all.push([id]);
    }
    return all;
  }

  function paint() {
    for (const element of elements()) {
      const name = element.dataset.tally;
      const content = contents.get(idOf(element));
      if (!name) {
        element.paint?.();
        continue;
      }
      const count = isTotal(element) ? totals?.[name.slice(5)] : (content?.[name] ?? stateOf(content, name).count);
      const text = typeof count === "number" && count.toLocaleString();
      if (text && element.textContent !== text) element.textContent = text;
    }
  }

  // Reads and likes take turns, so that an old answer never overwrites a newer one.
  let turn = Promise.resolve();
  const inTurn = (job) => (turn = turn.then(job).catch(ignore).then(paint));

  const asked = new Set();
  let askedTotals;
  async function load() {
    const ids = shownIds().filter((id) => !asked.has(id));
    const withTotals = !askedTotals && elements().some(isTotal);
    if (!ids.length && !withTotals) return;
    ids.forEach((id) => asked.add(id));
    askedTotals ||= withTotals;
    await Promise.allSettled(
      batches(ids).map(async (batch, index) => {
        const query = asQuery(batch);
        if (withTotals && !index) query.push(["totals", 1]);
        const read = (bearer) => call("GET", "counts", query, bearer);
        const answer = await read(token()).catch((e) => (e.status === 401 ? read() : Promise.reject(e)));
        totals = answer.totals || totals;
        answer.items.forEach((item, i) => contents.set(batch[i], item));
      }),
    );
    listen();
  }

  const refresh = () =>
    page &&
    inTurn(() => {
      asked.clear();
      askedTotals = false;
      return load();
    });

  // A hidden tab gives its connection back: a browser has only six for each host.
  let stream, retry, heard;
  function listen() {
    stream?.close();
    clearTimeout(retry);
    const ids = batches(shownIds().filter((id) => contents.has(id)))[0];
    if (!on(options.live) || document.hidden || !ids.length) return;
    stream = new EventSource(address("live", asQuery(ids)));
    stream.onmessage = ({ data }) => {
      const fresh = JSON.parse(data);
      heard = true;
      for (const content of contents.values()) {
        if (content.id !== fresh.id) continue;
        for (const kind in fresh.kinds) fresh.kinds[kind].liked = content.kinds?.[kind]?.liked;
        Object.assign(content, fresh);
      }
      paint();
    };
    stream.onerror = () => {
      if (stream.readyState === EventSource.CLOSED) retry = setTimeout(listen, 30000);
    };
  }

  // What the visitor wants and the server has not yet confirmed, by content and kind.
  const wishes = new Map();
  const wishKey = (id, kind) => `${kind}\n${id}`;
  const shown = (id, kind) => wishes.get(wishKey(id, kind)) || stateOf(contents.get(id), kind);

  function toggle(element, id, kind) {
    const key = wishKey(id, kind);
    const before = shown(id, kind);
    const liked = !before.liked;
    const wish = { liked, count: (before.count || 0) + (liked ? 1 : -1) };
    wishes.set(key, wish);
    paint();
    const tell = (type, detail) => element.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
    const send = async () => {
      if (!token()) await mint();
      return call(
        liked ? "PUT" : "DELETE",
        "like",
        [
          ["id", id],
          ["kind", kind],
        ],
        token(),
      );
    };
    inTurn(async () => {
      if (wishes.get(key) !== wish) return; // a later click speaks for this one
      heard = false;
      try {
        const { likes } = await send().catch((e) => (e.status === 401 && !siteToken ? send() : Promise.reject(e)));
        if (!contents.has(id)) contents.set(id, { id });
        const same = contents.get(id).id;
        for (const content of contents.values()) {
          if (content.id !== same) continue;
          if (kind === "like") Object.assign(content, { likes, liked });
          else (content.kinds ||= {})[kind] = { count: likes, liked };
        }
        tell("tally-change", { id, kind, liked, count: likes });
        if (heard) listen(); // a live count crossed the answer, and either may be the newer
      } catch (error) {
        tell("tally-error", { id, kind, status: error.status, detail: error.detail });
        refresh(); // the like may have arrived all the same
      }
      if (wishes.get(key) === wish) wishes.delete(key);
    });
  }

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
:host{display:inline-block;vertical-align:middle}:host([hidden]){display:none}
button{display:flex;align-items:center;gap:.4em;padding:var(--tally-padding,.35em .8em);font:inherit;cursor:pointer;
color:var(--tally-color,inherit);background:var(--tally-background,none);touch-action:manipulation;
border:var(--tally-border,1px solid #8886);border-radius:var(--tally-radius,2em);font-variant-numeric:tabular-nums}
[aria-pressed=true]{border-color:var(--tally-accent,#e0245e);background:var(--tally-liked-background,#e0245e1a)}
svg{display:block;width:var(--tally-size,1.15em);fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}
[aria-pressed=true] svg{fill:currentColor;color:var(--tally-accent,#e0245e)}
span:empty{display:none}`);

  class TallyLike extends HTMLElement {
    static observedAttributes = ["kind", "label", "data-id"];
    #button = document.createElement("button");
    #icon = document.createElement("slot");
    #count = document.createElement("span");
    #drawn;

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(this.#button);
      this.#button.append(this.#icon, this.#count);
      this.#button.part = "button";
      this.#count.part = "count";
      this.#button.onclick = () => idOf(this) && toggle(this, idOf(this), this.#kind);
    }
    get #kind() {
      return this.getAttribute("kind") || "like";
    }
    connectedCallback() {
      this.paint();
    }
    attributeChangedCallback() {
      this.paint();
    }
    paint() {
      const kind = this.#kind;
      const { count, liked } = shown(idOf(this), kind);
      const text = count?.toLocaleString() ?? "";
      if (this.#drawn !== kind) this.#icon.replaceChildren(kind === "like" ? heart() : kind);
      this.#drawn = kind;
      this.#count.textContent = text;
      this.#button.setAttribute("aria-pressed", !!liked);
      this.#button.setAttribute(
        "aria-label",
        `${this.getAttribute("label") || (kind === "like" ? "Like" : kind)} ${text}`.trim(),
      );
    }
  }

  function heart() {
    const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    svg.setAttribute("viewBox", "0 0 24 24");
    path.setAttribute("d", "M12 21 3.7 12.5a5.3 5.3 0 0 1 7.5-7.5l.8.8.8-.8a5.3 5.3 0 0 1 7.5 7.5z");
    svg.append(path);
    return svg;
  }

  // A name that outlives a change of path was left behind by a single-page router.
  let name, namedPath;
  function pageId() {
    const now = options.id || document.querySelector("link[rel=canonical][href]")?.href;
    if (now !== name) [name, namedPath] = [now, location.pathname];
    return (namedPath === location.pathname && name) || location.href.split("#")[0];
  }

  let place;
  const here = () => location.pathname + location.search;
  function visit() {
    place = here();
    const id = (page = pageId());
    if (options.count !== "false") inTurn(() => call("POST", "view", [["id", id]]));
    refresh();
  }

  const soon = (job) => {
    let timer;
    return () => (timer ||= setTimeout(() => ((timer = 0), job()), 50));
  };

  function start() {
    visit();
    const moved = soon(() => place !== here() && visit());
    for (const method of ["pushState", "replaceState"]) {
      const original = history[method];
      history[method] = function (...args) {
        const path = location.pathname;
        original.apply(this, args);
        // Rewriting the query in place, as a search box does, is not a new page.
        if (method === "pushState" || path !== location.pathname) moved();
        else if (place.split("?")[0] === path) place = here();
      };
    }
    addEventListener("popstate", moved);
    addEventListener("pageshow", (event) => event.persisted && visit());
    addEventListener("storage", (event) => event.key === tokenKey && refresh());
    document.addEventListener("visibilitychange", () => (document.hidden ? listen() : refresh()));
    new MutationObserver(soon(() => inTurn(load))).observe(document.documentElement, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-id", "data-tally"],
    });
  }

  window.tally = {
    refresh,
    setToken(value) {
      siteToken = value;
      return refresh();
    },
  };
  customElements.define("tally-like", TallyLike);

  const when = (waiting, event, job) => (waiting ? document.addEventListener(event, job, { once: true }) : job());
  when(document.readyState === "loading", "DOMContentLoaded", () =>
    when(document.prerendering, "prerenderingchange", start),
  );
})();

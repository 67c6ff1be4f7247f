// Likes and unlikes. A wish is the state that the visitor wants, shown until the server has answered.
import { changed } from "./changes.js";
import { choices, measureOf, noteLike, reload, serverId, store, tick } from "./counts.js";
import { anonymousToken, haveSigned, liker, ownToken, replaceToken, siteToken } from "./liker.js";
import { TOTALS, address, call } from "./server.js";

/** Oldest first. They are sent one by one, so the last is what the server keeps. */
const wishes = [];
let queue = Promise.resolve();

export const likesSent = () => queue;

function enqueue(job) {
  const answered = queue.then(job);
  queue = answered.catch(() => {});
  return answered;
}

/** @noinline */
const contentId = (id) => serverId(id) || id;

const lastWish = (liker, id, kind) =>
  wishes.filter((wish) => wish.liker === liker && wish.kinds[kind] && contentId(wish.id) === contentId(id)).pop();

/** The last wish speaks for earlier ones, unless it is an unlike in a choice, which releases no other kind. */
function isNeeded(wish) {
  const last = lastWish(wish.liker, wish.id, wish.kind);
  return last === wish || (wish.choice && !last.liked);
}

/** What a button shows: {liked, count}. */
export const stateOf = (id, kind) => lastWish(liker, id, kind)?.kinds[kind] || measureOf(id, kind);

const send = (wish) => call(wish.liked ? "PUT" : "DELETE", wish.url, wish.token);

/** Gives the server's {liked, count}, or nothing if a later wish speaks for this one. Throws a fault. */
export function like(id, kind, liked) {
  const choice = Object.values(choices).find((weights) => kind in weights);
  const kinds = {};
  for (const each in choice || { [kind]: 1 }) {
    const held = liked && each === kind;
    // A count that is not known yet becomes NaN.
    kinds[each] = { liked: held, count: stateOf(id, each).count + held - !!stateOf(id, each).liked };
  }
  const wish = {
    id,
    kind,
    liked,
    choice,
    kinds,
    // Whose it is, is settled now: the user may log out before it is sent.
    liker,
    token: siteToken || ownToken(),
    url: address("like", Object.entries({ id, kind })),
  };
  wishes.push(wish);
  changed();
  return enqueue(() => fulfil(wish));
}

async function fulfil(wish) {
  const { id, kind, liked } = wish;
  const at = tick();
  const unsure = [];
  try {
    if (!isNeeded(wish)) return;
    unsure.push(TOTALS, id); // a like whose answer is lost may have arrived all the same
    const answer = await send(wish).catch((fault) => {
      if (fault.status !== 401 || !/^anon/.test(wish.token)) throw fault;
      // The space no longer knows this browser's token.
      replaceToken(wish.token, "");
      wish.token = ownToken();
      return send(wish);
    });
    const state = { liked, count: answer.likes };
    if (wish.liker === liker) {
      // If another count has come meanwhile, either may be the newer. The rest of a choice is a guess.
      if (!(wish.choice || measureOf(id, kind).at > at)) unsure.pop();
      store({ id: contentId(id), kinds: { ...wish.kinds, [kind]: state } }, tick());
    }
    haveSigned(wish.token);
    return state;
  } finally {
    wishes.shift();
    noteLike();
    reload(unsure);
  }
}

/** The page may end before the waiting wishes have their turn. If it does not, they are repeated. */
export function sendLikesNow() {
  wishes.forEach((wish, index) => index && isNeeded(wish) && send(wish).catch(() => {}));
}

/**
 * Gives this browser's anonymous likes to the user who is logged in, after those that are under way.
 * If that fails, the token stays for the next page load.
 */
export function claim() {
  enqueue(async () => {
    const token = anonymousToken();
    if (!token || !siteToken) return;
    await call("POST", address("claim"), siteToken, JSON.stringify({ token }));
    // After a logout meanwhile, the token may have new likes.
    if (siteToken) replaceToken(token, "");
    noteLike();
    await reload();
  });
}

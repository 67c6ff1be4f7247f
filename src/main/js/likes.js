// Likes and unlikes. A wish is the state that the visitor wants, shown until the server has answered.
import { changed } from "./changes.js";
import { measureOf, noteLike, reload, serverId, store, tick } from "./counts.js";
import { haveSigned, liker, ownToken, replaceToken, siteToken } from "./liker.js";
import { TOTALS, address, call } from "./server.js";

/** Oldest first. They are sent one by one, so the last is what the server keeps. */
const wishes = [];
let queue = Promise.resolve();

export const likesSent = () => queue;

const contentId = (id) => serverId(id) || id;

const lastWish = ({ liker, id, kind }) =>
  wishes.filter((wish) => wish.liker === liker && wish.kind === kind && contentId(wish.id) === contentId(id)).pop();

/** What a button shows: {liked, count}. */
export const stateOf = (id, kind) => lastWish({ liker, id, kind }) || measureOf(id, kind);

const send = (wish) => call(wish.liked ? "PUT" : "DELETE", wish.url, wish.token);

/** Gives the server's {liked, count}, or nothing if a later wish speaks for this one. Throws a fault. */
export function like(id, kind, liked) {
  const { count } = stateOf(id, kind);
  const wish = {
    id,
    kind,
    liked,
    count: count === undefined ? count : count + (liked ? 1 : -1),
    // Whose it is, is settled now: the user may log out before it is sent.
    liker,
    token: siteToken || ownToken(),
    url: address("like", Object.entries({ id, kind })),
  };
  wishes.push(wish);
  changed();
  const answered = queue.then(() => fulfil(wish));
  queue = answered.catch(() => {});
  return answered;
}

async function fulfil(wish) {
  const { id, kind, liked } = wish;
  const at = tick();
  const unsure = [];
  try {
    if (lastWish(wish) !== wish) return;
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
      // If another count has come meanwhile, either may be the newer.
      if (!(measureOf(id, kind).at > at)) unsure.pop();
      store({ id: contentId(id), kinds: { [kind]: state } }, tick());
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
  for (const wish of wishes.slice(1)) if (lastWish(wish) === wish) send(wish).catch(() => {});
}

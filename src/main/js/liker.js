// Who likes: the site's logged-in user, or else this browser.
import { address, call, randomText } from "./server.js";
import { file, space, tag } from "./tag.js";

/** The user's JWT, from the tag or from setToken(), whichever spoke last. */
export let siteToken = "";
let tagToken;

/** Changes with the space and with the user. */
export let liker;

/** Whether the liker is another than at the last call. */
export function followLiker() {
  if (tag.dataset.token !== tagToken) setSiteToken(tag.dataset.token);
  return liker !== (liker = `${space()} ${siteToken}`);
}

export function setSiteToken(token) {
  tagToken = tag.dataset.token;
  siteToken = `${token || ""}`.trim();
}

export const tokenKey = () => `tally:${new URL(file).host}:${space()}`;

/** Where storage is blocked, the token lasts as long as the page. */
let unstored;

export function anonymousToken() {
  try {
    return localStorage.getItem(tokenKey()) || unstored;
  } catch {
    return unstored;
  }
}

function keepToken(token) {
  try {
    localStorage.setItem(tokenKey(), token);
  } catch {
    unstored = token;
  }
  return token;
}

/** Unless another has taken its place meanwhile. Gives whether it was this browser's token. */
export const replaceToken = (token, next) => token === anonymousToken() && (keepToken(next), true);

/** The browser makes its first token itself, so that a first like waits for no answer. */
export const ownToken = () => anonymousToken() || keepToken("new." + randomText());

/** The server limits new tokens. It signs this one for the same liker, who is then not new. */
export function haveSigned(token) {
  if (!/^new/.test(token)) return;
  call("POST", address("token"), token).then(
    (answer) => replaceToken(token, answer.token),
    () => {}, // the next like tries again
  );
}

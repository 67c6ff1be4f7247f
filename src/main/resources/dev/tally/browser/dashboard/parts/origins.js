import { Objection } from "../words.js";

export const isLocal = (url) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);

/** The origin of an address as people type or paste one: with or without its scheme, and with any path. */
export function originOf(address) {
  const hasScheme = address.includes("://");
  const text = hasScheme ? address : `https://${address}`;
  if (/\s/.test(text) || !/^https?:/i.test(text) || !URL.canParse(text)) {
    throw new Objection(`“${address}” is not a web address. It should look like https://blog.example.`);
  }
  return new URL(!hasScheme && isLocal(text) ? `http://${address}` : text).origin;
}

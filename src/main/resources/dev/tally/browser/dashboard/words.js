// Numbers and failures, as a person would say them.
import { Failure } from "./api.js";

export const number = (value) => value.toLocaleString(undefined, { maximumFractionDigits: 1 });

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const contentNoun = (space) => (space.ids === "url" ? "page" : "content");

/** What a form holds against its input, in words that are shown as they are. */
export class Objection extends Error {}

const NO_ANSWER = "Tally does not answer.";
const FAULT = "Something went wrong in Tally. Its log has the cause.";
const REASONS = {
  0: NO_ANSWER,
  400: "Tally cannot show this. Check the link and the filters.",
  401: "Tally does not know this key.",
  403: "Your key does not allow this.",
  404: "Tally cannot find this space just now.",
  414: "This is too long for Tally to look up.",
  429: "Tally is busy.",
  502: NO_ANSWER,
  503: "Tally is busy, or cannot reach its database.",
  504: NO_ANSWER,
};

export const isPassing = (error) => error instanceof Failure && ![400, 401, 403, 414].includes(error.status);

export function whyNotRead(error) {
  if (error instanceof Failure) return REASONS[error.status] ?? FAULT;
  reportError(error);
  return "The dashboard could not show this. Reload the page.";
}

/** Only Tally knows which of its rules a change breaks, so that reason is passed on. */
export function whyNotDone(error) {
  if (error instanceof Objection) return error.message;
  if ([400, 409].includes(error.status) && error.message) return `Nothing was changed: ${error.message}.`;
  const unsure = error.status === 0 || error.status >= 500;
  return whyNotRead(error) + (unsure ? " The change may not have been made. It is safe to try again." : "");
}

// Tables as CSV that a spreadsheet opens with every text as it is.

/** Paths, and words without digits, are what no spreadsheet takes for a formula, a number or a date. */
const isSafe = (text) => /^(\/[^;]*|\p{L}[^;\p{N}]*|)$/u.test(text) && !/^(true|false)\s*$/i.test(text);

/**
 * Quotes alone do not stop 007 from becoming 7, but ="007" does. It is cut into pieces because
 * Excel takes 255 characters in one, and after each semicolon because some locales begin a cell there.
 */
const asText = (text) =>
  `=${text
    .match(/[^;]{0,120};|[^;]{1,120}/gu)
    .map(quoted)
    .join("&")}`;

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** A day or an hour, which a spreadsheet should read as one. */
export const moment = (text) => ({ toString: () => text });

const cell = (value) => (typeof value === "string" ? quoted(isSafe(value) ? value : asText(value)) : String(value));

/** Without the mark at its start, Excel does not read it as UTF-8. */
export const csv = (rows) => `\uFEFF${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;

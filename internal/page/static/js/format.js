// Dates and numbers in words, in the reader's own zone.

/** The page's words are English, but the order of a date and the clock's hours are the reader's. */
const locale = navigator.languages.find((tag) => /^en\b/.test(tag)) ?? "en-GB";

/** @param {Intl.DateTimeFormatOptions} options */
function dates(options) {
  const format = new Intl.DateTimeFormat(locale, options);
  return (/** @type {string | Date} */ time) => format.format(new Date(time));
}

export const clock = dates({ timeStyle: "short" });
export const spokenClock = dates({ hour: "numeric", minute: "2-digit", hourCycle: "h12" });
export const weekday = dates({ weekday: "long" });
export const longDate = dates({ dateStyle: "long" });
export const shortDate = dates({ dateStyle: "medium" });

/** Returns the two names of a day, first the one that places it best. @param {string} time */
export function dayNames(time) {
  const midnight = (/** @type {Date} */ date) => date.setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(new Date()) - midnight(new Date(time))) / 86_400_000);
  return daysAgo < 7
    ? [["Today", "Yesterday"][daysAgo] ?? weekday(time), longDate(time)]
    : [longDate(time), weekday(time)];
}

/** @param {string} time */
export const moment = (time) => `${shortDate(time)}, ${clock(time)}`;

/** @param {number} seconds */
export const duration = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} n */
export const number = (n) => n.toLocaleString(locale);

/** @param {number} n @param {string} one @param {string} [many] */
export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {number} n */
export const memories = (n) => counted(n, "memory", "memories");

/** Returns one of the engine's messages as a sentence. @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @param {string} scope */
export const scopeName = (scope) => (scope === "/" ? "All scopes" : scope);

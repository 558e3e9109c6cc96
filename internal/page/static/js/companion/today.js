// The day, the part of the day, the date and the time.

import { fill, h } from "../dom.js";
import { longDate, spokenClock, weekday } from "../format.js";
import { icon } from "../icons.js";

/** @param {Date} now */
function partOfDay(now) {
  const hour = now.getHours();
  // "Tuesday night" at two on Tuesday morning would be taken for the night to come.
  if (hour < 5) return ", before dawn";
  return hour < 12 ? " morning" : hour < 17 ? " afternoon" : hour < 21 ? " evening" : " night";
}

/** Shows the present, touching the page only when the minute has changed. @param {HTMLElement} header */
export function showToday(header) {
  const now = new Date();
  const minute = `${longDate(now)} ${spokenClock(now)}`;
  if (header.dataset.minute === minute) return;
  header.dataset.minute = minute;
  fill(
    header,
    h("h1", {}, icon(now.getHours() >= 5 && now.getHours() < 21 ? "companion" : "moon"), weekday(now) + partOfDay(now)),
    h("p", {}, h("span", {}, longDate(now)), " ", h("span", {}, spokenClock(now))),
  );
}

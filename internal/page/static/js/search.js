// The hits of a question.

import { askedBy, call } from "./api.js";
import { h } from "./dom.js";
import { correctionsOf, entry } from "./entry.js";
import { excerpt } from "./excerpt.js";
import { counted, scopeName, shortDate } from "./format.js";
import { state, warning } from "./states.js";

const top = 20;

/**
 * Returns the hits, and a summary to announce.
 * @param {Visit} visit @param {{text: string, modality?: string, until?: string}} query @param {AbortSignal} signal
 */
export async function search(visit, query, signal) {
  const request = { scope: visit.scope, ...query, ...askedBy(visit.me), top, explain: true, passages: true };
  const result = await call("recall", request, { signal });
  const corrections = await correctionsOf(result.hits, visit, signal);

  // A short text that a hit replaced is quoted whole inside that hit, and so is not listed again.
  /** @type {Hit[]} */
  const hits = [];
  for (const hit of result.hits) {
    const isQuoted = !hit.media && excerpt(hit) === hit.text && hits.some((above) => above.id === hit.superseded_by);
    if (!isQuoted) hits.push(hit);
  }

  const summary = hits.length > 0 ? counted(hits.length, "match", "matches") : "Nothing matches";
  const content =
    hits.length > 0
      ? h(
          "section",
          { class: "day hits" },
          h("h2", {}, "Best first ", h("span", {}, summary)),
          hits.map((hit) => entry(hit, corrections, visit, shortDate(hit.time))),
        )
      : state(
          summary,
          h("p", {}, "Searched: ", h("bdi", {}, scopeName(visit.scope)), ". Try other words, or ask a whole question."),
        );
  return { summary, content: [warning(result.warning), content] };
}

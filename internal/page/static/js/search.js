// The hits of a question.

import { askedBy, call } from "./api.js";
import { h } from "./dom.js";
import { correctionsOf, entry, replacedBy } from "./entry.js";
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

  // What a hit replaced is shown inside that hit, and so not again.
  const quoted = new Set(result.hits.flatMap((hit) => replacedBy(hit, corrections)).map((old) => old.id));
  const hits = result.hits.filter((hit) => !quoted.has(hit.id));

  const summary = hits.length > 0 ? counted(hits.length, "match", "matches") : "Nothing matches";
  const content = hits.length > 0
    ? h("section", { class: "day hits" }, h("h2", {}, "Best first ", h("span", {}, summary)),
        hits.map((hit) => entry(hit, corrections, visit, shortDate(hit.time))))
    : state(summary, h("p", {}, "Searched: ", h("bdi", {}, scopeName(visit.scope)), ". Try other words, or ask a whole question."));
  return { summary, content: [warning(result.warning), content] };
}

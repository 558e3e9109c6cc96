// A memory in a list, with what it replaced or what has replaced it.

import { call } from "./api.js";
import { openDetail } from "./detail.js";
import { h } from "./dom.js";
import { excerpt, marked } from "./excerpt.js";
import { shortDate } from "./format.js";
import { icon } from "./icons.js";
import { marksOf } from "./marks.js";
import { mediaOf } from "./media.js";
import { reasonsFor } from "./reasons.js";

const previewPixels = 640;

/** @param {Memory[]} memories @param {Visit} visit @param {AbortSignal} signal */
export const correctionsOf = async (memories, { scope }, signal) =>
  memories.length > 0
    ? call("corrections", { scope, ids: memories.map((m) => m.id) }, { signal })
    : { memories: [], edges: [] };

/** @param {string} className @param {string} verb @param {Memory | Quote} other @param {string} [words] */
export const quoted = (className, verb, other, words = excerpt(other)) =>
  h(
    "blockquote",
    { class: className },
    h(
      "p",
      { class: "label" },
      `${verb} what `,
      other.speaker ? [h("bdi", {}, other.speaker), " said"] : "was noted",
      ` on ${shortDate(other.time)} `,
      marksOf({ overheard: other.overheard }),
    ),
    h("p", { class: "words", dir: "auto" }, words || "A picture or a recording"),
  );

/**
 * Returns the memories at the other end of a memory's corrections.
 * @param {Memory} memory
 * @param {Lineage} corrections
 */
const otherEnds = (memory, { memories, edges, partly_outdated }) =>
  memories.map((other) => {
    if (other.id === memory.superseded_by) return quoted("successor", "Corrected by", other);
    const edge = edges.find((e) => e.old === other.id && e.new === memory.id);
    if (!edge) return undefined;
    if (partly_outdated?.includes(other.id)) return quoted("replaced", "Updates part of", other);
    // The judge reads sentence by sentence, so the rest of what it outdated may still be true, and is not struck out.
    return edge.origin === "judge"
      ? quoted("replaced", "Updates", other)
      : quoted("replaced struck", "Replaces", other);
  });

/**
 * Returns a row of a list. All of it opens on a click, but not while text is selected or a player used.
 * @param {{time: string, when: string, name: string, outdated?: boolean, open: () => void}} options
 * @param {import("./dom.js").Child[]} children
 */
export function row({ time, when, name, outdated, open }, ...children) {
  /** @param {MouseEvent} event */
  function onclick({ target }) {
    if (target instanceof Element && !target.closest("button, audio") && getSelection()?.isCollapsed) open();
  }
  return h(
    "article",
    { class: outdated ? "entry outdated" : "entry", onclick },
    h("time", { datetime: time }, when),
    h("div", { class: "body" }, children),
    h(
      "button",
      { type: "button", class: "round", "aria-label": `Open: ${name.slice(0, 60)}`, onclick: open },
      icon("open"),
    ),
  );
}

/**
 * @param {Hit} hit
 * @param {Lineage} corrections those that touch it, among others
 * @param {Visit} visit
 * @param {string} when its time of day or its date, whichever the list's headings do not give
 */
export function entry(hit, corrections, visit, when) {
  const text = excerpt(hit);
  return row(
    {
      time: hit.time,
      when,
      name: text || hit.modality,
      outdated: Boolean(hit.superseded_by),
      open: () => openDetail(hit, visit),
    },
    marksOf(hit, visit.scope),
    mediaOf(hit, previewPixels),
    text && h("p", { class: "words", dir: "auto" }, marked(text, hit.explain?.words ?? [])),
    otherEnds(hit, corrections).toReversed(),
    reasonsFor(hit),
  );
}

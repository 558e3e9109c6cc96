// The one thing that the screen says. Nothing stays on it for long.

import { failedWith } from "../api.js";
import { byId, fill, h } from "../dom.js";

/**
 * @typedef {{kind: "answer" | "none" | "wait" | "trouble", text: string, more?: string, asked?: string, heard?:
 * string}} Reply
 */

/** Time enough to read it slowly, twice. */
export const lifeMS = 120_000;

/** Where the type steps down a size, in characters. */
const longText = 110;

/** How an answer brings in further notes. An old dose must not look like the one that holds. */
const older = "An older note, which is partly out of date: ";
const nextNote = new RegExp(` (?=${older}|A later note may change this: |Another note: )`);

const region = byId("reply");
let shownAt = new Date();

/** @param {Reply} reply */
export function show({ kind, text, more, asked, heard }) {
  shownAt = new Date();
  region.className = kind;
  const [first = "", ...others] = text.split(nextNote);
  // Who said it and when is set apart, so that its date is not taken for today's or for the answer.
  const [, source, words = first] = /^([^“]+:) (“.*)$/s.exec(first) ?? [];
  fill(
    region,
    (asked || heard) && h("p", { class: "echo" }, asked ? "You asked: " : "I heard: ", h("q", {}, asked || heard)),
    source && h("p", { class: "source" }, source),
    h("p", { class: words.length > longText ? "said long" : "said" }, words),
    others.map((note) => h("p", { class: note.startsWith(older) ? "older" : "said long" }, note)),
    more && h("p", {}, more),
  );
}

export function clear() {
  fill(region).className = "";
}

/**
 * An answer may say "today", so none outlives the day. The wall clock is read, since timers stop while a tablet
 * sleeps.
 */
export function hasExpired() {
  const now = new Date();
  return (
    region.hasChildNodes() &&
    (Math.abs(now.getTime() - shownAt.getTime()) > lifeMS || now.getDate() !== shownAt.getDate())
  );
}

/**
 * Returns what to say when the notes could not be looked at, which is never that there is no note.
 * @param {unknown} error
 * @returns {Reply}
 */
export function trouble(error) {
  if (failedWith(error, 401)) {
    return {
      kind: "trouble",
      text: "I can’t open your notes.",
      more: "Please ask the person who helps you to open the link again.",
    };
  }
  if (failedWith(error, 424))
    return { kind: "trouble", text: "I can’t listen just now.", more: "Please type your question instead." };
  return {
    kind: "trouble",
    text: "I can’t check your notes just now.",
    more: "Please try again in a little while, or ask someone.",
  };
}

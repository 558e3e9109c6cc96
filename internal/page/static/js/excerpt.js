// The part of a memory's text that a list shows.

import { h } from "./dom.js";

/** @typedef {Pick<Hit, "text" | "passage">} Excerpted */

const shownBytes = 420;
const leadBytes = 60;

/** Returns the text, or as much as fits from just before the passage that matches. @param {Excerpted} hit */
export function excerpt({ text, passage }) {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length <= shownBytes) return text;
  const start = Math.max(0, (passage?.start ?? 0) - leadBytes);
  const end = Math.max(start + shownBytes, Math.min(passage?.end ?? 0, start + 2 * shownBytes));
  let part = new TextDecoder().decode(bytes.subarray(start, end));
  // A cut may fall inside a word, or inside a character.
  if (start > 0) part = `… ${part.replace(/^(\S{0,20}\s+|\uFFFD+)/, "")}`;
  if (end < bytes.length) part = `${part.replace(/(\s+\S{0,20}|\uFFFD+)$/, "")} …`;
  return part;
}

/** Marks the places where a text has one of some words, or its plural. @param {string} text @param {string[]} words */
export function marked(text, words) {
  const wanted = new Set(words.map((word) => word.toLowerCase()).flatMap((word) => [word, `${word}s`]));
  if (wanted.size === 0) return text;
  return text
    .split(/([\p{L}\p{M}\p{N}]+)/u)
    .map((part) => (wanted.has(part.toLowerCase()) ? h("mark", {}, part) : part));
}

// A memory's picture or recording.

import { originalOf, previewOf } from "./api.js";
import { h } from "./dom.js";
import { duration } from "./format.js";

/** @param {string} text */
const aside = (text) => h("p", { class: "aside" }, text);

/** Returns a listener that puts an apology in the place of what failed to load. @param {string} text */
const replaceBy =
  (text) =>
  (/** @type {{target: Element}} */ { target }) =>
    target.replaceWith(aside(text));

/** @param {Memory} memory @param {number} size */
function picture(memory, size) {
  const onerror = replaceBy("This picture can’t be shown.");
  const alt = memory.text ? "Picture" : "Picture with no caption";
  return h("img", { class: "picture", loading: "lazy", src: previewOf(memory, size), alt, onerror });
}

/** Returns a player that starts at the passage that matches. @param {Hit} hit */
function recording(hit) {
  const from = hit.passage?.from ?? 0;
  const onerror = replaceBy("This recording can’t be played here.");
  const label = `Recording, ${duration(hit.media?.seconds ?? 0)} long`;
  const player = h("audio", {
    controls: true,
    preload: "metadata",
    src: `${originalOf(hit)}#t=${from}`,
    "aria-label": label,
    onerror,
  });
  return h("div", { class: "recording" }, player, from > 0 && aside(`Starts at ${duration(from)}, where it matches.`));
}

/** @param {Hit} hit @param {number} size of a picture's longer side, in pixels */
export function mediaOf(hit, size) {
  if (!hit.media) return null;
  const pictured = hit.modality === "image";
  return [
    hit.media.bytes
      ? pictured
        ? picture(hit, size)
        : recording(hit)
      : aside(`The ${pictured ? "picture" : "recording"} itself was not kept.`),
    hit.media.pending && aside("Its model has yet to see it, so only its caption finds it."),
  ];
}

// Who said something, and how far it can be trusted.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {Partial<Hit & Line>} said @param {string} [scope] the one being read, which need not be named */
export function marksOf(said, scope) {
  const marks = [
    said.speaker && h("bdi", { class: "speaker" }, said.speaker),
    said.superseded_by && h("span", { class: "mark outdated" }, "Out of date"),
    said.overheard && h("span", { class: "mark overheard" }, icon("overheard"), "Overheard"),
    (said.undated || said.meta?.undated) && h("span", { class: "mark" }, "Date guessed"),
    said.count && h("span", { class: "mark" }, `Said ${said.count} times`),
    scope && said.scope !== scope && h("bdi", { class: "scope" }, said.scope),
  ].filter((mark) => mark instanceof Node);
  return (
    marks.length > 0 &&
    h(
      "span",
      { class: "marks" },
      marks.map((mark) => [mark, " "]),
    )
  );
}

// Why a hit was found, in plain words.

import { h } from "./dom.js";

/** Evidence that adds less than this many logits is not worth a mention. */
const leastEffect = 0.5;

/** @type {Record<string, string>} */
const evidence = {
  meaning: "close in meaning",
  context: "the talk around it fits",
  speaker: "who said it fits",
  date: "the timing fits",
  form: "reads like an answer",
};

/** The engine's rules, where their own names are not plain. @type {Record<string, string>} */
const rules = {
  "supersedes a hit": "corrects another match",
  "follows up a hit with a change": "changes another match",
  "is linked to the hit above": "linked to the match above",
  "is a note on what was only overheard": "written down, not just overheard",
  "looks like what the query describes": "looks like what you describe",
  "is a picture or sound from the query's date": "from the date you name",
};

/** @param {Hit} hit */
export function reasonsFor({ explain, score = 0 }) {
  if (!explain) return null;
  const { words, reasons, rule } = explain;
  const found = [
    rule && (rules[rule] ?? rule),
    words.length > 0 && `has ${words.map((word) => `“${word}”`).join(", ")}`,
    ...reasons.filter((reason) => reason.effect >= leastEffect).map((reason) => evidence[reason.name]),
  ].filter(Boolean);
  const [level, strength] = score >= 0.66 ? [3, "Strong match"] : score >= 0.33 ? [2, "Fair match"] : [1, "Weak match"];
  return h(
    "p",
    { class: "reasons" },
    h("span", { class: "strength", "data-level": level }, h("i"), h("i"), h("i"), strength),
    " ",
    found.join(" · ") || "the nearest in meaning",
  );
}

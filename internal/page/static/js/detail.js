// One memory in full: its labels, how the fact changed, and what was said around it.

import { call } from "./api.js";
import { onChange } from "./changes.js";
import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { moment } from "./format.js";
import { icon } from "./icons.js";
import { marksOf } from "./marks.js";
import { mediaOf } from "./media.js";
import { correct, forget, mayCorrect, unlink } from "./mend.js";
import { loader } from "./states.js";

const previewPixels = 1280;
const origins = { key: "which has the same key", caller: "as its writer asked", judge: "in Cortext’s judgement" };

/** @param {Memory} memory */
function labels({ id, scope, source, session, kind, key, tags, media, meta = {} }) {
  const rows = [
    ...Object.entries({
      Scope: scope,
      Source: source,
      Conversation: session,
      Kind: kind,
      Key: key,
      Tags: tags?.join(", "),
      File: media?.name,
    }),
    ...Object.entries(meta).map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
    ["Number", `#${id}`],
  ];
  return h(
    "dl",
    { class: "labels" },
    rows.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * Looks a day each way, since past the end of a conversation the search would read all of its scope.
 * @param {Memory} memory
 * @param {AbortSignal} signal
 */
async function turnsAround({ id, scope, session, time }, signal) {
  if (!session) return [];
  const [since, until] = [-1, 1].map((days) => new Date(Date.parse(time) + days * 86_400_000));
  return (await call("timeline", { id, scope, session, since, until, around: 3 }, { signal })).memories;
}

/** @param {Pick<Hit, "id" | "passage">} first @param {Visit} visit */
export function openDetail(first, visit) {
  const { me, scope } = visit;
  const body = h("div");
  const { dialog, close, signal: closed } = openDialog("sheet", "Memory", body);
  dialog.setAttribute("closedby", "any");
  const load = loader(body, closed);
  let shown = first;

  /** @param {Memory} memory @param {import("./dom.js").Child[]} extra */
  function step(memory, ...extra) {
    const here = memory.id === shown.id;
    const words = h("span", { class: "words", dir: "auto" }, excerpt(memory) || "A picture or a recording");
    return h(
      "li",
      { class: memory.superseded_by ? "outdated" : undefined, "aria-current": here && "true" },
      h("p", { class: "label" }, moment(memory.time), " ", marksOf(memory)),
      here ? words : button("plain", () => show(memory).then(() => dialog.scrollTo(0, 0)), words),
      extra,
    );
  }

  /** @param {Lineage} history */
  function changes({ memories, edges }) {
    const joints = (/** @type {Memory} */ newer) =>
      edges
        .filter((edge) => edge.new === newer.id)
        .map((edge) => {
          const older = /** @type {Memory} */ (memories.find((m) => m.id === edge.old));
          return h(
            "p",
            { class: "joint" },
            `Corrects the memory of ${moment(older.time)}, ${origins[edge.origin]}. `,
            me.methods.includes("unlink") && button("link", () => unlink(older, newer), "Not a correction?"),
          );
        });
    return h(
      "section",
      {},
      h("h3", {}, "How it changed"),
      h(
        "ol",
        { class: "steps" },
        memories.toReversed().map((memory) => step(memory, joints(memory))),
      ),
    );
  }

  /** @param {Pick<Hit, "id" | "passage">} next @returns {Promise<void>} */
  function show(next) {
    shown = next;
    return load(async (signal) => {
      const history = await call("history", { scope, id: next.id }, { signal });
      const memory = /** @type {Memory} */ (history.memories.find((m) => m.id === next.id));
      const turns = await turnsAround(memory, signal);
      return [
        h("p", { class: "label" }, moment(memory.time), " ", marksOf(memory)),
        mediaOf({ ...memory, passage: next.passage }, previewPixels),
        h("p", { class: "words whole", dir: "auto" }, memory.text),
        memory.overheard &&
          h("p", { class: "aside" }, "A microphone or a camera picked this up. Nobody has vouched for it."),
        h(
          "div",
          { class: "actions" },
          mayCorrect(me, memory) && button("button", () => correct(memory, me, close), icon("correct"), "Correct"),
          me.methods.includes("forget") && button("button risky", () => forget(memory, close), "Forget"),
        ),
        history.edges.length > 0 && changes(history),
        turns.length > 1 &&
          h(
            "section",
            {},
            h("h3", {}, "In the conversation"),
            h(
              "ol",
              { class: "steps" },
              turns.map((turn) => step(turn)),
            ),
          ),
        h("section", {}, h("h3", {}, "Labels"), labels(memory)),
      ];
    });
  }

  onChange(() => show(shown), closed);
  visit.signal.addEventListener("abort", close, { signal: closed });
  show(first);
}

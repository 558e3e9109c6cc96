// Correcting, forgetting and unlinking.

import { askedBy, call } from "./api.js";
import { changed } from "./changes.js";
import { openForm } from "./dialog.js";
import { h } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { counted, sentence } from "./format.js";
import { notify } from "./states.js";

/** @param {Memory} memory */
const quote = (memory) =>
  h("blockquote", { class: "quote words", dir: "auto" }, excerpt(memory) || "A picture or a recording");

/** Says what became of a note. @param {Replies["remember"]} receipt @param {string} done */
export function report(receipt, done) {
  notify(
    receipt.private
      ? "All of it was marked private, so nothing was stored."
      : `${done} ${receipt.warning ? sentence(receipt.warning) : ""}`,
  );
  changed();
}

/** The engine lets nothing supersede an alias or a file's passage. @param {Me} me @param {Memory} memory */
export const mayCorrect = (me, memory) =>
  me.methods.includes("remember") && !memory.superseded_by && memory.kind !== "alias" && memory.kind !== "passage";

/** @param {Memory} memory @param {Me} me @param {() => void} done */
export function correct(memory, me, done) {
  const text = h("textarea", { rows: 4, required: true, autofocus: true, dir: "auto" }, memory.text);
  const { scope, key, kind, tags } = memory;
  // "I" still means whoever said it, but a person's correction is no longer an assistant's word.
  const speaker = memory.speaker?.toLowerCase() === "assistant" ? me.asker : memory.speaker;
  openForm(
    {
      title: "Correct this memory",
      action: "Save correction",
      async submit() {
        const note = {
          text: text.value,
          replaces: memory.id,
          scope,
          key,
          kind,
          tags,
          speaker,
          source: "page",
          time: askedBy(me).time,
        };
        const receipt = await call("remember", note);
        done();
        report(receipt, "Corrected.");
      },
    },
    h("label", {}, "What is true now", text),
    h("p", { class: "aside" }, "The old words are kept, marked as out of date."),
  );
}

/** @param {Memory} memory @param {() => void} done */
export function forget(memory, done) {
  openForm(
    {
      title: "Forget this for good?",
      action: "Forget for good",
      danger: true,
      async submit() {
        const { restored, copies } = await call("forget", { scope: memory.scope, ids: [memory.id] });
        done();
        notify(
          [
            "Forgotten.",
            restored?.length ? "What it had corrected is current again." : "",
            copies?.length
              ? `The same words remain in ${counted(copies.length, "other memory", "other memories")}.`
              : "",
          ].join(" "),
        );
        changed();
      },
    },
    quote(memory),
    h(
      "p",
      {},
      "It is erased from the store and can’t be brought back. If it corrected something, that becomes current again.",
    ),
  );
}

/** @param {Memory} older @param {Memory} newer */
export function unlink(older, newer) {
  openForm(
    {
      title: "Are both true?",
      action: "Keep both",
      danger: true,
      async submit() {
        await call("unlink", { scope: older.scope, old: older.id, new: newer.id });
        notify("Unlinked. Neither replaces the other now.");
        changed();
      },
    },
    quote(older),
    quote(newer),
    h("p", {}, "The second will no longer count as a correction of the first. This can’t be undone."),
  );
}

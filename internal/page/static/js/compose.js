// Adding a note, a picture or a recording.

import { askedBy, call } from "./api.js";
import { openForm } from "./dialog.js";
import { button, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { report } from "./mend.js";
import { canRecord, record } from "./recorder.js";
import { oneScope } from "./route.js";

const longestSeconds = 600;

/** Returns the controls that choose or record a file, and a way to get it. @param {() => AbortSignal} closed */
function attachment(closed) {
  const chosen = h("div", { class: "chosen", role: "status" });
  /** @type {Promise<Blob | undefined>} */
  let data = Promise.resolve(undefined);
  /** @type {Awaited<ReturnType<typeof record>> | undefined} */
  let recording;

  /** @param {Blob} [blob] @param {string} [name] */
  function choose(blob, name) {
    data = Promise.resolve(blob);
    fill(chosen, blob && [h("bdi", {}, name), button("link", () => choose(), "Remove")]);
    return blob;
  }

  const picker = h("input", { type: "file", accept: "image/*,audio/*", hidden: true });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    choose(file, file?.name);
    picker.value = "";
  });
  const pick = button("button", () => picker.click(), icon("picture"), "Picture or audio");

  const microphone = button(
    "button",
    async () => {
      if (recording) return recording.stop();
      try {
        microphone.ariaDisabled = "true";
        pick.disabled = true;
        recording = await record({ longestSeconds, signal: closed() });
        fill(microphone, icon("microphone"), "Stop recording").classList.add("live");
        microphone.ariaDisabled = null;
        data = recording.sound.then((wav) => choose(wav, "A new recording"));
        await data;
      } catch {
        fill(chosen, "The microphone can’t be used. Check the browser’s permission.");
      }
      [recording, pick.disabled, microphone.ariaDisabled] = [undefined, false, null];
      fill(microphone, icon("microphone"), "Record").classList.remove("live");
    },
    icon("microphone"),
    "Record",
  );

  return {
    controls: [h("div", { class: "attach" }, picker, pick, canRecord && microphone), chosen],
    /** Ends any recording, so that saving in the middle of one loses nothing. */
    take() {
      recording?.stop();
      return data;
    },
  };
}

/** @param {Me} me @param {string} shownScope */
export function compose(me, shownScope) {
  const text = h("textarea", { rows: 4, autofocus: true, dir: "auto" });
  const speaker = h("input", { autocomplete: "off" });
  const scope = h("input", { value: oneScope(shownScope), required: true, autocomplete: "off", autocapitalize: "off" });
  const { controls, take } = attachment(() => form.signal);

  const form = openForm(
    {
      title: "Add a memory",
      action: "Remember",
      async submit() {
        const data = await take();
        // A file has a date of its own.
        const time = data instanceof File ? undefined : askedBy(me).time;
        const note = {
          text: text.value,
          scope: scope.value,
          speaker: speaker.value.trim() || undefined,
          source: "page",
          time,
        };
        const receipt = await call("remember", note, { data });
        report(receipt, receipt.supersedes.length > 0 ? "Remembered. It corrects an earlier memory." : "Remembered.");
      },
    },
    h("label", {}, "Note or caption", text),
    controls,
    h("div", { class: "pair" }, h("label", {}, "Said by (optional)", speaker), h("label", {}, "Scope", scope)),
  );
}

// Modal dialogs. The browser traps the focus, closes on Escape and gives the focus back.

import { button, byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { messageOf, notify } from "./states.js";

/**
 * Opens a dialog. Its signal aborts when it closes.
 * @param {string} className @param {string} title @param {import("./dom.js").Child[]} children
 */
export function openDialog(className, title, ...children) {
  const closed = new AbortController();
  const close = () => {
    dialog.close();
  };
  const dialog = h(
    "dialog",
    { class: className, "aria-label": title },
    h(
      "div",
      { class: "dialog-head" },
      h("h2", {}, title),
      h("button", { type: "button", class: "round", "aria-label": "Close", onclick: close }, icon("close")),
    ),
    children,
  );
  dialog.addEventListener("close", () => {
    closed.abort();
    dialog.remove();
    if (document.activeElement === document.body) byId("view").focus({ preventScroll: true });
  });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, close, signal: closed.signal };
}

/**
 * Opens a form that closes once submit succeeds. A failure is shown in it, and what was typed stays.
 * A dangerous one starts with the focus on Cancel.
 * @param {{title: string, action: string, danger?: boolean, submit: () => Promise<unknown>}} options
 * @param {import("./dom.js").Child[]} fields
 */
export function openForm({ title, action, danger, submit }, ...fields) {
  const problem = h("p", { class: "problem", role: "alert" });
  const confirm = h("button", { class: `button ${danger ? "danger" : "primary"}` }, action);
  const cancel = button("button", () => opened.close(), "Cancel");
  cancel.autofocus = Boolean(danger);

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    fill(problem);
    fill(confirm, "Working…").ariaDisabled = "true";
    try {
      await submit();
      opened.close();
    } catch (error) {
      // Having been closed meanwhile must not hide that nothing was saved.
      if (opened.signal.aborted) notify(messageOf(error));
      fill(problem, messageOf(error));
      fill(confirm, action).ariaDisabled = null;
    }
  }

  const opened = openDialog(
    "form",
    title,
    h("form", { onsubmit }, fields, problem, h("div", { class: "actions" }, cancel, confirm)),
  );
  return opened;
}

// What stands in for content: loading, empty and failed. Also the passing notice.

import { Failure, failedWith } from "./api.js";
import { button, byId, fill, h } from "./dom.js";
import { sentence } from "./format.js";

/** @param {string} title @param {import("./dom.js").Child[]} children */
export const state = (title, ...children) => h("div", { class: "state" }, h("h2", {}, title), children);

/** @param {string | undefined} text */
export const warning = (text) => text && h("p", { class: "warning" }, sentence(text));

/** @param {unknown} error */
export function messageOf(error) {
  if (failedWith(error, 401)) return "You are signed out. Sign in again in another tab, and then try again here.";
  if (!(error instanceof Failure)) reportError(error);
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {unknown} error @param {() => unknown} retry */
export function failure(error, retry) {
  const again = button("button", retry, "Try again");
  const shown = failedWith(error, 401)
    ? state(
        "You are signed out",
        h("p", {}, "Sign in with a key, or run ", h("code", {}, "cortext_cli serve --open"), "."),
        h("a", { class: "button primary", href: "/sign-in" }, "Sign in"),
      )
    : failedWith(error, 0)
      ? state(
          "The server can’t be reached",
          h("p", {}, "Check that ", h("code", {}, "cortext_cli serve"), " is still running."),
          again,
        )
      : state("That didn’t work", h("p", {}, messageOf(error)), again);
  shown.role = "alert";
  return shown;
}

/**
 * Returns a function that fills a region with what a task gives, or with its failure. Each call
 * cancels the one before, so only the latest is ever shown. The old content stays meanwhile.
 * @param {HTMLElement} region @param {AbortSignal} leaving
 */
export function loader(region, leaving) {
  let latest = new AbortController();
  /** @param {(signal: AbortSignal) => Promise<import("./dom.js").Child>} task */
  return async function load(task) {
    latest.abort();
    latest = new AbortController();
    const signal = AbortSignal.any([latest.signal, leaving]);
    region.ariaBusy = "true";
    if (!region.hasChildNodes()) region.append(h("p", { class: "loading" }, "Loading…"));
    const content = await task(signal).catch((error) => signal.aborted || failure(error, () => load(task)));
    if (signal.aborted || content === true) return;
    const hadFocus = region.contains(document.activeElement);
    fill(region, content).ariaBusy = "false";
    if (hadFocus) Object.assign(region, { tabIndex: -1 }).focus({ preventScroll: true });
  };
}

const noticeMS = 8000;
let noticeTimer = 0;

/** Shows and announces the outcome of an action. @param {string} text */
export function notify(text) {
  fill(byId("notice"), h("p", {}, text));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(byId("notice")), noticeMS);
}

// Tells the views that the store has changed.

const changes = new EventTarget();

/** Says that this page has written something. */
export const changed = () => changes.dispatchEvent(new Event("change"));

/** @param {() => unknown} listener @param {AbortSignal} signal */
export const onChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

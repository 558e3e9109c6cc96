// Tells the views that the store has changed, or may have.

const changes = new EventTarget();

export const changed = () => changes.dispatchEvent(new Event("change"));

/** @param {() => unknown} listener @param {AbortSignal} signal */
export const onChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

// The only module that talks to the server. A cookie signs each request.

/** A request that failed. Its status is 0 if the server did not answer. */
export class Failure extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export const failedWith = (error, status) => error instanceof Failure && error.status === status;

/** @param {string} path @param {RequestInit} init */
async function send(path, init) {
  let response, reply;
  try {
    response = await fetch(`/v1/${path}`, init);
    reply = response.status === 204 ? {} : await response.json();
  } catch {
    init.signal?.throwIfAborted();
    throw new Failure(0, "The server can’t be reached.");
  }
  init.signal?.throwIfAborted();
  if (!response.ok) throw new Failure(response.status, reply.error ?? `The server answered ${response.status}.`);
  return reply;
}

/**
 * Calls a method. Once the signal has aborted it never resolves, so a late reply cannot be shown.
 * @template {keyof Replies} M
 * @param {M} method
 * @param {object} request
 * @param {{signal?: AbortSignal, data?: Blob}} [options] data is a picture or a recording
 * @returns {Promise<Replies[M]>}
 */
export function call(method, request, { signal, data } = {}) {
  const json = JSON.stringify(request);
  if (!data)
    return send(method, { method: "POST", headers: { "Content-Type": "application/json" }, body: json, signal });
  const body = new FormData();
  body.append("request", json);
  body.append("data", data);
  return send(method, { method: "POST", body, signal });
}

/** @param {AbortSignal} [signal] @returns {Promise<Me>} */
export const whoAmI = (signal) => send("me", { signal });

/** @param {string} scope @param {AbortSignal} signal @returns {Promise<Gauges>} */
export const gaugesOf = (scope, signal) => send(`gauges?${new URLSearchParams({ scope })}`, { signal });

export const signOut = () => send("session", { method: "DELETE" });

/** @param {Memory} memory */
export const originalOf = (memory) => `/v1/memories/${memory.id}/original`;

/** @param {{id: number}} memory @param {number} size of the longer side, in pixels */
export const previewOf = (memory, size) => `/v1/memories/${memory.id}/preview?size=${size}`;

/** Returns who asks and when, for a question that says "I" or "yesterday". @param {Me} me */
export function askedBy(me) {
  const now = new Date();
  const ahead = -now.getTimezoneOffset();
  const shifted = (/** @type {number} */ ms) => new Date(ms).toISOString();
  const offset = (ahead < 0 ? "-" : "+") + shifted(Math.abs(ahead) * 60_000).slice(11, 16);
  return { asker: me.asker, time: shifted(now.getTime() + ahead * 60_000).replace("Z", offset) };
}

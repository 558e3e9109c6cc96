// The calls of cortext.h, by way of addon.c.

import * as errors from "./errors.js";

/** An open store. It is closed when it is collected. */
export type Handle = { readonly store: unique symbol };

type Job = [store?: Handle, name?: string, json?: string, data?: Uint8Array, stop?: Int32Array];

interface Addon {
  open(job: Job): Promise<Handle>;
  call(job: Job): Promise<string>;
  read(job: Job): Promise<Buffer>;
  close(job: Job): Promise<void>;
  scope(segments: string): string;
}

let loaded: Addon | undefined;

function addon(): Addon {
  return (loaded ??= require("./cortext.node") as Addon);
}

const byKind: Record<string, typeof errors.CortextError> = {
  invalid: errors.InvalidError,
  not_found: errors.NotFoundError,
  closed: errors.ClosedError,
  other_model: errors.OtherModelError,
  no_model: errors.NoModelError,
  damaged: errors.DamagedError,
  not_erased: errors.NotErasedError,
};

/** Returns the error for one of the library's kinds. */
export function errorOf(kind: string, message: string): errors.CortextError {
  return new (byKind[kind] ?? errors.CortextError)(message);
}

function translate(thrown: unknown): errors.CortextError {
  const { code, message } = thrown as Error & { code: string };
  return errorOf(code, message);
}

// Calls take their turns here, so that one of the pool's threads stays free for the program's files and DNS.
let freeThreads = Math.max(1, (Number(process.env["UV_THREADPOOL_SIZE"]) || 4) - 1);
const waiting: (() => void)[] = [];

async function run<T>(start: () => Promise<T>): Promise<T> {
  if (freeThreads > 0) freeThreads--;
  else await new Promise<void>((resume) => waiting.push(resume));
  try {
    return await start();
  } catch (thrown) {
    throw translate(thrown);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else freeThreads++;
  }
}

export function open(path: string | undefined, options: string): Promise<Handle> {
  return run(() => addon().open([undefined, path, options]));
}

export function close(store: Handle): Promise<void> {
  return run(() => addon().close([store]));
}

/** Calls a method that replies with JSON. */
export function call(store: Handle, method: string, request: string, data?: Uint8Array, stop?: Int32Array) {
  return run(() => addon().call([store, method, request, data, stop]));
}

/** Calls a method that replies with bytes. */
export function read(store: Handle, method: string, request: string, stop?: Int32Array) {
  return run(() => addon().read([store, method, request, undefined, stop]));
}

// Node cannot exit until the pool is idle, so long calls are stopped then.
const stoppable = new Set<() => void>();
process.once("exit", () => stoppable.forEach((stop) => stop()));

/** Gives a long call the flag that stops it when the signal aborts or the process exits. */
export async function until<T>(signal: AbortSignal | undefined, start: (stop: Int32Array) => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  const flag = new Int32Array(1);
  const stop = () => void Atomics.store(flag, 0, 1);
  stoppable.add(stop);
  signal?.addEventListener("abort", stop);
  try {
    return await start(flag);
  } finally {
    stoppable.delete(stop);
    signal?.removeEventListener("abort", stop);
    signal?.throwIfAborted(); // in place of whatever came of stopping
  }
}

export function scope(segments: string): string {
  try {
    return addon().scope(segments);
  } catch (thrown) {
    throw translate(thrown);
  }
}

// The calls of cortext.h, by way of addon.c.

import { availableParallelism } from "node:os";

import * as errors from "./errors.js";

/** An open store. It is closed when it is collected. */
export type Handle = { readonly store: unique symbol };

type Thread = { readonly thread: unique symbol };

type Job = [idle: Thread, store?: Handle, name?: string, json?: string, data?: Uint8Array, stop?: Int32Array];

interface Addon {
  thread(): Thread;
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
  wrong_key: errors.WrongKeyError,
  unavailable: errors.UnavailableError,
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

// The thread that was used last is used next, since its caches are warm.
const idle: Thread[] = [];
const waiting: ((thread: Thread) => void)[] = [];
let unstarted = Math.max(4, availableParallelism());

/** Starts a thread, or else waits for one. */
async function anotherThread(): Promise<Thread> {
  if (unstarted === 0) return new Promise((resume) => waiting.push(resume));
  const thread = addon().thread();
  unstarted--;
  return thread;
}

async function run<T>(start: (thread: Thread) => Promise<T>): Promise<T> {
  let thread = idle.pop();
  try {
    return await start((thread ??= await anotherThread()));
  } catch (thrown) {
    throw translate(thrown);
  } finally {
    if (thread && waiting.length > 0) waiting.shift()!(thread);
    else if (thread) idle.push(thread);
  }
}

export function open(path: string | undefined, options: string): Promise<Handle> {
  return run((thread) => addon().open([thread, undefined, path, options]));
}

export function close(store: Handle): Promise<void> {
  return run((thread) => addon().close([thread, store]));
}

/** Calls a method that replies with JSON. */
export function call(store: Handle, method: string, request: string, data?: Uint8Array, stop?: Int32Array) {
  return run((thread) => addon().call([thread, store, method, request, data, stop]));
}

/** Calls a method that replies with bytes. */
export function read(store: Handle, method: string, request: string, stop?: Int32Array) {
  return run((thread) => addon().read([thread, store, method, request, undefined, stop]));
}

/** Gives a long call the flag that stops it when the signal aborts. */
export async function until<T>(signal: AbortSignal | undefined, start: (stop: Int32Array) => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  const flag = new Int32Array(1);
  const stop = () => void Atomics.store(flag, 0, 1);
  signal?.addEventListener("abort", stop);
  try {
    return await start(flag);
  } finally {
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

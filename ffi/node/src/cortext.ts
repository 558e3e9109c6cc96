/// <reference types="node" preserve="true" />

import { types } from "node:util";

import { ClosedError, CortextError, InvalidError, PartialError } from "./errors.js";
import * as native from "./native.js";
import { copy, itemsOf, pathOf, plain, stringify, withContent } from "./request.js";
import type * as t from "./types.js";

/**
 * Joins segments into a scope, so that different segments never give the same scope or one inside another.
 * `scope("users", "ann/../ben")` is `users/ann%2F..%2Fben`. One that is empty or missing is refused.
 */
export function scope(...segments: (string | number | bigint)[]): string {
  if (segments.some((segment) => typeof segment === "number" && !Number.isSafeInteger(segment))) {
    throw new InvalidError("a number in a scope must be a safe integer: pass a longer ID as a string or a bigint");
  }
  return native.scope(stringify(segments.map((segment) => (typeof segment === "bigint" ? `${segment}` : segment))));
}

/**
 * An open store. Calls run off the event loop and may overlap, so await one before another that depends on it.
 * A call that names no scope works in "personal", but `stats`, `consolidate` and `export` then cover the whole store.
 */
export class Cortext {
  readonly #handle: native.Handle;
  readonly #running = new Set<Promise<unknown>>();
  #closed?: Promise<void>;

  private constructor(handle: native.Handle) {
    this.#handle = handle;
  }

  /**
   * Opens the store at path, and creates it if need be. ":memory:" is a private store that leaves no file,
   * and no path is the user's own, as in cortext_cli. A postgres:// URL names a store in PostgreSQL.
   */
  static async open(path?: string | URL, options: t.Options = {}): Promise<Cortext> {
    if (path instanceof URL && path.protocol !== "file:") path = path.href;
    return new Cortext(await native.open(path === undefined ? path : pathOf(path), stringify(options)));
  }

  /** Waits for the calls that were made before, and releases the file and the models. To close again does nothing. */
  close(): Promise<void> {
    return (this.#closed ??= Promise.allSettled(this.#running).then(() => native.close(this.#handle)));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Stores a memory and works out what it corrects. It is on disk when the promise resolves. */
  async remember(content: t.Content, note: t.Note & t.Sampled = {}): Promise<t.Receipt> {
    return this.#call("remember", ...withContent(content, note));
  }

  /** Stores many texts, files or notes in order, much faster. If any fails, throws a PartialError after the rest. */
  async rememberAll(notes: Iterable<t.Item>, options: t.Abortable = {}): Promise<t.Receipt[]> {
    return each((await this.#long<Replies>("remember_all", { ...plain(options), notes: itemsOf(notes) }))["receipts"]);
  }

  /** Finds the memories that best answer a question, or resemble a picture or a sound. */
  async recall(content: t.Content, query: t.Query & t.Sampled = {}): Promise<t.Result> {
    return this.#call("recall", ...withContent(content, query));
  }

  /** Answers a written or spoken question in a current memory's own words, or keeps silent. */
  async ask(content: t.Content, question: t.Question & t.Sampled = {}): Promise<t.Answer> {
    return this.#call("ask", ...withContent(content, question));
  }

  /** Returns the current facts that bear on a prompt, as a block of text within a budget of tokens. */
  async context(text: string, prompt: t.Prompt = {}): Promise<t.Block> {
    return this.#call("context", { ...plain(prompt), text });
  }

  /** Passes one signal of a stream through the control loop, which decides what to store and what to raise. */
  async process(content: t.Content, signal: t.Signal & t.Sampled = {}): Promise<t.Packet> {
    return this.#call("process", ...withContent(content, signal));
  }

  /** Closes a scope's open units. */
  async flush(where: t.Scoped = {}): Promise<void> {
    await this.#call("flush", where);
  }

  /** Starts a scope's control loop afresh. It removes no memory. */
  async reset(where: t.Scoped = {}): Promise<void> {
    await this.#call("reset", where);
  }

  /** Returns the vector of a text, a picture or a sound, and stores nothing. */
  async embed(content: t.Content, sampled: t.Sampled = {}): Promise<t.Embedding> {
    return this.#call("embed", ...withContent(content, sampled));
  }

  /** Returns the vectors of many texts or files, on all cores. If any fails, throws a PartialError. */
  async embedAll(inputs: Iterable<string | t.MediaFile>, options: t.Abortable = {}): Promise<t.Embedding[]> {
    return each((await this.#long<Replies>("embed_all", { ...plain(options), inputs: itemsOf(inputs) }))["embeddings"]);
  }

  /** Returns a memory. If the filter does not select it, throws a NotFoundError. */
  async get(id: number, where: t.Filter = {}): Promise<t.Memory> {
    return (await this.getAll([id], where))[0]!;
  }

  /** Returns memories in the order asked for, as `get` does. */
  async getAll(ids: readonly number[], where: t.Filter = {}): Promise<t.Memory[]> {
    return (await this.#call<t.Page>("get", { ...plain(where), ids })).memories;
  }

  /** Returns the picture or recording that a memory was made from. */
  async original(id: number, where: t.Filter = {}): Promise<Buffer> {
    return this.#track(() => native.read(this.#handle, "original", stringify({ ...plain(where), id })));
  }

  /** Returns a page of memories, the newest first. The cursor is the `next` of the page before. */
  async list(where: t.Filter & t.Limited & { cursor?: string | undefined } = {}): Promise<t.Page> {
    return this.#call("list", where);
  }

  /** Returns a memory with some on each side of it in time, the oldest first. */
  async timeline(id: number, where: t.Filter & { around?: number } = {}): Promise<t.Memory[]> {
    return (await this.#call<t.Page>("timeline", { ...plain(where), id })).memories;
  }

  /** Returns a memory with all that it superseded and all that superseded it. */
  async history(id: number, where: t.Filter = {}): Promise<t.History> {
    return this.#call("history", { ...plain(where), id });
  }

  /** Returns one step of `history` for each of some memories. */
  async corrections(ids: t.IDs, where: t.Filter = {}): Promise<t.History> {
    return this.#call("corrections", { ...plain(where), ids: [ids].flat() });
  }

  /** Returns what joins a memory to others, apart from corrections. */
  async links(id: number, where: t.Filter = {}): Promise<t.Link[]> {
    return (await this.#call<{ links: t.Link[] }>("links", { ...plain(where), id })).links;
  }

  /** Counts memories by each of their labels. */
  async facets(where: t.Filter = {}): Promise<t.Facets> {
    return this.#call("facets", where);
  }

  /** Lists the pages for people, places, things and themes, up to the limit of each. */
  async topics(where: t.Filter & t.Limited = {}): Promise<t.TopicList> {
    return this.#call("topics", where);
  }

  /** Returns the page with a name, or "profile" or "latest", from each scope that has one. */
  async topic(name: string, where: t.Filter & t.Limited = {}): Promise<t.TopicPage[]> {
    return (await this.#call<{ pages: t.TopicPage[] }>("topic", { ...plain(where), name })).pages;
  }

  /** Returns a topic with the entities that are mentioned with it, from each scope that has it. */
  async graph(name: string, where: t.Filter & t.Limited = {}): Promise<t.Node[]> {
    return (await this.#call<{ nodes: t.Node[] }>("graph", { ...plain(where), name })).nodes;
  }

  /** Lists the names that mean the same. */
  async aliases(where: t.Filter = {}): Promise<t.Alias[]> {
    return (await this.#call<{ aliases: t.Alias[] }>("aliases", where)).aliases;
  }

  /** Makes either of two names find both. */
  async addAlias(name: string, other: string, where: t.Scoped = {}): Promise<t.Alias> {
    return this.#call("add_alias", { ...plain(where), name, other });
  }

  /** Erases the alias between a name and another, or with no other, all of that name's. */
  async removeAlias(name: string, where: t.Scoped & { other?: string } = {}): Promise<t.Forgotten> {
    return this.#call("remove_alias", { ...plain(where), name });
  }

  /** Sums up the selected memories. */
  async stats(where: t.Filter = {}): Promise<t.Stats> {
    return this.#call("stats", where);
  }

  /** Makes memories rank a little higher, or lower, until it fades. */
  async feedback(ids: t.IDs, verdict: "useful" | "wrong", where: t.Filter = {}): Promise<void> {
    await this.#call("feedback", { ...plain(where), ids: [ids].flat(), verdict });
  }

  /** Erases memories for good. If the filter does not select one of them, erases none. */
  async forget(ids: t.IDs, where: t.Filter = {}): Promise<t.Forgotten> {
    return this.#call("forget", { ...plain(where), ids: [ids].flat() });
  }

  /** Erases all that a filter selects, for good. One that is empty or selects the whole store is refused. */
  async forgetAll(where: t.Filter): Promise<t.Forgotten> {
    return this.#call("forget_all", where);
  }

  /** Undoes a wrong correction, for good. */
  async unlink(older: number, newer: number, where: t.Filter = {}): Promise<void> {
    await this.#call("unlink", { ...plain(where), old: older, new: newer });
  }

  /** Catches up on pending media, corrections, near-duplicates and the index. */
  async consolidate(options: t.Scoped & t.Abortable & { deadline_ms?: number } = {}): Promise<t.Consolidation> {
    return this.#long("consolidate", options);
  }

  /** Returns memories as JSON Lines, with all that `import` needs to restore them. */
  async export(options: t.Filter & t.Abortable = {}): Promise<Buffer> {
    const { signal, ...where } = plain(options);
    return this.#track(() => native.until(signal, (stop) => native.read(this.#handle, "export", stringify(where), stop)));
  }

  /** Adds the memories of an export. If any line is refused, throws a PartialError after the rest. */
  async import(exported: Uint8Array, options: t.Abortable = {}): Promise<t.Imported> {
    if (!types.isUint8Array(exported)) throw new InvalidError("expected the bytes of an export");
    const report = await this.#long<t.Imported>("import", options, copy(exported));
    const [first] = report.failures;
    if (first) throw new PartialError(`lines refused: ${report.refused}; line ${first.line}: ${first.error}`, report);
    return report;
  }

  /** Verifies the whole file. To repair is first to rebuild all that is derived from the memories. */
  async check(options: t.Abortable & { repair?: boolean } = {}): Promise<t.Check> {
    return this.#long("check", options);
  }

  /** Converts the store to another text model, whole or not at all. */
  async reindex(model: string, options: t.Abortable = {}): Promise<t.Stats> {
    return this.#long("reindex", { ...plain(options), model });
  }

  /** Downloads and loads the models that a modality needs, so that its first call does not wait for them. */
  async prepare(modality: t.Modality = "text", options: t.Abortable = {}): Promise<void> {
    await this.#long("prepare", { ...plain(options), modality });
  }

  async #call<T>(method: string, fields: object, data?: Uint8Array, stop?: Int32Array): Promise<T> {
    return JSON.parse(await this.#track(() => native.call(this.#handle, method, stringify(fields), data, stop)));
  }

  async #long<T>(method: string, options: t.Abortable & Fields, data?: Uint8Array): Promise<T> {
    const { signal, ...fields } = plain(options);
    return native.until(signal, (stop) => this.#call<T>(method, fields, data, stop));
  }

  /** Makes a call that `close` will wait for, though it has yet to get a thread. */
  async #track<T>(start: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new ClosedError("the store is closed");
    const call = start();
    this.#running.add(call);
    try {
      return await call;
    } finally {
      this.#running.delete(call);
    }
  }
}

type Fields = { [name: string]: any };
type Replies = Record<"receipts" | "embeddings", Fields[]>;

function each<T>(replies: Fields[]): T[] {
  const done = replies.map((reply) => ("error" in reply ? native.errorOf(reply["kind"], reply["error"]) : reply));
  const failed = done.filter((item) => item instanceof CortextError);
  if (failed[0]) {
    const first = `item ${done.indexOf(failed[0])}: ${failed[0].message}`;
    throw new PartialError(`${failed.length} of ${done.length} failed; ${first}`, done);
  }
  return done as T[];
}

// Each method reaches the engine, and its reply is what the types say.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import * as cm from "cortext-memory";
import { Cortext, scope } from "cortext-memory";

import { circle, folder, node, open, source } from "./helpers.mjs";

const OLD = "The vet appointment is on July 12 at 9am.";
const NEW = "The vet appointment is on July 14 at 2pm.";
const ids = (items) => items.map((item) => item.id);

// What a packet keeps for the programs of Cortext 1.x.
const legacy =
  /^(source_id|timestamp|relevance|composite_score|mimetype|content|(retrieved|used)_count|interrupt_aborted|embedding_dimension|stored_(signal|embedding)_id|signal_filter_.*)$/;

function typedPart(key, value) {
  if (key === "working_memory") return value.map(({ score, ...memory }) => memory);
  return legacy.test(key) ? undefined : value;
}

// Every reply is recorded, for the last test to give to tsc.
const replies = [];
for (const name of Object.getOwnPropertyNames(Cortext.prototype).filter((name) => name !== "constructor")) {
  const method = Cortext.prototype[name];
  Cortext.prototype[name] = async function (...args) {
    const reply = await method.apply(this, args);
    const json = JSON.stringify(reply, name === "process" ? typedPart : undefined);
    if (reply && !Buffer.isBuffer(reply)) replies.push([name, json]);
    return reply;
  };
}

test("every method of the library is offered, to import and to require alike", () => {
  const methods = [...source("internal/wire/methods.go").matchAll(/method\("(\w+)"/g)];
  assert.ok(methods.length > 20);
  for (const [, name] of methods) assert.ok(name.replace(/_(.)/g, (_, c) => c.toUpperCase()) in Cortext.prototype, name);
  for (const [name, value] of Object.entries(createRequire(import.meta.url)("cortext-memory"))) {
    assert.equal(cm[name], value);
  }
});

test("a correction, from write to erasure", async (t) => {
  const memory = await open(t);
  const old = await memory.remember(OLD, { key: "vet", tags: ["dog"], meta: { n: 1 }, speaker: undefined });
  const current = await memory.remember(NEW, { key: "vet" });
  assert.deepEqual(current.supersedes, [old.id]);

  const { hits } = await memory.recall("When is the vet appointment?", { explain: true });
  assert.deepEqual(ids(hits), [current.id, old.id]);
  assert.deepEqual((await memory.recall("How do volcanoes form?")).hits, []);
  assert.ok((await memory.context("When is the vet appointment?", { budget: 200 })).text.includes(NEW));

  assert.deepEqual((await memory.get(old.id)).meta, { n: 1 });
  assert.deepEqual(ids(await memory.getAll([current.id, old.id])), [current.id, old.id]);
  assert.deepEqual(ids(await memory.timeline(old.id, { around: 1 })), [old.id, current.id]);
  assert.equal((await memory.history(current.id)).edges[0].origin, "key");
  assert.equal((await memory.corrections(old.id)).edges[0].new, current.id);
  const { next } = await memory.list({ limit: 1, cursor: undefined });
  assert.deepEqual(ids((await memory.list({ cursor: next })).memories), [old.id]);
  assert.deepEqual((await memory.facets()).tag, [{ value: "dog", count: 1 }]);
  await memory.feedback(current.id, "useful");
  await memory.unlink(old.id, current.id);
  assert.equal((await memory.stats()).superseded, 0);

  assert.deepEqual((await memory.forget(current.id)).ids, [current.id]);
  assert.deepEqual((await memory.forgetAll({ tags: ["dog"] })).ids, [old.id]);
  assert.deepEqual((await memory.list()).memories, []);
});

test("answers, topics and aliases", async (t) => {
  const memory = await open(t);
  const ann = { scope: scope("users", "ann") };
  await memory.rememberAll([NEW, "I met Tom Reed in Oslo."].map((text) => ({ text, ...ann })));
  assert.ok((await memory.ask("When is the vet appointment?", ann)).answer.includes("July 14"));
  assert.equal((await memory.ask("When is the vet appointment?")).answer, null);

  const alias = await memory.addAlias("Tom Reed", "Tommy", ann);
  assert.deepEqual([await memory.aliases(ann), await memory.aliases()], [[alias], []]);
  assert.ok((await memory.topics({ ...ann, limit: 5 })).topics.some(({ name }) => name === "Tom Reed"));
  assert.deepEqual(ids((await memory.topic("Tommy", ann))[0].lines), [2]);
  assert.equal((await memory.graph("Tommy", ann))[0].neighbours[0].name, "Oslo");
  assert.deepEqual((await memory.removeAlias("Tommy", ann)).ids, [alias.id]);
});

test("a stream", async (t) => {
  const memory = await open(t);
  const first = await memory.process("Bailey is allergic to bees.", { include_embedding: true });
  assert.equal(first.embedding.length, 384);
  await memory.process("She needs Benadryl after a sting.");
  assert.equal((await memory.links(first.output.stored.id))[0].to, 2);
  assert.equal((await memory.process("um")).output.dropped, "filler");
  await memory.flush();
  const ask = () => memory.process("What is Bailey allergic to?", { retention: "ephemeral" });
  assert.deepEqual(ids((await ask()).working_memory), [1, 2]);
  await memory.reset();
  assert.deepEqual((await ask()).working_memory, []);
});

test("bulk calls finish, and then throw", async (t) => {
  const memory = await open(t);
  await memory.prepare();
  assert.deepEqual(ids(await memory.rememberAll(new Set([OLD, "Tea is at four."]))), [1, 2]);
  const notes = [{ text: NEW, no_revise: true }, { file: pathToFileURL("missing.png") }, "Lunch is at noon."];
  const error = await memory.rememberAll(notes).catch((error) => error);
  assert.match(`${error}`, /^PartialError: 1 of 3 failed; item 1: .*missing.png/);
  assert.deepEqual(ids(error.result), [3, undefined, 4]);
  assert.ok(error.result[1] instanceof cm.InvalidError);
  assert.ok((await memory.consolidate({ deadline_ms: 60_000 })).done);
  assert.deepEqual((await memory.embedAll([NEW, OLD]))[1].embedding, (await memory.embed(OLD)).embedding);
});

test("export and import", async (t) => {
  const [memory, other] = [await open(t), await Cortext.open(":memory:")];
  await memory.rememberAll([OLD, { text: NEW, scope: "b" }]);
  assert.equal((await memory.export({ scope: "nobody" })).length, 0);
  const damaged = Buffer.concat([await memory.export({ scope: "personal" }), Buffer.from("nonsense\n")]);
  await assert.rejects(other.import(damaged), { name: "PartialError", message: /line 2/ });
  const { added, known } = await other.import(await memory.export());
  assert.deepEqual([added, known, await other.get(1)], [1, 1, await memory.get(1)]);
  assert.equal((await other.reindex("text")).memories, 2);
  await other.close();
});

test("a string is text, and comes back as it was", async (t) => {
  const memory = await open(t);
  for (const text of ["package.json", "nul\0byte", "José 🐕 <b>&\u2028"]) {
    assert.equal((await memory.get((await memory.remember(text)).id)).text, text);
  }
});

test("a Date takes the local offset", () => {
  const script = `require("cortext-memory").Cortext.open(":memory:").then(async (memory) => {
    await memory.remember("Tea", { time: new Date("2024-01-01T12:00:00.250Z") });
    console.log((await memory.get(1)).time);
  });`;
  const inZone = (TZ) => node(script, { name: "script.cjs", env: { ...process.env, TZ } }).trim();
  assert.equal(inZone("Asia/Kolkata"), "2024-01-01T17:30:00.25+05:30");
  assert.equal(inZone("America/St_Johns"), "2024-01-01T08:30:00.25-03:30");
});

test("pictures", async (t) => {
  const memory = await open(t);
  const rgba = circle(4);
  const pending = memory.remember(rgba, { text: "From the workshop" });
  rgba.data.fill(0); // the call has its own copy
  const png = await memory.original((await pending).id);
  assert.equal((await memory.recall("a red circle")).hits[0].media.mimetype, "image/png");

  const file = join(folder(), "circle.png");
  writeFileSync(file, png);
  const { embedding } = await memory.embed({ ...circle(3), channels: 3 });
  const inside = Buffer.concat([Buffer.from("xx"), png]).subarray(2);
  for (const content of [{ file }, { file: pathToFileURL(file) }, inside, new Uint8Array(png).buffer]) {
    assert.deepEqual((await memory.embed(content)).embedding, embedding);
  }
});

test("samples", async (t) => {
  const memory = await open(t);
  const tone = Int16Array.from({ length: 8000 }, (_, i) => Math.sin(i / 5) * 8000);
  for (const [samples, channels] of [
    [Int16Array.of(9, ...tone).subarray(1)],
    [Int32Array.from(tone, (sample) => sample << 16)],
    [Float32Array.from(tone, (sample) => sample / 32768)],
    [Float64Array.from([...tone].flatMap((sample) => [sample / 32768 + 0.125, sample / 32768 - 0.125])), 2],
  ]) {
    const wav = await memory.original((await memory.remember(samples, { sample_rate: 16000, channels })).id);
    assert.ok(tone.every((sample, i) => Math.abs(wav.readInt16LE(wav.length - 2 * (tone.length - i)) - sample) <= 1));
  }
  const { id } = await memory.remember(tone, { sample_rate: 8000 });
  assert.equal(Math.round((await memory.get(id)).media.seconds * 10), 10);
});

test("bad input changes nothing", async (t) => {
  const memory = await open(t);
  await memory.remember("Buy milk.", { kind: "todo", meta: { list: "shop" } });
  const circular = {};
  circular.self = circular;
  for (const [cause, method, ...args] of [
    [/empty/, "remember", ""],
    [/Undefined/, "remember"],
    [/surrogate/, "remember", "\ud800"],
    [/twice/, "remember", OLD, { text: NEW }],
    [/scop/, "remember", OLD, { scop: "a" }],
    [/scope/, "remember", OLD, { scope: undefined }],
    [/Set/, "remember", OLD, { tags: new Set(["a"]) }],
    [/NaN/, "remember", OLD, { meta: { x: NaN } }],
    [/circular/, "remember", OLD, { meta: circular }],
    [/time/, "remember", OLD, { time: new Date("soon") }],
    [/sample_rate/, "remember", new Float32Array(1600)],
    [/only for/, "remember", Buffer.alloc(1600), { sample_rate: 16000 }],
    [/Uint16Array/, "remember", new Uint16Array(1600)],
    [/bytes/, "remember", circle(3)],
    [/empty/, "remember", Buffer.alloc(0), { text: "A caption" }],
    [/path/, "remember", { file: undefined }],
    [/list/, "rememberAll", OLD],
    [/path/, "rememberAll", [{ text: "A caption", file: undefined }]],
    [/scope/, "rememberAll", [OLD], { scope: "users/ann" }],
    [/scope/, "import", Buffer.alloc(0), { scope: "users/ann" }],
    [/scope/, "reindex", "text", { scope: "users/ann" }],
    [/scope/, "remember", { ...circle(4), scope: "users/ann" }],
    [/object/, "export", 42],
    [/object/, "recall", OLD, Promise.resolve({ scope: "users/ann" })],
    [/object/, "remember", OLD, new Map([["scope", "users/ann"]])],
    [/object/, "forget", 1, 2],
    [/other/, "removeAlias", "Ann", { other: undefined }],
    [/object/, "recall", OLD, "users/ann"],
    [/scope/, "export", { scope: undefined }],
    [/bytes/, "import", "all.jsonl"],
    [/filter/, "forgetAll", {}],
    [/session/, "forgetAll", { session: undefined, kind: "todo" }],
  ]) {
    await assert.rejects(memory[method](...args), { name: "InvalidError", message: cause });
  }
  assert.deepEqual((await memory.forgetAll({ kind: "todo", meta: { list: undefined } })).ids, []);
  assert.equal((await memory.stats()).memories, 1);
});

test("errors have classes", async (t) => {
  const memory = await open(t);
  await memory.remember(OLD, { scope: "ann" });
  await assert.rejects(memory.get(1, { scope: "ben" }), cm.NotFoundError);
  await assert.rejects(Cortext.open("a.db\0b"), cm.InvalidError);
  await assert.rejects(Cortext.open(":memory:", { focus: 2 }), cm.InvalidError);
  await assert.rejects(Cortext.open(folder()), cm.CortextError);
});

test("scope escapes each segment, and refuses a missing one", () => {
  assert.equal(scope("users", "a/b", "..", 7, 2n ** 64n), "users/a%2Fb/%2E%2E/7/18446744073709551616");
  for (const id of [undefined, null, "", NaN, 1.5, 2 ** 53, false, {}, ["a"], "\ud800"]) {
    assert.throws(() => scope("users", id), cm.InvalidError);
  }
  assert.throws(() => scope(), cm.InvalidError);
});

test("the types describe every reply exactly, to ESM and to CommonJS", () => {
  const lines = replies.map(([name, json], i) => `const r${i}: Awaited<ReturnType<Cortext["${name}"]>> = ${json};`);
  assert.ok(lines.length > 50);
  const program = `import { Cortext, scope } from "cortext-memory";
    ${lines.join("\n")}
    export async function use(): Promise<string | undefined> {
      await using memory = await Cortext.open();
      // @ts-expect-error: no such option
      await memory.recall("tea", { topp: 1 });
      return (await memory.recall(new Float32Array(1), { sample_rate: 1, scope: scope("a", 1) })).hits[0]?.text;
    }`;
  const cwd = folder();
  const files = ["program.mts", "program.cts"];
  for (const file of files) writeFileSync(join(cwd, file), program);
  const modules = join(process.env.CLONE, "ffi/node/node_modules");
  const flags = ["--strict", "--noEmit", "--module", "node16", "--typeRoots", join(modules, "@types")];
  const { status, stdout } = spawnSync(join(modules, ".bin/tsc"), [...flags, ...files], { cwd, encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});

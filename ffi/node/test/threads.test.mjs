// The event loop, the addon's threads, workers and exit.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ClosedError, Cortext, scope } from "cortext-memory";

import { folder, node, open } from "./helpers.mjs";

const prelude = `import { Cortext } from "cortext-memory";\n`;

/** Creates a.db in a new folder, and keeps every writer waiting until the test ends or it is unlocked. */
async function locked(t) {
  const cwd = folder();
  node(`${prelude} await (await Cortext.open("a.db")).remember("The first note.");`, { cwd });
  const hold = `import sqlite3, sys; c = sqlite3.connect("a.db"); c.execute("BEGIN IMMEDIATE"); print(flush=True); sys.stdin.read()`;
  const holder = spawn("python3", ["-c", hold], { cwd });
  const unlock = () => holder.stdin.end();
  t.after(unlock);
  await once(holder.stdout, "data");
  return { cwd, unlock };
}

test("calls overlap", async (t) => {
  const memory = await open(t);
  const chat = async (_, user) => {
    const text = `My locker is number ${user}.`;
    await memory.remember(text, { scope: scope("users", user) });
    const { hits } = await memory.recall("Which is my locker?", { scope: scope("users", user) });
    assert.deepEqual([hits.length, hits[0].text], [1, text]);
  };
  await Promise.all(Array.from({ length: 50 }, chat));
});

test("waiting calls leave timers and files free, and close waits for them", async (t) => {
  const { cwd, unlock } = await locked(t);
  const memory = await Cortext.open(join(cwd, "a.db"));
  let written = 0;
  for (let i = 0; i < 20; i++) memory.remember(`Note ${i}`).then(() => written++);
  const closing = memory.close();
  await assert.rejects(memory.stats(), ClosedError);
  await sleep(100);
  await stat(cwd);
  assert.equal(written, 0);
  unlock();
  await closing;
  assert.equal(written, 20);
  await memory[Symbol.asyncDispose]();
});

test("a signal stops a long call", async (t) => {
  const memory = await Cortext.open(join((await locked(t)).cwd, "a.db"));
  await assert.rejects(memory.check({ signal: AbortSignal.abort() }), { name: "AbortError" });
  await assert.rejects(memory.rememberAll(["Tea"], { signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
  assert.equal((await memory.stats()).memories, 1);
  await memory.close();
});

test("exit waits for no call, and the end of a worker stops a long one", async (t) => {
  const script = `${prelude} import { once } from "node:events";
    import { Worker, isMainThread } from "node:worker_threads";
    if (isMainThread) await once(new Worker(new URL(import.meta.url)), "exit");
    const memory = await Cortext.open("a.db");
    isMainThread ? memory.remember("Tea") : memory.rememberAll(["Tea"]);
    setTimeout(() => process.exit(), 200);`;
  node(script, { cwd: (await locked(t)).cwd, timeout: 30_000 });
});

test("exit amid calls is clean", () => {
  node(`${prelude} const memory = await Cortext.open("a.db");
    for (let i = 0; i < 200; i++) memory.remember("Note " + i).then(() => i === 20 && process.exit());`);
});

test("a store that is left open is closed, but not before its calls end", () => {
  const cwd = folder();
  const script = `${prelude} import { readdirSync } from "node:fs";
    globalThis.kept = await Cortext.open("kept/a.db");
    const call = Cortext.open("dropped/a.db").then((memory) => memory.remember("Tea"));
    const collector = setInterval(gc, 1);
    console.log((await call).id);
    while (readdirSync("dropped").length > 1) await new Promise((resume) => setTimeout(resume, 1));
    clearInterval(collector);
    await kept.remember("Coffee");`;
  assert.equal(node(script, { cwd }), "1\n");
  assert.deepEqual(readdirSync(join(cwd, "kept")), ["a.db"]);
});

test("workers may end in any way, though only they have loaded the library", () => {
  const script = `${prelude} import { once } from "node:events";
    import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
    if (isMainThread) {
      const run = async (ending) => {
        const worker = new Worker(new URL(import.meta.url), { workerData: ending });
        worker.on("message", () => worker.terminate());
        await once(worker, "exit");
      };
      const endings = ["close", "leave", "exit", "terminate"];
      for (const ending of endings) await run(ending);
      await Promise.all(endings.map(run));
      const memory = await Cortext.open("a.db");
      console.log((await memory.stats({ kind: "awaited" })).memories, (await memory.check()).ok);
      new Worker(new URL(import.meta.url), { workerData: "terminate" }).on("message", () => process.exit());
    } else {
      const memory = await Cortext.open("a.db");
      await memory.remember("Took my tablets.", { kind: "awaited" });
      for (let i = 0; i < 10; i++) memory.remember(new Uint8Array(1000)).catch(() => memory.recall("tablets")).catch(() => {});
      for (let i = 0; i < 10; i++) memory.remember("Note " + i);
      Cortext.open("a.db");
      if (workerData === "close") await memory.close();
      if (workerData === "exit") process.exit();
      if (workerData === "terminate") parentPort.postMessage("now"), setInterval(() => {}, 1000);
    }`;
  assert.equal(node(script), "8 true\n");
});

// A key reaches the engine, and one that failed to arrive makes no plain store.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { Cortext, InvalidError, WrongKeyError } from "cortext-memory";

import { folder } from "./helpers.mjs";

test("a store opens with its key alone", async () => {
  const path = join(folder(), "memory.db");
  let memory = await Cortext.open(path, { passphrase: "correct horse" });
  await memory.remember("The quokka sleeps in the shed.");
  await memory.close();
  assert.ok(!readFileSync(path).includes("quokka"));

  writeFileSync(path + ".key", "correct horse\n");
  memory = await Cortext.open(path, { key_file: path + ".key" });
  assert.match((await memory.recall("Where does the quokka sleep?")).hits[0].text, /shed/);
  await memory.close();
  await assert.rejects(Cortext.open(path), WrongKeyError);
  await assert.rejects(Cortext.open(path, { passphrase: "another horse" }), WrongKeyError);
});

test("an undefined passphrase is refused", async () => {
  const path = join(folder(), "memory.db");
  await assert.rejects(Cortext.open(path, { passphrase: undefined }), InvalidError);
  assert.ok(!existsSync(path));
});

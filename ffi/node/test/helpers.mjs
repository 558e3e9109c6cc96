import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { Cortext } from "cortext-memory";

/** Reads a file of the clone, which run.sh names. */
export const source = (path) => readFileSync(join(process.env.CLONE, path), "utf8");

/** Returns an empty folder from which the package can be imported. */
export const folder = () => resolve(mkdtempSync("scratch-"));

/** Opens a store that is checked and closed when the test ends. */
export async function open(t) {
  const memory = await Cortext.open(join(folder(), "memory.db"));
  t.after(async () => {
    assert.deepEqual((await memory.check()).problems, []);
    await memory.close();
  });
  return memory;
}

/** Runs a script, which must end in time and without an error or a warning, and returns what it printed. */
export function node(script, { name = "script.mjs", cwd = folder(), ...options } = {}) {
  writeFileSync(join(cwd, name), script);
  const run = { cwd, encoding: "utf8", timeout: 100_000, killSignal: "SIGKILL", ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", name], run);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout;
}

/** A red circle on white. */
export function circle(channels) {
  const [width, height] = [96, 64];
  const data = new Uint8ClampedArray(width * height * channels).fill(255);
  for (let i = 0; i < width * height; i++) {
    if (Math.hypot((i % width) - 30, i / width - 30) < 24) data.fill(0, i * channels + 1, i * channels + 3);
  }
  return { data, width, height };
}

export function speak(path) {
  execFileSync("espeak-ng", ["-v", "en-us", "-s", "140", "-w", path, "The meeting is on Friday morning."]);
}

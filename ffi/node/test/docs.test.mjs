// The example, and the code in docs/node.md.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { circle, folder, node, open, source, speak } from "./helpers.mjs";

const chat = source("ffi/node/examples/chat.mjs");

test("each user of the chat has their own memory", () => {
  const said = "ann: My dog is called Bailey.\nann/x: My dog is called Rex.\n";
  const input = `${said}ann: What is my dog called?\nann/x: What is my dog called?\n`;
  const [, ann, other] = node(chat, { input }).split("?\n");
  assert.deepEqual([ann.match(/Bailey|Rex/g), other.match(/Bailey|Rex/g)], [["Bailey"], ["Rex"]]);
});

test("the manual prints what it says", async (t) => {
  const [cwd, memory] = [folder(), await open(t)];
  writeFileSync(join(cwd, "circle.png"), await memory.original((await memory.remember(circle(4))).id));
  speak(join(cwd, "memo.wav"));

  const blocks = Array.from(source("docs/node.md").matchAll(/```js\n(.*?)```/gs), ([, block]) => block);
  const others = blocks.filter((block) => !chat.includes(block));
  assert.equal(others.length, blocks.length - 1);
  const script = others.join("");
  const promised = Array.from(script.matchAll(/^\/\/ -> (.*)/gm), ([, line]) => `${line}\n`);
  assert.equal(node(script, { cwd }), promised.join(""));
});

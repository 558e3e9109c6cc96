// Times recalls through the Node.js package, for tests/bench/bindings.py, which describes what it reads and writes.
import { readFileSync } from "node:fs";
import { Cortext } from "cortext-memory";

const memory = await Cortext.open(process.argv[2]);
const times = [];
for (const line of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const { text, ...query } = JSON.parse(line);
  const start = performance.now();
  await memory.recall(text, query);
  times.push(performance.now() - start);
}
console.log(times.join("\n"));
await memory.close();

// Times calls through the Node.js package, for tests/bench/doors.py, which describes what it reads and writes.
import { createInterface } from "node:readline";
import { Cortext } from "cortext-memory";

const memory = await Cortext.open(process.argv[2]);
const took = [];
for await (const line of createInterface(process.stdin)) {
  if (line === "") {
    console.log(took.splice(0).join("\n"));
    continue;
  }
  const [, method, fields] = line.match(/(\w+) (.*)/);
  const { text, name, id, ids, verdict, ...options } = JSON.parse(fields);
  const subject = [text, name, id, ids?.[0], verdict].filter((value) => value !== undefined);
  const start = performance.now();
  await memory[method](...subject, options);
  took.push(performance.now() - start);
}
await memory.close();

// Remembers each argument but the last, which it asks.
import { readFileSync } from "node:fs";
import { Cortext } from "cortext-memory";

const notes = process.argv.slice(2, -1);
console.log(JSON.parse(readFileSync(new URL("node_modules/cortext-memory/package.json", import.meta.url))).version);
const memory = await Cortext.open();
for (const note of notes) await memory.remember(note);
const { hits } = await memory.recall(process.argv.at(-1), { top: 2 });
for (const hit of hits) console.log(`${hit.id} superseded by ${hit.superseded_by ?? 0}`);
await memory.close();

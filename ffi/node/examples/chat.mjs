// A chat loop in which each user has a memory of their own. Type lines such as "ann: I live in York.".
import { createInterface } from "node:readline";
import { Cortext, scope } from "cortext-memory";

const memory = await Cortext.open("chat.db");
for await (const line of createInterface({ input: process.stdin })) {
  const [user, message] = line.split(/: (.*)/);
  const known = await memory.context(message, { scope: scope("users", user), asker: user });
  console.log(`${user}: ${message}\n${known.text}`); // give both to your language model
  await memory.process(message, { scope: scope("users", user), speaker: user });
}
await memory.close();

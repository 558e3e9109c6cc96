// A URL reaches the PostgreSQL back end, and no error shows its password.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";

import { Cortext, UnavailableError } from "cortext-memory";

test("a database that hangs up is unavailable", async (t) => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const url = `postgres://app:s3cret@127.0.0.1:${server.address().port}/memory`;
  for (const address of [url, new URL(url)]) {
    await assert.rejects(Cortext.open(address), (e) => e instanceof UnavailableError && !e.message.includes("s3cret"));
  }
});

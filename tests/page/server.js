// A real server on a scratch store.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const cli = process.env.CORTEXT_CLI;

export class Server {
  folder = mkdtempSync(join(tmpdir(), "cortext-page-"));
  #flags = ["--db", join(this.folder, "memory.db"), "--json"];
  #process;

  /** Starts it, on the same port as before if it has run. */
  async start(...flags) {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.#process = spawn(cli, [...this.#flags, "serve", "--listen", address, ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const { value } = await createInterface(this.#process.stdout)[Symbol.asyncIterator]().next();
    const { url, token_file } = JSON.parse(value);
    [this.url, this.token] = [url, readFileSync(token_file, "utf8").trim()];
    return this;
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** Runs a command on its store, and returns the first object that it prints. */
  run(...words) {
    return JSON.parse(String(execFileSync(cli, [...this.#flags, ...words], { maxBuffer: Infinity })).split("\n")[0]);
  }

  /** Calls a method as the owner. */
  async call(method, request, data) {
    const body = new FormData();
    body.append("request", JSON.stringify(request));
    if (data) body.append("data", new Blob([data]));
    const response = await fetch(`${this.url}/v1/${method}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${this.token}`, ...(!data && { "Content-Type": "application/json" }) },
      body: data ? body : JSON.stringify(request),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return response.json();
  }

  /** Returns the secret of a new companion's key. */
  companion(name, scope = "personal") {
    return this.run(
      "keys",
      "add",
      name,
      "--scope",
      scope,
      "--companion",
      "--asker",
      "Margaret",
      "--url",
      "https://127.0.0.1",
    ).secret;
  }
}

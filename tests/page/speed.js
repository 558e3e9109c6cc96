// Prints the figures in docs/page.md: SCRIPT=speed.js tests/page/run

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { Server } from "./server.js";

const size = Number(process.env.MEMORIES ?? 100_000);
const people = ["Anna", "Tom", "Priya", "Daniel", "Omar", "Lena", "Kofi"];
const verbs = ["bought", "fixed", "sold", "lost", "found"];
const things = "piano bicycle kettle ticket jacket camera ladder puzzle violin lamp tent".split(" ");
const places = ["York", "Leeds", "Whitby"];

function note(_, i) {
  const pick = (list) => list[i % list.length];
  const text = `I ${pick(verbs)} ${2 + (i % 97)} ${pick(things)}s in ${pick(places)}.`;
  return JSON.stringify({
    text,
    speaker: pick(people),
    time: new Date(Date.UTC(2015, 0, 1, 0, 5 * i)),
    session: `s${Math.floor(i / 12)}`,
  });
}

test.use({ launchOptions: { executablePath: process.env.CHROMIUM } });

test(`the page with ${size} memories`, async ({ page }) => {
  test.setTimeout(0);
  const server = new Server();

  /** Prints how long it takes to appear, and each request's time. */
  async function measure(name, action, selector) {
    await page.evaluate(() => performance.clearResourceTimings());
    const start = Date.now();
    await action();
    await page.locator(selector).first().waitFor();
    const elapsed = Date.now() - start;
    const timings = await page.evaluate(() => performance.getEntriesByType("resource").map((r) => r.toJSON()));
    const requests = timings.filter((r) => r.name.includes("/v1/"));
    const times = requests.map((r) => `${r.name.split("/v1/")[1]} ${Math.round(r.responseEnd - r.requestStart)}`);
    console.log(`${name}: ${elapsed} ms (${times.join(", ")})`);
  }
  const click = (role, name) => () => page.getByRole(role, { name }).first().click();

  try {
    const notes = join(server.folder, "notes.jsonl");
    writeFileSync(notes, Array.from({ length: size }, note).join("\n"));
    server.run("remember", "--no-revise", "--jsonl", notes);
    for (const scope of ["/", "personal"]) server.run("topics", "--scope", scope);
    await server.start("--read-only"); // or it would be busy consolidating
    await page.goto(`${server.url}/sign-in#${server.token}`);
    await page.locator("article").first().waitFor();

    await measure("load", () => page.reload(), "article");
    await measure("earlier", click("button", "Show earlier"), "article >> nth=79");
    await measure("open", click("button", "Open:"), ".steps");
    await page.keyboard.press("Escape");
    for (const thing of ["piano", "violin", "tent"]) {
      await measure("search", () => page.getByRole("searchbox").fill(`who sold a ${thing}`), `mark:text("${thing}")`);
    }
    await page.getByRole("searchbox").clear();
    await page.locator(".thread").first().waitFor();
    await measure("pictures", click("radio", "Pictures"), ".state");
    await measure("scopes", click("button", "Scope"), ".scopes");
    await page.keyboard.press("Escape");
    await measure("activity", click("link", "Activity"), ".gauges");
    await measure("topics", click("link", "Topics"), ".shelf");
    await measure("topic", click("link", "York"), ".graph");
  } finally {
    await server.remove();
  }
});

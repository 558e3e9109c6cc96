// Every test gets a furnished server, and fails on a script error, a breach of the content policy or a request to another host.

import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { furnish, speech } from "./household.js";
import { Server } from "./server.js";

export { expect };

export const test = base.extend({
  // The microphone hears one question, and then silence.
  launchOptions: [
    async ({}, use) => {
      const heard = join(tmpdir(), `cortext-microphone-${process.pid}.wav`);
      writeFileSync(heard, speech(["Who has the spare key?"], 30));
      await use({
        executablePath: process.env.CHROMIUM,
        args: [
          "--use-fake-device-for-media-stream",
          "--use-fake-ui-for-media-stream",
          `--use-file-for-fake-audio-capture=${heard}%noloop`,
        ],
      });
      rmSync(heard);
    },
    { scope: "worker" },
  ],

  server: [
    async ({ browser }, use) => {
      const server = await new Server().start();
      try {
        await furnish(server, browser);
        await use(server);
      } finally {
        await server.remove();
      }
    },
    { scope: "worker", timeout: 180_000 },
  ],

  baseURL: ({ server }, use) => use(server.url),

  page: async ({ page, server }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`a script opened ${dialog.type()}`) && dialog.dismiss());
    page.on(
      "console",
      (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    // Chromium draws its own controls from data: addresses.
    page.on(
      "request",
      (request) =>
        request.url().startsWith(`${server.url}/`) || request.url().startsWith("data:") || faults.push(request.url()),
    );
    await use(Object.assign(page, { faults }));
    expect(faults).toEqual([]);
  },

  /** Signs in, as the owner unless given a key, and goes to a place. */
  open: ({ page, server }, use) =>
    use(async (place = "", secret = server.token) => {
      await page.goto(`/sign-in#${secret}`);
      await page.locator("#rail nav, #today h1").waitFor();
      if (place) await page.goto(place);
      await settled(page);
    }),
});

export const settled = (page) => expect(page.locator('[aria-busy="true"]')).toHaveCount(0);

export const entry = (page, text) =>
  page.getByRole("article").filter({ has: page.locator(".body > .words", { hasText: text }) });

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** Expects no breach of WCAG 2.2 AA that axe can find, and nothing wider than the screen. */
export async function expectAccessible(page) {
  await settled(page);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const rules = {
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    resultTypes: ["violations"],
    preload: false,
  };
  const { violations } = await page.evaluate((options) => window.axe.run(options), rules);
  expect
    .soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)))
    .toEqual([]);
  const overflow = () =>
    [document.documentElement, ...document.querySelectorAll("dialog")]
      .filter((e) => e.scrollWidth > e.clientWidth)
      .map((e) => e.tagName);
  expect.soft(await page.evaluate(overflow)).toEqual([]);
}

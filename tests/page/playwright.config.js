import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  outputDir: join(tmpdir(), "cortext-page-results"),
  // The manual's pictures and figures are made only when asked for.
  testMatch: process.env.SCRIPT ?? "*.test.js",
  use: { locale: "en-GB", timezoneId: "Europe/London", reducedMotion: "reduce", actionTimeout: 20_000 },
});

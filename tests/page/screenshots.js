// Makes the pictures in docs: SCRIPT=screenshots.js tests/page/run

import { join } from "node:path";
import { expect, press, test } from "./fixtures.js";

const path = (name) => join(import.meta.dirname, "../../docs", name);

test("the page", async ({ page, open }) => {
  await page.setViewportSize({ width: 1200, height: 930 });
  await open("/#scope=personal");
  await expect(page.locator(".picture")).toHaveJSProperty("naturalWidth", 600);
  await page.screenshot({ path: path("page.png") });
});

test("the companion view", async ({ page, open, server }) => {
  await page.setViewportSize({ width: 1024, height: 720 });
  await open("", server.companion("tablet"));
  await press(page, "Speak");
  await expect(page.getByRole("status")).toContainText("Priya");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path("companion.png") });
});

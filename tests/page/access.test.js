import { entry, expect, expectAccessible, press, test } from "./fixtures.js";

for (const [name, width, colorScheme] of [
  ["a desk", 1200, "light"],
  ["a desk", 1200, "dark"],
  ["a phone", 320, "light"],
  ["a phone", 390, "dark"],
]) {
  test(`every view meets WCAG AA on ${name}, ${colorScheme}`, async ({ page, open }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.goto("/");
    await page.getByText("You are signed out").waitFor();
    await expectAccessible(page);

    await open("/#scope=personal");
    const ask = (question) =>
      page
        .getByRole("textbox")
        .fill(question)
        .then(() => press(page, "Ask"));
    const escape = () => page.keyboard.press("Escape");
    for (const [go, landmark] of [
      [() => {}, ".thread"],
      [() => page.getByRole("searchbox").fill("vet"), ".reasons"],
      [() => entry(page, "has moved").click(), ".steps"],
      [() => press(page, "Forget"), ".quote"],
      [
        () =>
          escape()
            .then(() => press(page, "Close"))
            .then(() => press(page, "Add a memory")),
        "textarea",
      ],
      [() => escape().then(() => page.getByRole("button", { name: "Scope" }).click()), ".scopes"],
      [() => escape().then(() => page.getByRole("link", { name: "Topics" }).click()), ".shelf"],
      [() => page.getByRole("link", { name: /^Anna/ }).click(), ".graph"],
      [() => page.getByRole("link", { name: "Activity" }).click(), ".gauges"],
      [() => page.getByRole("link", { name: "Companion" }).click(), "#today h1"],
      [() => ask("Who has the spare key?"), "#reply.answer"],
    ]) {
      await go();
      await page.locator(landmark).first().waitFor();
      await expectAccessible(page);
    }
  });
}

test("the keyboard alone can search, open a memory and walk the graph", async ({ page, open }) => {
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; presses < 40 && !(await target.evaluate((e) => e === document.activeElement)); presses++)
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
    await expect(target).toHaveCSS("outline-style", "solid");
    await page.keyboard.press("Enter");
  };
  await open("/#scope=personal");
  await page.keyboard.type("/spare key");
  await expect(page.getByRole("searchbox")).toHaveValue("spare key");
  const hit = page.locator(".hits").getByRole("button", { name: /^Open: Our neighbour Priya/ });
  await tabTo(hit);
  await expect(page.getByRole("dialog")).toContainText("spare key");
  await page.keyboard.press("Escape");
  await expect(hit).toBeFocused();

  await tabTo(page.getByRole("link", { name: "Topics" }));
  await tabTo(page.getByRole("link", { name: /^Anna/ }));
  await tabTo(
    page
      .getByRole("list", { name: "Mentioned with Anna" })
      .getByRole("link", { name: "York, 2 shared memories, a place" }),
  );
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("York");
});

test("nothing moves unless motion is welcome", async ({ page, open }) => {
  await open("/#scope=personal");
  await entry(page, "has moved").click();
  await expect(page.getByRole("dialog")).toHaveCSS("animation-name", "none");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await expect(page.getByRole("dialog")).toHaveCSS("animation-name", "slide");
});

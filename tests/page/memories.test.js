import { entry, expect, expectAccessible, press, settled, test } from "./fixtures.js";
import { picture } from "./household.js";

const search = (page, text) => page.getByRole("searchbox", { name: "Search memories" }).fill(text);

test("the timeline shows days, conversations, corrections, media and what was overheard", async ({ page, open }) => {
  await open("/#scope=personal");
  await expect(entry(page, "has moved").locator(".struck")).toContainText("Tuesday at 9am");
  await expect(entry(page, "Tuesday at 9am")).toContainText(/Out of date.*Corrected by.*Thursday at 2pm/);
  await expect(entry(page, "window cleaner")).toContainText("Overheard");
  await expect(page.getByText("Overheard")).toHaveCount(1);
  await expect(page.locator(".thread")).toContainText(/Birthday plans.*your birthday.*Fish and chips/);
  await expect(entry(page, "lighthouse").getByRole("img")).toHaveJSProperty("naturalWidth", 600);

  await entry(page, "Fish and chips").click();
  await expect(page.getByRole("dialog")).toContainText(/In the conversation.*your birthday/);
  await press(page, "Close");

  await page.getByRole("radio", { name: "Audio" }).check();
  await expect(page.getByRole("article")).toHaveText([/prescription/]);
});

test("the timeline does not strike out a note that still holds in part", async ({ page, open, server }) => {
  const note = (text, more) => server.call("remember", { scope: "partly", text, no_revise: true, ...more });
  const old = await note("Mum takes aspirin and metformin.");
  await note("Mum's aspirin was changed to clopidogrel.", { replaces: old.id });
  await open("/#scope=partly");
  await expect(page.locator(".replaced")).toContainText(/Updates part of.*metformin/);
  await expect(page.locator(".struck")).toHaveCount(0);
});

test("the timeline pages by cursor, and asks for nothing that reads the whole store", async ({
  page,
  open,
  server,
}) => {
  const notes = Array.from({ length: 90 }, (_, i) => ({
    scope: "paged",
    text: `Lap ${i}`,
    time: new Date(Date.UTC(2025, 0, 1, i)).toISOString(),
    no_revise: true,
  }));
  await server.call("remember_all", { notes });
  const routes = new Set();
  page.on("request", (request) => routes.add(/\/v1\/(\w+)/.exec(request.url())?.[1]));
  await open("/#scope=paged");
  await expect(page.getByRole("article")).toHaveCount(40);
  await press(page, "Show earlier");
  await expect(page.getByRole("button", { name: "Open: Lap 49" })).toBeFocused();
  await press(page, "Show earlier");
  await expect(page.locator(".entry .words")).toHaveText(notes.map((note) => note.text).reverse());
  await expect(page.locator(".day h2")).toHaveText([4, 3, 2, 1].map((day) => new RegExp(`^${day} January 2025`)));

  await page.getByLabel("Up to").fill("2025-01-01");
  await expect(page.locator(".entry .words").first()).toHaveText("Lap 23");
  expect([...routes].filter((route) => route && route !== "memories").sort()).toEqual([
    "corrections",
    "list",
    "me",
    "session",
  ]);
});

test("a search puts the correction first, and gives its reasons", async ({ page, open }) => {
  await open();
  await page.getByRole("searchbox").pressSequentially("when is the vet");
  const first = page.locator(".hits").getByRole("article").first();
  await expect(first).toContainText(/Thursday at 2pm.*Replaces what Anna said.*Tuesday at 9am.*match.*has “vet”/);
  await expect(first.locator("mark")).toHaveText(["vet"]);
  await expect(entry(page, "Tuesday at 9am")).toHaveCount(0);

  await search(page, "quantum chromodynamics");
  await expect(page.getByRole("heading", { name: "Nothing matches" })).toBeVisible();
});

test("a search hides no link of a chain of corrections", async ({ page, open, server }) => {
  for (const code of [1111, 2222, 3333])
    await server.call("remember", { scope: "chain", key: "gate", text: `The gate code is ${code}.` });
  await open("/#scope=chain");
  await search(page, "gate code");
  await expect(page.locator(".hits")).toContainText(/3333.*2222.*Out of date.*1111/);
});

test("a late answer never overwrites a newer one", async ({ page, open }) => {
  await open();
  // The reply itself is held back, so that cancelling the request cannot be what saves the page.
  await page.evaluate(() => {
    const send = fetch;
    window.fetch = async (url, init) => {
      const response = await send(url, { ...init, signal: undefined });
      if (String(init.body).includes("spare key")) await new Promise((resolve) => (window.release = resolve));
      return response;
    };
  });
  await search(page, "spare key");
  await expect.poll(() => page.evaluate(() => "release" in window)).toBe(true);
  await search(page, "reading glasses");
  await expect(page.locator(".hits")).toContainText("top drawer");
  await page.evaluate(() => window.release());
  await page.waitForTimeout(500);
  await expect(page.locator(".hits").getByRole("article").first()).toContainText("top drawer");
});

test("a recording plays from the passage that matches", async ({ page, open }) => {
  await open();
  await search(page, "is the prescription ready");
  const player = page.locator(".hits audio");
  await expect.poll(() => player.evaluate((audio) => audio.currentTime)).toBeGreaterThan(6);
  const start = await player.evaluate((audio) => audio.play().then(() => audio.currentTime));
  await expect.poll(() => player.evaluate((audio) => audio.currentTime)).toBeGreaterThan(start);
});

test("a long text shows the passage that matches, whatever its alphabet", async ({ page, open, server }) => {
  const text = `${"Καλημέρα 🌞 κόσμε. ".repeat(60)}The boiler was serviced in March. ${"Ωραία μέρα σήμερα. ".repeat(60)}`;
  await server.call("remember", { scope: "long", text });
  await open("/#scope=long");
  await search(page, "when was the boiler serviced");
  await expect(page.locator(".hits .words")).toHaveText(/^… [^\uFFFD]*boiler was serviced in March[^\uFFFD]* …$/);
});

test("add, correct, unlink and forget", async ({ page, open, server }) => {
  const stored = async () =>
    (await server.call("list", { scope: "mend" })).memories.map((m) => [m.text, m.speaker, "superseded_by" in m]);
  await open("/#scope=mend");
  await expect(page.getByRole("heading", { name: "Nothing is remembered here yet" })).toBeVisible();

  await press(page, "Add a memory");
  await page.getByLabel("Said by").fill("Tom");
  await press(page, "Remember");
  await expect(page.getByRole("alert")).toHaveText("The text is empty.");
  await page.getByLabel("Note or caption").fill("The bins go out on Monday.");
  await press(page, "Remember");
  await entry(page, "Monday").click();

  await press(page, "Correct");
  await page.getByLabel("What is true now").fill("The bins go out on Wednesday.");
  await press(page, "Save correction");
  await expect(entry(page, "Wednesday")).toContainText(/Replaces.*Monday/);
  expect(await stored()).toEqual([
    ["The bins go out on Wednesday.", "Tom", false],
    ["The bins go out on Monday.", "Tom", true],
  ]);

  await entry(page, "Wednesday").click();
  await press(page, "Not a correction?");
  await press(page, "Keep both");
  await expect(page.getByText("Out of date")).toHaveCount(0);

  await press(page, "Forget");
  await page.keyboard.press("Enter"); // which is on Cancel
  await expect(page.getByRole("dialog", { name: "Forget this for good?" })).toHaveCount(0);
  expect(await stored()).toHaveLength(2);
  await press(page, "Forget");
  await press(page, "Forget for good");
  await expect(page.getByRole("article")).toHaveText([/Monday/]);
  expect(await stored()).toEqual([["The bins go out on Monday.", "Tom", false]]);
});

test("add a picture, and a recording from the microphone", async ({ page, open, browser }) => {
  await open("/#scope=album");
  await press(page, "Add a memory");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "coast.png", mimeType: "image/png", buffer: await picture(browser) });
  await press(page, "Remember");
  await expect(page.locator(".picture")).toHaveJSProperty("naturalWidth", 600);

  await press(page, "Add a memory");
  await press(page, "Record");
  await page.getByRole("button", { name: "Stop recording" }).waitFor();
  await page.waitForTimeout(4000);
  await press(page, "Remember");
  await expect(entry(page, "spare key").locator("audio")).toBeVisible();
});

test("the scope can be chosen, and survives a reload", async ({ page, open }) => {
  await open();
  await page.getByRole("button", { name: "Scope All scopes" }).click();
  await page.getByRole("link", { name: "work 1 memory" }).click();
  await expect(page.getByRole("article")).toHaveText([/work\/acme.*quarterly report/]);
  await page.reload();
  await expect(page.getByRole("article")).toHaveText([/quarterly report/]);
});

test("a topic shows what a corrected note still holds, and the list keeps up", async ({ page, open, server }) => {
  const remember = (text, more) => server.call("remember", { scope: "doses", text, no_revise: true, ...more });
  const old = await remember("Mum takes warfarin 5 mg at 6pm and ramipril in the morning.", { speaker: "Tom" });
  await remember("Mum now takes warfarin 3 mg at 6pm.", { replaces: old.id });
  await open("/#view=topics&scope=doses");
  await page.getByRole("link", { name: /^Mum/ }).click();
  const beneath = entry(page, "warfarin 3 mg").getByRole("blockquote");
  await expect(beneath).toContainText(/^Updates part of what Tom said on .*ramipril in the morning/);
  await expect(beneath.locator(".words")).toHaveCSS("text-decoration-line", "none");
  await expectAccessible(page);

  await page.getByRole("link", { name: "All topics" }).click();
  await page.locator(".shelf").first().waitFor();
  await remember("Mum saw Dr Patel.");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(page.getByRole("link", { name: /^Dr Patel/ })).toBeVisible();
});

test("a topic's lines neither wait for its graph nor fail with it", async ({ page, open }) => {
  await open("/#view=topics&scope=personal");
  const held = new Promise((hold) => page.route("/v1/graph", hold, { times: 1 }));
  await page.getByRole("link", { name: /^Bailey/ }).click();
  await expect(entry(page, "Thursday at 2pm")).toBeVisible();
  await (await held).abort();
  await expect(page.getByRole("alert")).toContainText("can’t be reached");
  await expect(entry(page, "Thursday at 2pm")).toBeVisible();
  await press(page, "Try again");
  await expect(page.locator(".graph")).toContainText("Anna");
});

test("topics lead to their evidence, and the gauges to a consolidation", async ({ page, open }) => {
  await open("/#view=topics&scope=personal");
  await page.getByRole("link", { name: /^Bailey/ }).click();
  await expect(page.getByRole("main")).toContainText("Thursday at 2pm");
  await expect(page.getByRole("main")).not.toContainText("Tuesday at 9am");
  await entry(page, "Thursday at 2pm").click();
  await expect(page.getByRole("dialog")).toContainText(/How it changed.*Tuesday at 9am/);
  await press(page, "Close");

  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.locator(".gauge").first()).toContainText(/Focus.*0\.70/);
  await press(page, "Consolidate now");
  await expect(page.locator("#notice")).toContainText("Done.");
  await settled(page);
  await expect(page.getByRole("main")).toContainText(/The last pass finished.*Nothing is waiting/);
});

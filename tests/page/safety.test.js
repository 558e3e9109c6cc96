import { entry, expect, press, test } from "./fixtures.js";
import { picture } from "./household.js";

const markup = `<img src=x onerror=alert(1)><script>alert(1)</script>"'><svg onload=alert(1)>`;

test("stored text is only ever text", async ({ page, open, server }) => {
  const labels = {
    scope: "<b>hostile",
    speaker: markup,
    session: markup,
    source: markup,
    tags: [markup],
    meta: { [markup]: markup },
  };
  const { id } = await server.call("remember", { text: `The shed key is lost. ${markup}`, ...labels });
  await server.call("remember", { text: `The shed key is in the jar. ${markup}`, replaces: id, ...labels });
  const expectText = async (within) => {
    await expect(within).toContainText(markup);
    await expect(page.locator("body :is(script, b, [onerror], [onload])")).toHaveCount(0);
  };
  const scope = encodeURIComponent(labels.scope);

  await open(`/#scope=${scope}`);
  await expectText(page.locator(".thread"));
  await page.getByRole("searchbox").fill("shed key script");
  await expectText(page.locator(".hits"));
  await entry(page, "jar").click();
  await expectText(page.getByRole("dialog"));
  await page.goto(`/#${new URLSearchParams({ view: "topics", scope: labels.scope, topic: markup })}`);
  await expectText(page.getByRole("heading", { level: 1 }));
  await page.goto(`/companion#scope=${scope}`);
  await page.getByRole("textbox").fill(`Where is the shed key? ${markup}`);
  await press(page, "Ask");
  await expect(page.locator("#reply.answer, #reply.none")).toBeVisible();
  await expectText(page.getByRole("status"));
});

test("the browser refuses markup from a string, even from the page's own code", async ({ page, open }) => {
  for (const place of ["/", "/companion"]) {
    await open(place);
    await expect(page.evaluate(() => (document.body.innerHTML = "<b>"))).rejects.toThrow("TrustedHTML");
    await expect(page.evaluate(() => trustedTypes.createPolicy("default", {}))).rejects.toThrow("disallowed");
  }
  await page.goto("about:blank");
  expect(page.faults.splice(0)).not.toEqual([]);
});

test("an upload never runs", async ({ page, open, server, browser }) => {
  const script = "<script>alert(1)</script>";
  const upload = async (name, mimeType, buffer) => {
    await page.locator("input[type=file]").setInputFiles({ name, mimeType, buffer });
    await press(page, "Remember");
  };
  await open("/#scope=uploads");
  for (const [name, type, content] of [
    ["a.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`],
    ["b.png", "image/png", `<!doctype html>${script}`],
  ]) {
    await press(page, "Add a memory");
    await upload(name, type, Buffer.from(content));
    await expect(page.getByRole("alert")).not.toBeEmpty();
    await press(page, "Cancel");
  }

  // A real picture with a script after it, which claims to be a web page.
  await press(page, "Add a memory");
  await upload("c.html", "text/html", Buffer.concat([await picture(browser), Buffer.from(script)]));
  await expect(page.getByRole("article")).toHaveCount(1);
  const {
    memories: [{ id }],
  } = await server.call("list", { scope: "uploads" });
  const headers = (await page.request.get(`/v1/memories/${id}/original`)).headers();
  expect(headers).toMatchObject({ "content-type": "image/png", "x-content-type-options": "nosniff" });
  expect(headers["content-security-policy"]).toContain("sandbox");
});

test("a read-only key is offered nothing that writes, and sees only its scope", async ({ page, open, server }) => {
  await open("", server.run("keys", "add", "reader", "--scope", "personal", "--read-only").secret);
  await expect(page.getByRole("banner")).toContainText("read-only");
  await expect(page.getByRole("banner").getByRole("button")).toHaveText([/personal/, "Sign out"]);
  await entry(page, "has moved").click();
  await expect(page.getByRole("dialog").getByRole("button")).toHaveText(["", /Tuesday at 9am/]);
  await press(page, "Close");
  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.locator(".gauge")).toHaveCount(5);
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  await page.goto("/#scope=work");
  await expect(page.getByRole("alert")).toContainText("That didn’t work");
  await expect(page.getByRole("article")).toHaveCount(0);
});

test("signing out leaves nothing on the screen", async ({ page, open }) => {
  await open();
  await press(page, "Sign out");
  await expect(page.getByRole("alert")).toContainText("You are signed out");
  await expect(page.getByRole("article")).toHaveCount(0);
  await page.getByRole("link", { name: "Sign in" }).click();
  await expect(page).toHaveURL("/sign-in");
});

test("a lost server is not an empty result, and loses nothing that was typed", async ({ page, open, server }) => {
  await open("/#scope=outage");
  await server.stop();
  try {
    await page.getByRole("searchbox").fill("milk");
    await expect(page.getByRole("alert")).toContainText("The server can’t be reached");
    await press(page, "Add a memory");
    await page.getByLabel("Note or caption").fill("Buy oat milk.");
    await press(page, "Remember");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("can’t be reached");
  } finally {
    await server.start();
  }
  await press(page, "Remember");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Sign in again in another tab");
  const tab = await page.context().newPage();
  await tab.goto(`/sign-in#${server.token}`);
  await tab.waitForURL("/");
  await press(page, "Remember");
  await expect(entry(page, "Buy oat milk.")).toBeVisible();
});

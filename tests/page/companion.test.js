import { expect, expectAccessible, press, test } from "./fixtures.js";

async function ask(page, question) {
  await page.getByLabel("What would you like to know?").fill(question);
  await page.keyboard.press("Enter");
}

test("a companion's link leads to one box, which gives one answer or none", async ({ page, open, server }) => {
  await open("", server.companion("typing"));
  await expect(page).toHaveURL("/companion");
  await expect(page.getByRole("link")).toHaveCount(0);
  await expect(page.getByRole("button")).toHaveText(["Ask", "Speak"]);

  await ask(page, "When does the vet see Bailey?");
  await expect(page.getByRole("status")).toContainText(
    /You asked: When does the vet see Bailey.*moved Bailey to Thursday/,
  );
  await ask(page, "When is the quarterly report due?"); // which another scope knows
  await expect(page.locator(".said")).toHaveText("I don’t have a note about that.");
});

test("a note that is partly out of date stands apart from the answer", async ({ page, open, server }) => {
  const remember = (text, more) => server.call("remember", { scope: "tablets", text, no_revise: true, ...more });
  const old = await remember("Anna takes warfarin 5 mg at 6pm and ramipril in the morning.");
  await remember("Anna now takes warfarin 3 mg at 6pm.", { replaces: old.id });
  await open("", server.companion("doses", "tablets"));
  await ask(page, "What does Anna take?");
  await expect(page.locator(".said")).toHaveText("“Anna now takes warfarin 3 mg at 6pm.”");
  await expect(page.locator(".older")).toHaveText(/^An older note, which is partly out of date: .*5 mg.*ramipril/);
  await expectAccessible(page);

  for (const cause of ["penicillin", "peanuts"]) await remember(`Anna is allergic to ${cause}.`);
  await ask(page, "What is Anna allergic to?");
  await expect(page.locator(".said")).toHaveText([/^“Anna is allergic/, /^Another note: .*allergic/]);
});

test("a spoken question stops by itself, goes to the server as 16 kHz WAV, and is answered in a local voice", async ({
  page,
  open,
  server,
}) => {
  await page.addInitScript(() => {
    window.SpeechRecognition = window.webkitSpeechRecognition = undefined;
    window.SpeechSynthesisUtterance = class {
      constructor(text) {
        this.text = text;
      }
    };
    speechSynthesis.getVoices = () => [
      { name: "cloud", lang: "en-GB", default: true },
      { name: "device", lang: "en-US", localService: true },
    ];
    speechSynthesis.speak = (utterance) => (window.spoken = [utterance.voice.name, utterance.text]);
    const [send, open] = [fetch, navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices)];
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.microphone = await open(wanted));
    window.fetch = (url, init) => ((window.sent = init.body?.get?.("data") ?? window.sent), send(url, init));
  });
  await open("", server.companion("speaking"));
  await press(page, "Speak");
  await expect(page.getByRole("status")).toHaveText("I’m listening…");
  await expect(page.getByRole("status")).toContainText(/I heard: Who has the spare key.*Priya/i);

  const { rate, seconds, live, spoken } = await page.evaluate(async () => ({
    rate: new DataView(await sent.arrayBuffer()).getUint32(24, true),
    seconds: sent.size / 32_000,
    live: microphone.active,
    spoken,
  }));
  expect({ rate, live, spoken }).toEqual({
    rate: 16_000,
    live: false,
    spoken: ["device", expect.stringContaining("Priya")],
  });
  expect(seconds).toBeLessThan(8);
});

test("silence and a refused microphone are not taken for a question", async ({ page, open, server }) => {
  await open("", server.companion("silent"));
  await page.evaluate(
    () => (navigator.mediaDevices.getUserMedia = async () => new AudioContext().createMediaStreamDestination().stream),
  );
  await press(page, "Speak");
  await press(page, "Done");
  await expect(page.locator(".said")).toHaveText("I didn’t hear a question.");

  await page.evaluate(
    () => (navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"))),
  );
  await press(page, "Speak");
  await expect(page.locator(".said")).toHaveText("I can’t use the microphone.");
});

test("the date keeps up overnight, and no answer outlasts two minutes or the day", async ({ page, open, server }) => {
  const [header, reply] = [page.getByRole("banner"), page.getByRole("status")];
  await page.clock.install({ time: "2030-03-30T20:00:00Z" });
  await open("", server.companion("overnight"));
  await expect(header).toHaveText(/^Saturday evening30 March 2030 8:0\d\spm$/);
  await ask(page, "Who has the spare key?");
  await expect(reply).toContainText("Priya");
  await page.clock.runFor("01:05");
  await expect(reply).toContainText("Priya");
  await page.clock.runFor("01:00");
  await expect(reply).toBeEmpty();

  await page.clock.setFixedTime("2030-03-30T23:59:50Z");
  await ask(page, "Who has the spare key?");
  await expect(reply).toContainText("Priya");
  await page.clock.setFixedTime("2030-03-31T00:00:01Z");
  await expect(header).toHaveText(/^Sunday, before dawn31 March 2030 12:00\sam$/);
  await expect(reply).toBeEmpty();

  // The tablet sleeps, and the clocks go forward meanwhile.
  await page.getByRole("textbox").fill("Where is");
  await page.clock.setFixedTime("2030-03-31T07:30:00Z");
  await expect(header).toHaveText(/^Sunday morning31 March 2030 8:30\sam$/);
  await expect(page.getByRole("textbox")).toHaveValue("");
});

test("a lost server, a fault or a revoked key never looks like no note", async ({ page, open, server }) => {
  const said = page.locator(".said");
  const lost = "I can’t check your notes just now.";
  await page.clock.install();
  await open("", server.companion("outage"));
  await server.stop();
  try {
    await page.clock.runFor("01:01");
    await expect(said).toHaveText(lost);
    await ask(page, "Who has the spare key?");
    await expect(said).toHaveText(lost);
    await expectAccessible(page);
  } finally {
    await server.start();
  }
  await ask(page, "Who has the spare key?");
  await expect(said).toContainText("Priya");

  for (const response of [
    { status: 500, json: { error: "damaged" } },
    { status: 200, body: "<h1>Hotel Wi-Fi</h1>" },
    { status: 200, json: {} },
  ]) {
    await page.route("/v1/ask", (route) => route.fulfill(response), { times: 1 });
    await ask(page, "Who has the spare key?");
    await expect(said).toHaveText(lost);
  }

  server.run("keys", "revoke", "outage");
  await ask(page, "Who has the spare key?");
  await expect(said).toHaveText("I can’t open your notes.");
});

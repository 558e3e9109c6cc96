// A made-up household's memories, with the picture and the speech that they need.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Returns a WAV file of sentences, each followed by a silence. */
export function speech(sentences, seconds) {
  const voices = sentences.flatMap((text) => ["-f", "lavfi", "-i", `flite=voice=rms:text='${text}'`]);
  const padded = sentences.map((_, i) => `[${i}]apad=pad_dur=${seconds}[p${i}];`).join("");
  const joined = `${sentences.map((_, i) => `[p${i}]`).join("")}concat=n=${sentences.length}:v=0:a=1`;
  const file = join(tmpdir(), `cortext-speech-${process.pid}.wav`);
  execFileSync("ffmpeg", ["-v", "error", "-y", ...voices, "-filter_complex", padded + joined, "-bitexact", file]);
  const wav = readFileSync(file);
  rmSync(file);
  return wav;
}

const lighthouse = `<body style="margin:0"><svg viewBox="0 0 600 340" style="display:block">
  <rect width="600" height="340" fill="#f4d9b0"/><rect y="110" width="600" height="120" fill="#f2c79a"/>
  <circle cx="150" cy="190" r="52" fill="#e98a5b"/><rect y="205" width="600" height="135" fill="#3f7f86"/>
  <path d="M100 222h100M118 240h64M136 258h28" stroke="#f2c79a" stroke-width="5" stroke-linecap="round"/>
  <path d="M270 340q50-110 150-118t180 10v108z" fill="#2c4a45"/><path d="M432 228l10-130h36l10 130z" fill="#fffaf0"/>
  <path d="M437 165l2-27h42l2 27zM433 215l2-25h50l2 25z" fill="#b9442a"/><path d="M445 74h30v24h-30z" fill="#ffe9a3"/>
  <path d="M438 75l22-20 22 20zM436 96h48v6h-48z" fill="#2c4a45"/>
  <path d="M250 90q10-12 20 0q10-12 20 0M305 62q8-10 16 0q8-10 16 0" fill="none" stroke="#2c4a45" stroke-width="3" stroke-linecap="round"/></svg>`;

/** Returns a PNG of a lighthouse. */
export async function picture(browser) {
  const page = await browser.newPage({ viewport: { width: 600, height: 340 } });
  await page.setContent(lighthouse);
  const png = await page.screenshot();
  await page.close();
  return png;
}

/** Returns a time of day in UTC, some days ago. */
const at = (daysAgo, time) => `${new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10)}T${time}:00Z`;

export async function furnish(server, browser) {
  const remember = (time, speaker, text, more, data) =>
    server.call("remember", { time, speaker, text, no_revise: true, ...more }, data);
  await remember(at(12, "09:10"), "Tom", "Your reading glasses are in the top drawer of the hall table.");
  await remember(at(11, "10:00"), "Tom", "My sister Anna lives in York with her husband Daniel.");
  await remember(at(11, "10:05"), "Tom", "On Sundays Anna takes Bailey to the park with Priya.");
  await remember(
    at(10, "15:30"),
    "Tom",
    "Our dog Bailey is allergic to bee stings, so Anna keeps his tablets in her car.",
  );
  await remember(at(9, "12:00"), "Tom", "Last summer Anna and Daniel rented a cottage in Whitby.");
  await remember(at(8, "12:00"), "Tom", "Our neighbour Priya has the spare key, and rings Anna if anything is wrong.");
  await remember(at(7, "12:00"), "Tom", "I told Daniel that Anna is driving back to York after lunch.");
  const old = await remember(at(6, "11:20"), "Anna", "The vet sees Bailey on Tuesday at 9am.");
  const voicemail = [
    "Hello, this is the pharmacy calling.",
    "We are closed on Monday.",
    "Your prescription is ready to collect.",
  ];
  await remember(at(3, "14:05"), undefined, "", {}, speech(voicemail, 2));
  await remember(at(2, "16:40"), undefined, "The window cleaner said he might come on Friday.", {
    overheard: true,
    source: "microphone",
  });
  await remember(at(2, "18:02"), "Anna", "What would you like to do for your birthday?", { session: "Birthday plans" });
  await remember(at(2, "18:03"), "Margaret", "Fish and chips by the harbour, like we used to.", {
    session: "Birthday plans",
  });
  await remember(at(1, "15:12"), "Anna", "The lighthouse at Whitby, on our evening walk.", {}, await picture(browser));
  await remember(at(1, "17:45"), "Anna", "The vet has moved Bailey to Thursday at 2pm.", { replaces: old.id });
  await remember(at(20, "09:00"), "Tom", "The quarterly report is due on the last Friday of March.", {
    scope: "work/acme",
  });
}

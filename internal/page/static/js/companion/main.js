// The companion view: today's date, one question and one answer.

import { askedBy, call, failedWith, whoAmI } from "../api.js";
import { byId, fill } from "../dom.js";
import { icon } from "../icons.js";
import { canRecord } from "../recorder.js";
import { currentPlace, oneScope } from "../route.js";
import { listen } from "./listen.js";
import { clear, hasExpired, lifeMS, show, trouble } from "./reply.js";
import { showToday } from "./today.js";
import { hush, say } from "./voice.js";

/** @typedef {import("./reply.js").Reply} Reply */

const answerMS = 75_000;
const checkMS = 60_000;

/** @type {Reply} */
const unheard = { kind: "trouble", text: "I didn’t hear a question.", more: "Press Speak and try again, or type it." };

const box = /** @type {HTMLInputElement} */ (byId("question"));
const speak = byId("speak");
let typedAt = 0;
/** The question under way or on the screen, if there is one. @type {AbortController | undefined} */
let turn;
/** @type {(() => void) | undefined} */
let stopListening;

function endTurn() {
  turn?.abort();
  turn = undefined;
  hush();
  clear();
}

/**
 * Ends any earlier question, so that its reply can't be taken for this one's.
 * @param {(signal: AbortSignal) => Promise<Reply>} answer
 */
async function takeTurn(answer, { aloud = false } = {}) {
  endTurn();
  const { signal } = (turn = new AbortController());
  const reply = await answer(signal).catch(trouble);
  if (signal.aborted) return;
  show(reply);
  if (aloud) say(`${reply.text} ${reply.more ?? ""}`);
}

/** @param {string | Blob} question @param {AbortSignal} ended @returns {Promise<Reply>} */
async function ask(question, ended) {
  ended.throwIfAborted();
  const [text, data] = typeof question === "string" ? [question] : [undefined, question];
  show({ kind: "wait", text: "One moment…", asked: text });
  const signal = AbortSignal.any([ended, AbortSignal.timeout(answerMS)]);
  const me = await whoAmI(signal);
  const scope = (!me.companion && currentPlace().get("scope")) || oneScope(me.scope);
  const reply = await call("ask", { text, scope, ...askedBy(me) }, { signal, data }).catch((error) => {
    if (data && failedWith(error, 400)) return undefined; // a sound, but no speech
    throw error;
  });
  if (!reply || (data && !reply.heard)) return unheard;
  const echo = { asked: text, heard: reply.heard };
  if (reply.answer === null) return { kind: "none", text: "I don’t have a note about that.", ...echo };
  return reply.answer ? { kind: "answer", text: reply.answer, ...echo } : trouble(reply);
}

/** @param {(() => void) | undefined} stop */
function setListening(stop) {
  stopListening = stop;
  fill(speak, icon("microphone"), stop ? "Done" : "Speak").classList.toggle("live", Boolean(stop));
}

/** @param {AbortSignal} signal @returns {Promise<Reply>} */
async function askAloud(signal) {
  const listening = await listen(signal).catch(() => undefined);
  if (!listening)
    return { kind: "trouble", text: "I can’t use the microphone.", more: "Please type your question instead." };
  setListening(listening.stop);
  show({ kind: "wait", text: "I’m listening…" });
  const question = await listening.question;
  if (stopListening === listening.stop) setListening(undefined);
  return question ? ask(question, signal) : unheard;
}

/** Between questions, says when the server is lost, and stops saying so when it is back. It also renews the cookie. */
async function checkServer() {
  const reply = await whoAmI(AbortSignal.timeout(checkMS / 2)).then(() => undefined, trouble);
  if (turn) return;
  if (reply) show(reply);
  else clear();
}

function tick() {
  showToday(byId("today"));
  if (hasExpired()) endTurn();
  if (Date.now() - typedAt > lifeMS) box.value = "";
}

byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  if (!text) return box.focus();
  box.value = "";
  // A tablet's keyboard would cover the answer.
  if (matchMedia("(pointer: coarse)").matches) box.blur();
  takeTurn((signal) => ask(text, signal));
});
box.addEventListener("input", () => (typedAt = Date.now()));
speak.addEventListener("click", () => (stopListening ? stopListening() : takeTurn(askAloud, { aloud: true })));
document.addEventListener("visibilitychange", tick);
setInterval(tick, 1000);
setInterval(checkServer, checkMS);

speak.hidden = !canRecord;
setListening(undefined);
tick();
checkServer();

// Records one spoken question.

import { record } from "../recorder.js";

// All in seconds. Someone who is searching for a word needs a long pause.
const pause = 2;
const leastSpeech = 0.2;
const patience = 8;
const longestSeconds = 25;

/** Speech is this many times louder than the room, and the room is taken to be no quieter than this level. */
const contrast = 3;
const quietestRoom = 0.003;

/**
 * Starts listening. The question is null if nobody spoke.
 * @param {AbortSignal} signal
 */
export async function listen(signal) {
  let [room, spoken, quiet] = [quietestRoom, 0, 0];

  /** @param {Float32Array} block @param {number} seconds */
  function isOver(block, seconds) {
    const level = Math.hypot(...block) / Math.sqrt(block.length);
    // The room's level follows a fall at once, and a rise slowly, so a steady noise soon stops counting as speech.
    room = Math.max(quietestRoom, Math.min(level, room * Math.exp(seconds / 2)));
    [spoken, quiet] = level > contrast * room ? [spoken + seconds, 0] : [spoken, quiet + seconds];
    return quiet >= (spoken >= leastSpeech ? pause : patience);
  }

  const { stop, sound } = await record({ longestSeconds, signal, isOver });
  return {
    stop,
    question: sound.then(
      (wav) => (spoken >= leastSpeech ? wav : null),
      () => null,
    ),
  };
}

// Reads a reply aloud, with a voice on this device or not at all.

const speech = "speechSynthesis" in window ? speechSynthesis : undefined;

// Some browsers look for their voices only once asked.
speech?.getVoices();

export const hush = () => speech?.cancel();

/** @param {string} text */
export function say(text) {
  const local = speech?.getVoices().filter((voice) => voice.localService && /^en\b/.test(voice.lang)) ?? [];
  const voice = local.find((v) => v.default) ?? local.find((v) => v.lang === navigator.language) ?? local[0];
  if (voice) speech?.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate: 0.9 }));
}

// Records the microphone as 16 kHz WAV, which the server reads with no other program.

const rate = 16_000;

/** Browsers offer a microphone only over HTTPS, or on this machine. */
export const canRecord = Boolean(navigator.mediaDevices);

/** Returns blocks of mono samples as a 16-bit WAV file. @param {Float32Array[]} blocks @param {number} sampleRate */
function wav(blocks, sampleRate) {
  const pcm = blocks.map((block) => new Int16Array(block.map((x) => Math.max(-1, Math.min(1, x)) * 0x7fff)));
  const bytes = pcm.reduce((sum, block) => sum + block.byteLength, 0);
  return new Blob(
    [
      "RIFF",
      Uint32Array.of(36 + bytes),
      "WAVE",
      "fmt ",
      Uint32Array.of(16),
      Uint16Array.of(1, 1),
      Uint32Array.of(sampleRate, 2 * sampleRate),
      Uint16Array.of(2, 16),
      "data",
      Uint32Array.of(bytes),
      ...pcm,
    ],
    { type: "audio/wav" },
  );
}

/** Decoding a file resamples it with a proper filter, which playing a buffer does not. @param {Blob} file */
async function resampled(file) {
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(await file.arrayBuffer());
  return wav([sound.getChannelData(0)], rate);
}

/**
 * Starts recording, until stop is called, the time is up, the signal aborts or isOver says so.
 * The microphone is released in every case.
 * @param {{longestSeconds: number, signal: AbortSignal, isOver?: (block: Float32Array, seconds: number) => boolean}} options
 */
export async function record({ longestSeconds, signal, isOver }) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const context = new AudioContext();
  /** @type {Float32Array[]} */
  const blocks = [];
  let stop = () => {};
  const stopped = new Promise((resolve) => (stop = () => resolve(undefined))).then(() => {
    stream.getTracks().forEach((track) => track.stop());
    return context.close();
  });
  try {
    await context.audioWorklet.addModule("/static/js/tap.js");
    signal.throwIfAborted();
    const tap = new AudioWorkletNode(context, "tap", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    tap.port.onmessage = ({ data: block }) => {
      blocks.push(block);
      if (isOver?.(block, block.length / context.sampleRate)) stop();
    };
    context.createMediaStreamSource(stream).connect(tap);
  } catch (error) {
    stop();
    throw error;
  }
  signal.addEventListener("abort", stop);
  setTimeout(stop, 1000 * longestSeconds);
  return { stop, sound: stopped.then(() => resampled(wav(blocks, context.sampleRate))) };
}

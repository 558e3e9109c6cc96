// An audio worklet that hands the microphone's samples to the page, in blocks of about 40 ms.

const blockSamples = 2048;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    block = new Float32Array(blockSamples);
    filled = 0;

    /** @param {Float32Array[][]} inputs */
    process(inputs) {
      for (const sample of inputs[0]?.[0] ?? []) {
        this.block[this.filled++] = sample;
        if (this.filled === blockSamples) {
          this.port.postMessage(this.block);
          this.filled = 0;
        }
      }
      return true;
    }
  },
);

"""Print what Whisper makes of a chirp in float32, which pins the spectrogram and the encoder in their tests.

Usage: python tools/reference/whisper_states.py > models/testdata/whisper.json
The rows for models/mel/mel_test.go go to stderr.
"""

import base64
import json
import sys

import numpy as np
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

MODELS = {
    "speech": ("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"),
    "speech-base": ("base", "e37978b90ca9030d5170a5c07aadb050351a65bb"),
}
RATE = 16000
FRAMES, BANDS = [0, 7, 50, 100], [0, 14, 27, 62, 79]
# The states of the chirp's start, middle and end, and of the padding.
STATES = [0, 10, 25, 40, 49, 700, 1499]


def main() -> None:
    i = np.arange(RATE)
    chirp = 0.5 * np.sin(2 * np.pi * 4000 * (i / RATE) ** 2) + 0.25 * (i % 112 == 5)
    extractor = WhisperFeatureExtractor()  # type: ignore[no-untyped-call]
    features = extractor(chirp, sampling_rate=RATE, return_tensors="pt").input_features
    for frame in FRAMES:
        levels = ", ".join(f"{4 * features[0, band, frame] - 4:.3f}" for band in BANDS)
        print(f"{{{frame}, [5]float64{{{levels}}}}},", file=sys.stderr)
    lines = []
    for name, (size, revision) in MODELS.items():
        model = WhisperModel.from_pretrained(f"openai/whisper-{size}", revision=revision)
        with torch.no_grad():
            states = model.encoder(features).last_hidden_state[0, STATES].numpy()
        values = base64.b64encode(states.astype("<f2").tobytes()).decode()
        lines.append(json.dumps({"model": name, "states": STATES, "float16": values}))
    print("[\n" + ",\n".join(lines) + "\n]")


if __name__ == "__main__":
    main()

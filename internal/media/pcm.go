package media

import (
	"io"
	"math"

	"github.com/cortext/cortext/internal/memory"
)

// blockFrames is how many frames a decoder is asked for at once.
const blockFrames = 4096

// Format describes raw, interleaved PCM.
type Format struct {
	Rate, Channels int
	// Encoding is "s16le" or "f32le"; "u8", "s24le", "s32le" and "f64le" work too.
	Encoding string
}

// PCM returns a reader of raw audio, such as a live feed. Its Read returns as
// soon as r has given enough for one sample. A feed may stop in the middle of
// a frame, which is dropped. Close does not close r.
func PCM(r io.Reader, format Format) (SampleReader, error) {
	from, err := decodePCM(r, format)
	if err != nil {
		return nil, err
	}
	return newStream(from)
}

func decodePCM(r io.Reader, format Format) (track, error) {
	width, convert := encoding(format.Encoding)
	if convert == nil {
		return track{}, memory.Invalid("unknown PCM encoding %q, want s16le, f32le, u8, s24le, s32le or f64le", format.Encoding)
	}
	if err := checkLayout(format.Rate, format.Channels); err != nil {
		return track{}, err
	}
	frame := width * format.Channels
	raw, block := make([]byte, blockFrames*frame), make([]float32, blockFrames*format.Channels)
	var held int      // bytes at the start of raw
	var failure error // what follows them
	next := func() ([]float32, error) {
		for held < frame {
			if failure != nil {
				return nil, failure
			}
			var n int
			n, failure = r.Read(raw[held:])
			held += n
		}
		whole := held / frame * frame
		samples := block[:whole/width]
		convert(samples, raw)
		held = copy(raw, raw[whole:held])
		return samples, nil
	}
	return track{rate: format.Rate, channels: format.Channels, next: next}, nil
}

// encoding returns the bytes in a sample, and a function that fills samples from raw.
func encoding(name string) (width int, convert func(samples []float32, raw []byte)) {
	switch name {
	case "u8":
		return 1, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = float32(raw[i])/(1<<7) - 1
			}
		}
	case "s16le":
		return 2, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = float32(int16(le.Uint16(raw[2*i:]))) / (1 << 15)
			}
		}
	case "s24le":
		return 3, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = float32(int32(int8(raw[3*i+2]))<<16|int32(le.Uint16(raw[3*i:]))) / (1 << 23)
			}
		}
	case "s32le":
		return 4, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = float32(int32(le.Uint32(raw[4*i:]))) / (1 << 31)
			}
		}
	case "f32le":
		return 4, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = math.Float32frombits(le.Uint32(raw[4*i:]))
			}
		}
	case "f64le":
		return 8, func(samples []float32, raw []byte) {
			for i := range samples {
				samples[i] = float32(math.Float64frombits(le.Uint64(raw[8*i:])))
			}
		}
	}
	return 0, nil
}

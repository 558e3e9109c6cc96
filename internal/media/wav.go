package media

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// WAV returns a 16-bit file of mono samples at [SampleRate].
func WAV(samples []float32) []byte {
	le, size := binary.LittleEndian, uint32(2*len(samples))
	file := make([]byte, 0, 44+2*len(samples))
	file = le.AppendUint32(append(file, "RIFF"...), 36+size)
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file, _ = binary.Append(file, le, wavFormat{Tag: 1, Channels: 1, Rate: SampleRate, ByteRate: 2 * SampleRate, Frame: 2, Bits: 16})
	file = le.AppendUint32(append(file, "data"...), size)
	for _, sample := range samples {
		file = le.AppendUint16(file, uint16(int16(min(math.Round(float64(clip(sample))*(1<<15)), math.MaxInt16))))
	}
	return file
}

type wavFormat struct {
	Tag, Channels  uint16
	Rate, ByteRate uint32
	Frame, Bits    uint16
}

func decodeWAV(r *io.SectionReader) (track, error) {
	var format wavFormat
	for at := int64(12); ; {
		var head struct {
			ID   [4]byte
			Size uint32
		}
		if err := binary.Read(io.NewSectionReader(r, at, 8), binary.LittleEndian, &head); err != nil {
			return track{}, err
		}
		body := io.NewSectionReader(r, at+8, int64(head.Size))
		switch string(head.ID[:]) {
		case "fmt ":
			_ = binary.Read(body, binary.LittleEndian, &format)
		case "data":
			name := fmt.Sprintf("s%dle", format.Bits)
			if format.Tag == 3 {
				name = "f" + name[1:]
			}
			return decodePCM(body, Format{int(format.Rate), int(format.Channels), name})
		}
		at += 8 + int64(head.Size) + int64(head.Size&1)
	}
}

package media

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// WAV returns a 16-bit file of mono samples at [SampleRate].
func WAV(samples []float32) []byte {
	size := uint32(2 * len(samples))
	file := make([]byte, 0, 44+2*len(samples))
	file = le.AppendUint32(append(file, "RIFF"...), 36+size)
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file, _ = binary.Append(file, le, wavFormat{Tag: wavInteger, Channels: 1, Rate: SampleRate, ByteRate: 2 * SampleRate, Frame: 2, Bits: 16})
	file = le.AppendUint32(append(file, "data"...), size)
	for _, sample := range samples {
		file = le.AppendUint16(file, uint16(int16(min(math.Round(float64(clip(sample))*(1<<15)), math.MaxInt16))))
	}
	return file
}

const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xfffe // the real tag follows
)

type wavFormat struct {
	Tag, Channels  uint16
	Rate, ByteRate uint32
	Frame, Bits    uint16
}

type wavHeader struct {
	wavFormat
	start, size int64 // of the samples; size is 0 if the writer did not know it
}

// readWAVHeader reads up to the first sample. It never seeks, as r may be a pipe.
func readWAVHeader(r io.Reader) (h wavHeader, err error) {
	var buffer [40]byte
	var longSize int64
	// take consumes size bytes, and returns the first of them padded with zeros.
	take := func(size int64) []byte {
		clear(buffer[:])
		kept := min(size, int64(len(buffer)))
		if err == nil {
			_, err = io.ReadFull(r, buffer[:kept])
		}
		if err == nil {
			_, err = io.CopyN(io.Discard, r, size-kept)
		}
		h.start += size
		return buffer[:]
	}
	take(riffHeader)
	for {
		f := riffChunk(take(8), 0)
		switch {
		case err != nil:
			return h, err
		case f.name == "data" && h.Tag == 0:
			return h, errors.New("no format comes before its samples")
		case f.name == "data":
			h.size = dataSize(f.body, longSize)
			return h, checkLayout(int(h.Rate), int(h.Channels))
		}
		switch body := take(f.body + f.trailer); f.name {
		case "ds64":
			longSize = int64(le.Uint64(body[8:]))
		case "fmt ":
			_, _ = binary.Decode(body, le, &h.wavFormat) // the buffer is long enough
			if h.Tag == wavExtensible {
				h.Tag = le.Uint16(body[24:])
			}
		}
	}
}

// dataSize sees through what writers put when they cannot seek back: nothing,
// all ones (as RF64 does too, having a longer field), or about 2 GiB (sox,
// arecord and espeak).
func dataSize(size, longSize int64) int64 {
	switch {
	case size == math.MaxUint32:
		return max(longSize, 0)
	case size >= 1<<31-1<<13 && size <= 1<<31:
		return 0
	}
	return size
}

// pcm returns the samples' format. Its Encoding is unknown if they are compressed.
func (h wavFormat) pcm() Format {
	format := Format{Rate: int(h.Rate), Channels: int(h.Channels)}
	switch bits := (int(h.Bits) + 7) / 8 * 8; {
	case int(h.Frame) != format.Channels*bits/8:
	case h.Tag == wavInteger && bits == 8:
		format.Encoding = "u8"
	case h.Tag == wavInteger:
		format.Encoding = fmt.Sprintf("s%dle", bits)
	case h.Tag == wavFloat:
		format.Encoding = fmt.Sprintf("f%dle", bits)
	}
	return format
}

func decodeWAV(ctx context.Context, r *io.SectionReader) (track, error) {
	in := bufio.NewReaderSize(rest(r, 0), 64<<10)
	h, err := readWAVHeader(in)
	if err != nil {
		return track{}, err
	}
	if h.size > r.Size()-h.start {
		return track{}, errTruncated
	}
	format := h.pcm()
	switch width, _ := encoding(format.Encoding); {
	case width == 0 && (h.Bits == 0 || h.Bits > 64) && (h.Tag == wavInteger || h.Tag == wavFloat):
		return track{}, fmt.Errorf("its samples have %d bits", h.Bits)
	case width == 0:
		return demuxer("wav").decode(ctx, r)
	case h.size == 0:
		return decodePCM(in, format)
	}
	decoded, err := decodePCM(io.LimitReader(in, h.size), format)
	decoded.frames = h.size / int64(h.Frame)
	return decoded, err
}

// wavTags reads the date that field recorders put in a Broadcast Wave chunk.
func wavTags(r *io.SectionReader) tags {
	const offset, size = 320, 18
	for c := range chunks(r, riffHeader, riffChunk) {
		switch c.name {
		case "data":
			return tags{}
		case "bext":
			date, _ := peek(rest(c.body, offset), size)
			return tags{time: wallTime(string(date), "")}
		}
	}
	return tags{}
}

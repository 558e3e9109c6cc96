package media

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"

	"github.com/cortext/cortext/internal/memory"
)

// decodeMP3 prefers ffmpeg, which is several times faster than the library and
// also reads layer II and the rates below 16 kHz.
func decodeMP3(ctx context.Context, r *io.SectionReader) (track, error) {
	frames, plain, err := skimMP3(r)
	if err != nil {
		return track{}, err
	}
	decoded, err := demuxer("mp3").decodeStream(ctx, frames)
	if !errors.Is(err, errNoFFmpeg) || !plain {
		return decoded, err
	}
	decoder, err := mp3.NewDecoder(bufio.NewReader(frames))
	if err != nil {
		return track{}, err
	}
	return decodePCM(decoder, Format{Rate: decoder.SampleRate(), Channels: 2, Encoding: "s16le"})
}

// skipID3 returns what follows the ID3v2 tags at the start of r.
func skipID3(r *io.SectionReader) (*io.SectionReader, error) {
	tag := func(head []byte, _ int64) frame {
		if string(head[:3]) != "ID3" {
			return frame{}
		}
		f := frame{header: 10, trailer: 10 * int64(head[5]>>4&1)}
		for _, digit := range head[6:10] {
			f.body = f.body<<7 | int64(digit)
		}
		return f
	}
	var end int64
	for c, err := range chunks(r, 0, tag) {
		if errors.Is(err, errTruncated) {
			return nil, memory.Invalid("the MP3 file is truncated")
		} else if err != nil {
			return nil, err
		}
		end = c.end
	}
	return rest(r, end), nil
}

// An mpegHeader is the first four bytes of a frame.
type mpegHeader uint32

const (
	mpeg1, mpeg2, mpeg25 = 3, 2, 0
	layer2, layer3       = 2, 1
	maxMPEGFrame         = 2881
	// maxRuns bounds the stretches of frames between junk; joined files have a few.
	maxRuns = 1 << 16
)

func (h mpegHeader) version() int { return int(h >> 19 & 3) }
func (h mpegHeader) layer() int   { return int(h >> 17 & 3) }

// stream is the bits that stay the same from frame to frame: version, layer and rate.
func (h mpegHeader) stream() mpegHeader { return h & 0xfffe0c00 }

// size returns the bytes in the frame, or 0 if this is no header of layer II or III.
func (h mpegHeader) size() int {
	rate := [4]int{44100, 48000, 32000}[h>>10&3] / [4]int{mpeg25: 4, 1: 1, mpeg2: 2, mpeg1: 1}[h.version()]
	if h>>21 != 0x7ff || h.version() == 1 || rate == 0 || h.layer() != layer2 && h.layer() != layer3 {
		return 0
	}
	samples, kilobits := 1152, [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}[h>>12&15]
	switch {
	case kilobits == 0:
		return 0
	case h.version() == mpeg1 && h.layer() == layer3:
		kilobits = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[h>>12&15]
	case h.version() == mpeg1:
		kilobits = [16]int{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}[h>>12&15]
	case h.layer() == layer3:
		samples = 576
	}
	return samples/8*1000*kilobits/rate + int(h>>9&1)
}

func headerAt(data []byte, offset int) mpegHeader {
	if len(data) < offset+4 {
		return 0
	}
	return mpegHeader(be.Uint32(data[offset:]))
}

// skimMP3 returns the file's frames without the tags and junk among them, and
// whether the library can read them all. Decoders pass over a truncated frame
// in silence, so it is refused here.
func skimMP3(r *io.SectionReader) (frames io.Reader, plain bool, err error) {
	var (
		in              = bufio.NewReaderSize(rest(r, 0), 64<<10)
		runs            []io.Reader
		first           mpegHeader
		at, start       int64 // start is that of the current run, or at
		count, promised int
	)
	for plain = true; len(runs) < maxRuns; {
		ahead, err := in.Peek(2*maxMPEGFrame + 4)
		if err != nil && err != io.EOF {
			return nil, false, err
		}
		h := headerAt(ahead, 0)
		size := h.size()
		switch {
		case at > start && (size > len(ahead) || len(ahead) > 0 && len(ahead) < 4 && ahead[0] == 0xff):
			return nil, false, errTruncated
		case size > 0 && (at > start || startsRun(ahead)):
			if count++; count == 1 {
				first, promised = h, promisedFrames(ahead[:size])
			}
			plain = plain && h.stream() == first.stream() && h.layer() == layer3 && h.version() != mpeg25
		default:
			if at > start {
				runs = append(runs, section(r, start, at-start))
			}
			if len(ahead) == 0 {
				if count == 0 || count < promised {
					return nil, false, errTruncated
				}
				return io.MultiReader(runs...), plain, nil
			}
			size, start = 1, at+1
		}
		_, _ = in.Discard(size) // they have been peeked at
		at += int64(size)
	}
	return nil, false, errors.New("it is broken in too many places")
}

// startsRun reports whether three like frames follow, or fewer up to the end.
// One header alone often arises by chance.
func startsRun(data []byte) bool {
	first, at := headerAt(data, 0), 0
	for range 3 {
		h := headerAt(data, at)
		if h.size() == 0 || h.stream() != first.stream() {
			return at == len(data)
		}
		at += h.size()
	}
	return true
}

// promisedFrames returns the count that encoders put in the first frame, or 0.
func promisedFrames(first []byte) int {
	const reach = 4 + 2 + 32 + 12 // a header, a checksum, the side information and the count
	for _, mark := range []string{"Xing", "Info"} {
		if _, after, ok := bytes.Cut(first[:min(len(first), reach)], []byte(mark)); ok && len(after) >= 8 && after[3]&1 != 0 {
			return int(be.Uint32(after[4:]))
		}
	}
	return 0
}

package wire

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/media"
	"github.com/cortext/cortext/internal/memory"
)

// MediaFields say where a request's picture or recording is. With none of them,
// any data are the content of a file.
type MediaFields struct {
	File    *string  `json:"file,omitempty"`
	Pixels  *Pixels  `json:"pixels,omitempty"`
	Samples *Samples `json:"samples,omitempty"`
}

// Pixels describe data that are a picture, as for [cortext.Pixels].
type Pixels struct {
	Width    int `json:"width"`
	Height   int `json:"height"`
	Channels int `json:"channels"`
}

// Samples describe data that are interleaved PCM: by default mono "f32le" at 16 kHz.
type Samples struct {
	Rate     int    `json:"rate,omitempty"`
	Channels int    `json:"channels,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

// attach sets the media that a message has, if it has any.
func (f MediaFields) attach(to **cortext.Media, m Message) (err error) {
	switch {
	case f.File != nil && !m.Files:
		return memory.Invalid(`field "file" is not allowed here: send the file's content`)
	case f.File != nil && *f.File == "":
		return memory.Invalid(`field "file" must be the path of a picture or a recording`)
	case f.File != nil && (m.Data != nil || f.Pixels != nil || f.Samples != nil), f.Pixels != nil && f.Samples != nil:
		return memory.Invalid("a request takes one picture or recording: a file, its content, pixels or samples")
	case f.File != nil:
		*to = cortext.File(*f.File)
	case f.Pixels != nil:
		*to = cortext.Pixels(m.Data, f.Pixels.Width, f.Pixels.Height, f.Pixels.Channels)
	case f.Samples != nil:
		*to, err = f.Samples.read(m.Data)
	case m.Data != nil:
		*to = cortext.Encoded(m.Data)
	}
	return err
}

// maxSampleHours bounds raw audio, which is held whole. A file is not, and may be longer.
const maxSampleHours = 4

func (s *Samples) read(data []byte) (*cortext.Media, error) {
	format := media.Format{Rate: cmp.Or(s.Rate, media.SampleRate), Channels: cmp.Or(s.Channels, 1), Encoding: cmp.Or(s.Encoding, "f32le")}
	r, err := media.PCM(bytes.NewReader(data), format)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for samples := []float32{}; len(samples) <= maxSampleHours*3600*media.SampleRate; {
		samples = slices.Grow(samples, media.SampleRate)
		n, err := r.Read(samples[len(samples):cap(samples)])
		if samples = samples[:len(samples)+n]; errors.Is(err, io.EOF) {
			return cortext.Samples(samples), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, memory.Invalid("the samples last more than %d hours: pass them as a file", maxSampleHours)
}

package capture

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/detect"
	"github.com/cortext/cortext/internal/media"
)

// PCM returns the source of the raw audio in r.
func PCM(r io.Reader, format media.Format) (Source, error) {
	if _, err := media.PCM(r, format); err != nil {
		return Source{}, err
	}
	s := stream(r, func(content *io.SectionReader) time.Duration {
		bits, _ := strconv.Atoi(strings.Trim(format.Encoding, "usfle"))
		return seconds(float64(content.Size()) / float64(format.Rate*format.Channels*bits/8))
	})
	s.scan = func(ctx context.Context, r io.Reader, f *feed) error {
		return scanSound(ctx, &rawOnly{Reader: bufio.NewReader(r)}, format, f)
	}
	return s, nil
}

// scanSound emits the utterances in raw audio.
func scanSound(ctx context.Context, r io.Reader, format media.Format, f *feed) error {
	samples, err := media.PCM(r, format)
	if err != nil {
		return err
	}
	buffer := make([]float32, media.SampleRate/4)
	read := func() ([]float32, error) {
		n, err := samples.Read(buffer)
		return slices.Clone(buffer[:n]), err
	}
	emit := func(utterances []detect.Utterance) {
		for _, u := range utterances {
			event := f.at(u.Offset)
			event.Samples = u.Samples
			f.emit(event)
		}
	}
	var endpointer detect.Endpointer
	err = pump(ctx, read, func(chunk []float32) {
		f.reach(f.position + time.Duration(len(chunk))*(time.Second/media.SampleRate))
		emit(endpointer.Add(chunk))
	}, func() { emit(endpointer.Flush()) })
	f.end()
	emit(endpointer.Flush())
	return err
}

// rawOnly refuses a file with a header, whose samples would be read in the wrong
// format and heard as noise. Most recorders write one unless told not to.
type rawOnly struct {
	*bufio.Reader
	checked bool
}

func (r *rawOnly) Read(p []byte) (int, error) {
	if !r.checked {
		r.checked = true
		magic, _ := r.Peek(4) // Read meets any error again
		if kind, ok := map[string]string{"RIFF": "WAV", "fLaC": "FLAC", "OggS": "Ogg", "FORM": "AIFF", "ID3\x03": "MP3", "ID3\x04": "MP3"}[string(magic)]; ok {
			return 0, fmt.Errorf("the input is %s, not raw PCM: tell the recorder to write raw samples, as with arecord -t raw or ffmpeg -f s16le", kind)
		}
	}
	return r.Reader.Read(p)
}

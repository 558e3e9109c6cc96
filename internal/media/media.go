// Package media turns picture and audio files, pixels and raw PCM into what
// the models take: an upright picture, or a stream of 16 kHz mono samples.
//
// Start at [Open]. Every refusal of bad input matches [memory.ErrInvalid].
package media

import (
	"io"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"github.com/cortext/cortext/internal/memory"
)

// Kind tells pictures from audio.
type Kind string

// The kinds of media.
const (
	Picture Kind = "image"
	Audio   Kind = "audio"
)

// A File is a picture or a recording whose format is known. Its methods may
// be called concurrently and more than once.
type File struct {
	Kind Kind
	MIME string
	// Time is the date embedded in the file, or zero.
	Time time.Time

	data *io.SectionReader
}

// Open recognises a file by its content, and decodes nothing. The File reads
// from r for as long as it is used.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{data: io.NewSectionReader(r, 0, size)}
	found, err := mimetype.DetectReader(f.content())
	if err != nil {
		return nil, err
	}
	switch f.MIME = found.String(); f.MIME {
	case "image/jpeg", "image/png":
		f.Kind = Picture
	case "audio/wav":
		f.Kind = Audio
	default:
		return nil, memory.Invalid("the file is %s, not a picture or audio", f.MIME)
	}
	return f, nil
}

// content returns a reader of the whole file, with a position of its own.
func (f *File) content() *io.SectionReader {
	return io.NewSectionReader(f.data, 0, f.data.Size())
}

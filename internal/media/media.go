// Package media turns picture and audio files, pixels and raw PCM into what
// the models take: an upright picture, or a stream of 16 kHz mono samples.
//
// Start at [Open]. Every refusal of an input matches [memory.ErrInvalid]; a
// failed read and a cancelled context do not. The rarer formats are decoded by
// ffmpeg, which is looked for on the PATH when one of them comes.
package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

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
	// Time is the date embedded in the file, or zero. One that gives no UTC
	// offset is taken as local.
	Time time.Time

	format      format
	data        *io.SectionReader
	orientation orientation
}

// Open recognises a file by its content and reads its date. It decodes nothing,
// so damage may show only later. The File reads from r for as long as it is used.
func Open(r io.ReaderAt, size int64) (*File, error) {
	if size <= 0 {
		return nil, memory.Invalid("the file is empty")
	}
	found, data, err := detect(io.NewSectionReader(r, 0, size))
	if err != nil {
		return nil, err
	}
	f := &File{Kind: Audio, MIME: found.mime, format: found, data: data}
	if found.picture != nil {
		f.Kind = Picture
	}
	if found.tags != nil {
		t := found.tags(data)
		f.Time, f.orientation = t.time, t.orientation
	}
	return f, nil
}

// decode runs one step of a decoder, and words its failure or panic for the user.
func decode[T any](ctx context.Context, name string, step func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = explain(ctx, name, err)
		}
	}()
	return step()
}

// Decoders return these, and explain adds the format's name.
var (
	errTruncated = io.ErrUnexpectedEOF
	errNoFFmpeg  = errors.New("no ffmpeg")
)

func explain(ctx context.Context, name string, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, memory.ErrInvalid), errors.As(err, new(systemError)):
		return err
	case errors.Is(err, errNoFFmpeg):
		return memory.Invalid("this %s file needs ffmpeg, which is not on the PATH: install it (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg)", name)
	case errors.Is(err, errTruncated), errors.Is(err, io.EOF):
		return memory.Invalid("the %s file is truncated", name)
	}
	return memory.Invalid("cannot decode the %s file, which may be truncated or damaged: %v", name, err)
}

// A systemError is a failure for which the file's content is not to blame.
type systemError struct{ error }

func (e systemError) Unwrap() error { return e.error }

// content returns a reader of the whole file that fails once ctx is done,
// which stops any decoder.
func (f *File) content(ctx context.Context) *io.SectionReader {
	return io.NewSectionReader(source{ctx, f.data}, 0, f.data.Size())
}

type source struct {
	ctx  context.Context
	data io.ReaderAt
}

func (s source) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.data.ReadAt(p, offset)
	if err != nil && err != io.EOF {
		err = systemError{err}
	}
	return n, err
}

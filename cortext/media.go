package cortext

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/media"
	"github.com/cortext/cortext/internal/memory"
)

// The modalities of a memory.
const (
	Text  = memory.Text
	Image = memory.Image
	Audio = memory.Audio
)

// Media is a picture or a recording to pass to the engine, made by [File],
// [Encoded], [Pixels], [Picture] or [Samples]. Those copy nothing, so what they
// are given must not change until the engine's call returns. That call reports any fault.
type Media struct {
	open     func(*specimen) error
	path     string
	original *original // in place of its own
	attached bool
}

// File is a picture or a recording in any format of docs/formats.md. Unless the
// note has a time, it takes the date embedded in the file, or else the file's own.
// If that is from a clock that was never set, the note is Undated.
func File(path string) *Media {
	return &Media{path: path, open: func(s *specimen) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		s.file = file
		info, err := file.Stat()
		if err != nil {
			return err
		}
		s.time = info.ModTime()
		return s.read(file, info.Size())
	}}
}

// Encoded is the content of a file, as for [File].
func Encoded(data []byte) *Media {
	return &Media{open: func(s *specimen) error { return s.read(bytes.NewReader(data), int64(len(data))) }}
}

// Pixels is a picture in rows from the top, with 3 channels (RGB), 4 (RGBA) or 1 (grey). It is kept as PNG.
func Pixels(pix []byte, width, height, channels int) *Media {
	picture, err := media.FromPixels(pix, width, height, channels)
	if err != nil {
		return &Media{open: func(*specimen) error { return err }}
	}
	return Picture(picture)
}

// Picture is a decoded picture. It is kept as PNG.
func Picture(picture image.Image) *Media {
	return &Media{open: func(s *specimen) error {
		if picture == nil || picture.Bounds().Empty() {
			return memory.Invalid("the picture has no pixels")
		}
		s.modality = Image
		s.picture = func(context.Context) (image.Image, error) { return picture, nil }
		s.own = func() *original { return originalOf(media.PNG(picture), "image/png") }
		s.digest = func(w io.Writer) { _, _ = w.Write(media.Square(picture, thumbnailSide).Pix) }
		return nil
	}}
}

// thumbnailSide is the size of the picture whose hash stands for one that is not kept.
const thumbnailSide = 256

// Samples is a recording at 16 kHz, mono, from -1 to 1. It is kept as 16-bit WAV.
func Samples(samples []float32) *Media {
	return &Media{open: func(s *specimen) error {
		s.modality = Audio
		s.samples = func(context.Context) (media.SampleReader, error) { return media.FromSamples(samples) }
		s.own = func() *original { return originalOf(media.WAV(samples), "audio/wav") }
		s.digest = func(w io.Writer) { _ = binary.Write(w, binary.LittleEndian, samples) }
		_, err := media.FromSamples(samples)
		return err
	}}
}

// Attached is a file of any type, to keep as the original of a note's text. It is
// never read: the memory is one of text, and the note must have some.
func Attached(data []byte, mimetype string) *Media {
	return &Media{attached: true, open: func(s *specimen) error {
		if s.modality = Text; len(data) == 0 {
			return memory.Invalid("the attached file is empty")
		}
		s.own, s.digest = func() *original { return originalOf(data, mimetype) }, func(w io.Writer) { _, _ = w.Write(data) }
		return nil
	}}
}

// perceptible reports whether there is a picture or a recording.
func (m *Media) perceptible() bool { return m != nil && !m.attached }

// Keeping returns the same media with other bytes to keep as the original, such
// as the JPEG that some pixels came from. With no data, no original is kept.
func (m *Media) Keeping(data []byte, mimetype string) *Media {
	kept := *m
	kept.original = originalOf(data, mimetype)
	return &kept
}

// An original is what the store keeps of some media.
type original struct {
	content io.ReaderAt
	size    int64
	mime    string
}

func originalOf(data []byte, mime string) *original {
	return &original{bytes.NewReader(data), int64(len(data)), mime}
}

func (o *original) reader() io.Reader { return io.NewSectionReader(o.content, 0, o.size) }

// A specimen is media that have been opened. It has a picture or samples, by its modality.
type specimen struct {
	*Media
	modality string
	time     time.Time // zero if it has none
	picture  func(context.Context) (image.Image, error)
	samples  func(context.Context) (media.SampleReader, error)
	own      func() *original
	digest   func(io.Writer) // writes what identifies it when no original is kept
	file     *os.File
}

// open returns the specimen of some media, which the caller closes.
func (e *Engine) open(m *Media) (*specimen, error) {
	s := &specimen{Media: m}
	if m.open == nil {
		return nil, memory.Invalid("the media are empty: make them with File, Encoded, Pixels, Picture or Samples")
	}
	err := e.mayOpen(m.path)
	if err == nil {
		err = m.open(s)
	}
	if err != nil {
		s.close()
		return nil, s.blame(err)
	}
	return s, nil
}

// mayOpen refuses a pipe, which would block, and the store itself, since to close that would drop its locks.
func (e *Engine) mayOpen(path string) error {
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return memory.Invalid("it is not a regular file")
	case e.store != nil && e.store.IsOwn(info):
		return memory.Invalid("it is the store itself")
	}
	return nil
}

// blame names the file in an error that is its fault. One that cannot be read is bad input too.
func (s *specimen) blame(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == s.path {
		err = memory.Invalid("%v", failed.Err)
	}
	if s.path == "" || !errors.Is(err, ErrInvalid) {
		return err
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

func (s *specimen) read(content io.ReaderAt, size int64) error {
	f, err := media.Open(content, size)
	if err != nil {
		return err
	}
	whole := &original{content, size, f.MIME}
	s.modality, s.picture, s.samples = string(f.Kind), f.Picture, f.Samples
	s.own = func() *original { return whole }
	s.digest = func(w io.Writer) { _, _ = io.Copy(w, whole.reader()) }
	if !f.Time.IsZero() {
		s.time = f.Time
	}
	return nil
}

// attach returns the specimen's description, and the original to keep, if any.
func (s *specimen) attach() (*Attachment, *original, error) {
	kept, sum := s.original, sha256.New()
	if kept == nil {
		kept = s.own()
	}
	_, name := filepath.Split(s.path)
	a := &Attachment{Name: strings.ToValidUTF8(name, "?")}
	switch {
	case kept.size == 0:
		s.digest(sum)
		a.SHA256 = hex.EncodeToString(sum.Sum(nil))
		return a, nil, nil
	case kept.size > MaxMediaBytes:
		return nil, nil, memory.Invalid("it has %d bytes, and the limit is %d", kept.size, int64(MaxMediaBytes))
	}
	_, err := io.Copy(sum, kept.reader())
	a.SHA256, a.MIME, a.Bytes = hex.EncodeToString(sum.Sum(nil)), kept.mime, kept.size
	return a, kept, errors.Join(err, admitMIME(a.MIME))
}

func (s *specimen) close() {
	if s != nil && s.file != nil {
		_ = s.file.Close() // it was only read
	}
}

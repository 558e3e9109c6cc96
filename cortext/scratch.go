package cortext

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/cortext/cortext/internal/seal"
)

// A scratch is a temporary file that is written once and then read. It is sealed with a
// key that never leaves memory, so that whatever stays on the disk is of use to nobody.
type scratch struct {
	file *os.File
	key  *seal.Key
}

// newScratch fills one beside a spool, and so beside its store, or else in the
// system's temporary folder, which may be small or lie in memory.
func newScratch(beside Spool, fill func(io.Writer) error) (*scratch, error) {
	key, err := seal.NewKey(seal.Generate())
	if err != nil {
		return nil, err
	}
	const pattern = ".cortext-scratch-"
	var file *os.File
	if beside.dir != "" {
		file, _ = os.CreateTemp(filepath.Dir(beside.dir), pattern)
	}
	if file == nil {
		if file, err = os.CreateTemp("", pattern); err != nil {
			return nil, fmt.Errorf("make a temporary file: %w", err)
		}
	}
	os.Remove(file.Name()) // on systems that allow it, so that not even a crash leaves it behind
	s := &scratch{file, key}
	if err := sealed(key, file, fill); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *scratch) open() (io.Reader, error) {
	return s.key.Open(io.NewSectionReader(s.file, 0, math.MaxInt64))
}

// media is its content as a picture or a recording, which is read as it is needed.
func (s *scratch) media() *Media {
	return &Media{open: func(into *specimen) error {
		info, err := s.file.Stat()
		if err != nil {
			return err
		}
		content, size, err := s.key.OpenAt(s.file, info.Size())
		if err != nil {
			return err
		}
		return into.read(content, size)
	}}
}

func (s *scratch) close() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// sealed encrypts what write writes, unless the key is nil.
func sealed(key *Key, w io.Writer, write func(io.Writer) error) error {
	inner, err := key.Seal(w)
	if err != nil {
		return err
	}
	if err := write(inner); err != nil {
		return err
	}
	return inner.Close()
}

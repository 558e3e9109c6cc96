package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/media"
)

// maxJPEGBytes is several times a frame of 8K.
const maxJPEGBytes = 32 << 20

// The markers of JPEG (ITU-T T.81, table B.1), each of which follows a byte 0xFF.
const (
	markerPrefix  = 0xFF
	huffmanTables = 0xC4
	firstRestart  = 0xD0
	startOfImage  = 0xD8
	endOfImage    = 0xD9
	startOfScan   = 0xDA
)

// MJPEG returns the source of the JPEG pictures in r, which were taken frameTime
// apart or else as they arrive. Whatever lies between them is skipped, such as the
// headers of a multipart stream. After a burst, it gives one picture an interval.
func MJPEG(r io.Reader, frameTime, interval time.Duration) Source {
	s := stream(r, func(content *io.SectionReader) (length time.Duration) {
		for frames := newSplitter(content, func() {}); ; length += frameTime {
			if _, err := frames.next(); err != nil {
				return length
			}
		}
	})
	s.scan = func(ctx context.Context, r io.Reader, f *feed) error {
		return scanPictures(ctx, newSplitter(r, func() { f.damaged.Add(1) }).next, frameTime, interval, f)
	}
	return s
}

func decodeJPEG(data []byte) (image.Image, error) {
	file, err := media.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return file.Picture(context.Background())
}

// A splitter cuts a stream into JPEG files. It follows their segments, since one
// of those may hold a thumbnail with markers of its own.
type splitter struct {
	r       *bufio.Reader
	damaged func()
	file    []byte // so far; empty between files
}

func newSplitter(r io.Reader, damaged func()) *splitter {
	return &splitter{r: bufio.NewReaderSize(r, 64<<10), damaged: damaged}
}

// next returns the next whole file, as soon as its last byte has come. One that
// the end of the stream cuts off is dropped.
func (s *splitter) next() (frame, error) {
	s.file = s.file[:0]
	hasTables := false
	for {
		marker, err := s.marker()
		switch {
		case err != nil:
			return frame{}, err
		case marker == startOfImage:
			if len(s.file) > 0 {
				s.damaged()
			}
			s.file, hasTables = append(s.file[:0], markerPrefix, startOfImage), false
		case len(s.file) == 0:
		case marker == endOfImage:
			return frame{jpeg: slices.Clone(s.file)}, nil
		case marker > 1 && (marker < firstRestart || marker > endOfImage): // the others have no segment
			if marker == startOfScan && !hasTables {
				s.file = slices.Insert(s.file, len(s.file)-2, standardTables()...)
			}
			hasTables = hasTables || marker == huffmanTables || marker == startOfScan
			if err := s.segment(); err != nil {
				return frame{}, err
			}
		}
	}
}

// marker reads up to and including the next marker, and adds that to any open file.
func (s *splitter) marker() (byte, error) {
	for {
		data, err := s.r.ReadSlice(markerPrefix)
		s.add(data)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return 0, err
		}
		next, err := s.r.Peek(1)
		if err != nil {
			return 0, err
		}
		if next[0] != markerPrefix { // which may be repeated as padding
			s.add(next)
			return s.r.ReadByte()
		}
	}
}

// segment adds what follows a marker: a length that counts itself, and the rest.
func (s *splitter) segment() error {
	data, err := s.r.Peek(2)
	if err != nil {
		return err
	}
	if data, err = s.r.Peek(int(data[0])<<8 | int(data[1])); err != nil {
		return err
	}
	s.add(data)
	_, err = s.r.Discard(len(data))
	return err
}

func (s *splitter) add(data []byte) {
	switch {
	case len(s.file)+len(data) > maxJPEGBytes:
		s.file = s.file[:0]
		s.damaged()
	case len(s.file) > 0:
		s.file = append(s.file, data...)
	}
}

// standardTables returns the segment with the Huffman tables of T.81, annex K.
// Webcams use them and leave them out. Go's encoder uses them and writes them,
// just before its scan.
var standardTables = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // a buffer takes anything
	marker := []byte{markerPrefix, huffmanTables}
	header, _, _ := bytes.Cut(file.Bytes(), []byte{markerPrefix, startOfScan})
	_, tables, _ := bytes.Cut(header, marker)
	return append(marker, tables...)
})

// Package lines reads the line-oriented input that users hand to Cortext.
// [Read] splits a stream into lines, and [Decode] reads one as a JSON object.
// Both refuse what they cannot pass on unaltered. [Batches] reads ahead.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the longest line of text. The longest memory, 4 MiB, fits even when
// every byte of it takes a six-byte JSON escape.
const MaxBytes = 32 << 20

// bufferBytes is what a full pipe holds on Linux, so that one read drains it.
const bufferBytes = 64 << 10

// A Line is one line that holds more than white space.
type Line struct {
	// Number counts from 1, and counts blank lines too.
	Number int
	// Text has no line ending and belongs to the caller. It may be invalid UTF-8.
	Text []byte
	// Err says why this line has no Text. Later lines are not affected.
	Err error
}

// Read yields the lines of r, each as soon as it is complete. Lines end in LF,
// CRLF, CR or the end of the stream, and a byte order mark selects UTF-8 or
// UTF-16. An error from r is yielded last, in place of the line that it cut short.
func Read(r io.Reader) iter.Seq2[Line, error] { return readUpTo(r, MaxBytes) }

func readUpTo(r io.Reader, longest int) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		in, err := decoded(r)
		s := splitter{in: in, longest: longest}
		for number := 1; err == nil; number++ {
			line := Line{Number: number}
			err = s.read(&line)
			if err != nil && !errors.Is(err, io.EOF) {
				break
			}
			if blank := line.Err == nil && len(bytes.TrimSpace(line.Text)) == 0; !blank && !yield(line, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Line{}, err)
		}
	}
}

// decoded applies and drops a byte order mark. Looking for one waits for three
// bytes, which a typed line may not have, so the first byte must suggest it.
func decoded(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, bufferBytes)
	first, err := in.Peek(1)
	if err != nil || first[0] < 0xEF {
		return in, err
	}
	return bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), bufferBytes), nil
}

// A splitter does what a [bufio.Scanner] cannot: go on after a line that is too long.
type splitter struct {
	in      *bufio.Reader
	longest int
	// afterCR makes the next LF part of the last ending, for which a CR cannot wait.
	afterCR bool
}

// read fills l, and holds no more than the longest however long the line is.
func (s *splitter) read(l *Line) error {
	for size := 0; ; {
		if _, err := s.in.Peek(1); err != nil {
			return err
		}
		// Neither Peek nor Discard can fail within what is buffered.
		part, _ := s.in.Peek(s.in.Buffered())
		used, end := len(part), bytes.IndexAny(part, "\r\n")
		ends := end >= 0 && (!s.afterCR || part[0] != '\n')
		if s.afterCR = end >= 0 && part[end] == '\r'; end >= 0 {
			part, used = part[:end], end+1
		}
		if size += len(part); size <= s.longest {
			l.Text = append(l.Text, part...)
		} else if l.Err == nil {
			l.Text, l.Err = nil, fmt.Errorf("the line is longer than %d MiB", s.longest>>20)
		}
		if _, _ = s.in.Discard(used); ends {
			return nil
		}
	}
}

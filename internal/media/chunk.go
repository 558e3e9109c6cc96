package media

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"
)

var be, le = binary.BigEndian, binary.LittleEndian

// A chunk is a named part of a container: a box, a segment or a page.
type chunk struct {
	name       string
	start, end int64 // of all of it, within its parent
	body       *io.SectionReader
}

// A frame gives the bytes that lie before, in and after a chunk's body.
type frame struct {
	name                  string
	header, body, trailer int64
}

// A framing reads the header at the start of head, which is padded with zeros
// to maxHeader. left bytes remain in the parent. The zero frame ends a walk.
type framing func(head []byte, left int64) frame

const maxHeader = oggHeader + 255

// chunks walks r from an offset. A chunk that r does not hold whole ends the
// walk with an error; a missing trailer does not, as writers omit the last padding.
func chunks(r *io.SectionReader, offset int64, parse framing) iter.Seq2[chunk, error] {
	return func(yield func(chunk, error) bool) {
		head := make([]byte, maxHeader)
		for at := offset; at < r.Size(); {
			n, err := r.ReadAt(head, at)
			if err != nil && (n == 0 || err != io.EOF) {
				yield(chunk{}, err)
				return
			}
			clear(head[n:])
			left := r.Size() - at
			f := parse(head, left)
			if f.header == 0 {
				return
			}
			if f.body < 0 || f.body > left-f.header {
				yield(chunk{}, errTruncated)
				return
			}
			end := at + f.header + f.body + f.trailer
			if !yield(chunk{f.name, at, end, section(r, at+f.header, f.body)}, nil) {
				return
			}
			at = end
		}
	}
}

// find returns the body of the first chunk with the name.
func find(all iter.Seq2[chunk, error], name string) (*io.SectionReader, error) {
	for c, err := range all {
		if err != nil || c.name == name {
			return c.body, err
		}
	}
	return nil, errors.New("it has no " + name + " section")
}

// complete returns an error unless the last chunk is whole.
func complete(all iter.Seq2[chunk, error]) error {
	for _, err := range all {
		if err != nil {
			return err
		}
	}
	return nil
}

// section returns up to size bytes of r from an offset. Sections of sections
// all refer to the same reader, and so know their place in it.
func section(r *io.SectionReader, offset, size int64) *io.SectionReader {
	outer, base, whole := r.Outer()
	offset = min(max(offset, 0), whole)
	return io.NewSectionReader(outer, base+offset, min(max(size, 0), whole-offset))
}

// rest returns r from an offset on.
func rest(r *io.SectionReader, offset int64) *io.SectionReader {
	return section(r, offset, r.Size())
}

// peek returns the first size bytes of r, or all of it if it is shorter.
func peek(r *io.SectionReader, size int64) ([]byte, error) {
	head := make([]byte, min(size, r.Size()))
	n, err := r.ReadAt(head, 0)
	if err == io.EOF {
		err = nil
	}
	return head[:n], err
}

// fields reads big-endian fields in turn. After an error they are all zero.
type fields struct {
	data []byte
	err  error
}

// maxFields bounds a table of metadata. A HEIC of 1,000 tiles needs 20 KB.
const maxFields = 4 << 20

func fieldsOf(r *io.SectionReader) *fields {
	data, err := peek(r, maxFields)
	return &fields{data, err}
}

func (f *fields) bytes(size int) []byte {
	if f.err == nil && (size < 0 || size > len(f.data)) {
		f.err = errTruncated
	}
	if f.err != nil {
		return nil
	}
	field := f.data[:size]
	f.data = f.data[size:]
	return field
}

func (f *fields) int(size int) (value int) {
	for _, b := range f.bytes(size) {
		value = value<<8 | int(b)
	}
	return value
}

// times counts to n, or until an error, so that a false count costs nothing.
func (f *fields) times(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if f.err != nil || !yield(i) {
				return
			}
		}
	}
}

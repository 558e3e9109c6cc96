package media

import (
	"bytes"
	"encoding/binary"
	"io"
	"iter"
	"strings"
	"time"
)

// tags are what a file says about itself.
type tags struct {
	time        time.Time
	orientation orientation
}

const (
	exifPrefix = "Exif\x00\x00"

	exifOrientation = 0x0112
	exifDirectory   = 0x8769
	exifEntrySize   = 12
)

// exifDates are the tags of a date and of its UTC offset, best first: when the
// picture was taken, digitised and last changed.
var exifDates = [...][2]uint16{{0x9003, 0x9011}, {0x9004, 0x9012}, {0x0132, 0x9010}}

// exifTags reads a TIFF file, or the block of that form inside another.
func exifTags(r *io.SectionReader) (found tags) {
	if head, _ := peek(r, int64(len(exifPrefix))); string(head) == exifPrefix {
		r = rest(r, int64(len(exifPrefix)))
	}
	head, _ := peek(r, 8)
	if len(head) < 8 {
		return tags{}
	}
	e := exif{r: r, order: be, entries: map[uint16][]byte{}}
	if head[0] == 'I' {
		e.order = le
	}
	e.readDirectory(head[4:])
	if entry, ok := e.entries[exifDirectory]; ok {
		e.readDirectory(entry[8:])
	}
	if entry, ok := e.entries[exifOrientation]; ok {
		found.orientation = orientation(e.order.Uint16(entry[8:]))
	}
	for _, pair := range exifDates {
		if found.time = wallTime(e.text(pair[0]), e.text(pair[1])); !found.time.IsZero() {
			break
		}
	}
	return found
}

// exifChunk reads the first chunk with the name, if there is one.
func exifChunk(all iter.Seq2[chunk, error], name string) tags {
	body, err := find(all, name)
	if err != nil {
		return tags{}
	}
	return exifTags(body)
}

type exif struct {
	r       *io.SectionReader
	order   binary.ByteOrder
	entries map[uint16][]byte // by tag: the tag, a type, a count, and a value or its offset
}

func (e exif) readDirectory(offset []byte) {
	directory := rest(e.r, int64(e.order.Uint32(offset)))
	count, _ := peek(directory, 2)
	if len(count) < 2 {
		return
	}
	table, _ := peek(rest(directory, 2), exifEntrySize*int64(e.order.Uint16(count)))
	for ; len(table) >= exifEntrySize; table = table[exifEntrySize:] {
		e.entries[e.order.Uint16(table)] = table[:exifEntrySize]
	}
}

// text returns the start of a value that is too long to lie in its entry, as
// dates and offsets are.
func (e exif) text(tag uint16) string {
	entry, ok := e.entries[tag]
	if !ok {
		return ""
	}
	value, _ := peek(section(e.r, int64(e.order.Uint32(entry[8:])), int64(e.order.Uint32(entry[4:]))), 32)
	value, _, _ = bytes.Cut(value, []byte{0})
	return string(value)
}

// wallTime reads a date and time of 14 digits, with any separators, and an
// offset such as +02:00. Without one the time is local.
func wallTime(text, offset string) time.Time {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
	const layout = "20060102150405"
	t, err := time.Parse(layout+"Z07:00", digits+offset)
	if err != nil {
		t, _ = time.ParseInLocation(layout, digits, time.Local)
	}
	return SetClock(t)
}

// SetClock returns t, or zero if t shows a clock that was never set: those
// start on the first day of 1904, 1970, 1980 or 2000. Other old dates are
// kept, since people date their scans.
func SetClock(t time.Time) time.Time {
	switch year := t.Year(); {
	case year < 1800, year > 9999, t.YearDay() == 1 && (year == 1904 || year == 1970 || year == 1980 || year == 2000):
		return time.Time{}
	}
	return t
}

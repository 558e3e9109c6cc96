package index

import (
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// Besides the words of its text, a memory is listed under the words of its
// speaker's name, its facets, and the days and weeks that it concerns. The
// index holds only the 64-bit hashes of them all.

// speakerTerm is the term for a word of a speaker's name. It sorts beside the
// word itself, so that one block answers for both.
func speakerTerm(word uint64) uint64 { return word ^ 1 }

// hashOf hashes a tuple of strings. The kind keeps different tuples apart.
func hashOf(kind byte, parts ...string) uint64 {
	var d xxhash.Digest
	d.Reset()
	for _, part := range parts {
		_, _ = d.Write([]byte{0xff, kind}) // 0xff is in no UTF-8 text, and a Digest cannot fail
		_, _ = d.WriteString(part)
	}
	return d.Sum64()
}

// Kinds of hashOf, after those of the facets' fields.
const (
	kindTwin = 128 + iota
	kindThread
	kindVoice
	kindDay
	kindWeek
)

func facetTerm(f memory.Facet) uint64 { return hashOf(byte(f.Field), f.Key, f.Value) }

const (
	day  = 24 * time.Hour
	week = 7 * day

	// Spans longer than these are listed, and looked up, by week or not at all.
	longestByDay  = 5 * day
	longestByWeek = 10 * week
)

// appendPeriods appends a term for each day or week that a span touches.
func appendPeriods(dst []uint64, kind byte, s dates.Span) []uint64 {
	period, longest := day, longestByDay
	if kind == kindWeek {
		period, longest = week, longestByWeek
	}
	if s.To.Sub(s.From) > longest {
		return dst
	}
	for t := s.From.Truncate(period); t.Before(s.To); t = t.Add(period) {
		dst = append(dst, hashOf(kind, strconv.FormatInt(t.Unix(), 36)))
	}
	return dst
}

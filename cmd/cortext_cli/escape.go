package main

import (
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// An escaper keeps stored text from commanding a terminal. It spells control
// characters as \u001b, which in a JSON string means the same, so all output
// passes through one, whatever its format.
type escaper struct {
	w       io.Writer
	partial []byte // the start of a character that the last write cut in two
	buf     []byte
}

func (e *escaper) Write(p []byte) (int, error) {
	text := p
	if len(e.partial) > 0 {
		text = append(e.partial, p...) //nolint:gocritic // partial is replaced below
	}
	e.buf = e.buf[:0]
	clean, i := 0, 0 // text[clean:i] needs no change
	for i < len(text) {
		if b := text[i]; ' ' <= b && b <= '~' || b == '\n' || b == '\t' {
			i++
			continue
		}
		if !utf8.FullRune(text[i:]) {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if invalid := r == utf8.RuneError && size == 1; invalid || isCommand(r) {
			e.buf = fmt.Appendf(append(e.buf, text[clean:i]...), `\u%04x`, r)
			clean = i + size
		}
		i += size
	}
	e.buf = append(e.buf, text[clean:i]...)
	e.partial = append(e.partial[:0], text[i:]...)
	if _, err := e.w.Write(e.buf); err != nil {
		return 0, err
	}
	return len(p), nil
}

// isCommand reports whether r is a control character, or one of the embeddings,
// overrides and isolates that make a line read in another order than it has.
func isCommand(r rune) bool {
	return unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

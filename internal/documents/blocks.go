package documents

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/strs"
)

// A block is the smallest part of a file that its format marks out.
type block struct {
	memory.Piece
	// level is that of a heading, from 1.
	level int
	// glue joins it to a short block before it in the same group. With none, it stands alone.
	glue  string
	group int
}

func paragraph(text string, place memory.Place) block {
	return block{Piece: memory.Piece{Text: text, Place: place}, glue: "\n\n", group: place.Page}
}

func heading(text string, level int, place memory.Place) block {
	return block{Piece: memory.Piece{Text: strs.OneLine(text), Place: place}, level: level}
}

const (
	// joinBytes is about what the encoder takes at once. Blocks are joined up to it.
	joinBytes = 600
	// cutBytes is the most that a hit should make somebody read. Blocks are cut down to it.
	cutBytes = 2000
	// titleBytes is the most of a heading that is repeated above its pieces.
	titleBytes = 200
	maxSymbols = 128
)

// clean removes secrets and private parts, which may span blocks. Every line keeps its number.
func (d *document) clean() {
	var all strings.Builder
	for _, b := range d.blocks {
		all.WriteString(b.Text)
		all.WriteByte('\n')
	}
	rest := secrets.RedactLines(d.public(all.String()))
	for i := range d.blocks {
		b, end := &d.blocks[i], 0
		for range strings.Count(b.Text, "\n") + 1 {
			end += strings.IndexByte(rest[end:], '\n') + 1
		}
		if text := strings.TrimSuffix(rest[:end], "\n"); text != b.Text {
			b.Text, b.Symbols = text, within(b.Symbols, text)
		}
		rest = rest[end:]
	}
}

// public is [prose.Public] with an empty line for each that is removed.
func (d *document) public(text string) string {
	if prose.Public(text) == text {
		return text
	}
	var out strings.Builder
	var r prose.Redactor
	var public []byte
	owed := 0
	for line := range strings.Lines(text) {
		var open bool
		public, open = r.Add([]byte(strings.TrimSuffix(line, "\n")))
		if owed++; !open {
			out.WriteString(string(public) + strings.Repeat("\n", owed))
			public, owed = nil, 0
		}
	}
	if owed > 0 {
		d.Warning = "a private part is never closed, so the rest is left out"
	}
	return out.String() + string(public) + strings.Repeat("\n", owed)
}

// within returns the symbols whose own names are in a text.
func within(symbols []string, text string) []string {
	return slices.DeleteFunc(slices.Clone(symbols), func(s string) bool {
		return !strings.Contains(text, s[strings.LastIndexByte(s, '.')+1:])
	})
}

// assemble turns blocks into pieces, each of which starts with the headings above it.
func assemble(blocks []block) (pieces []memory.Piece) {
	var headings []block
	var last *block // which the last piece ends with, if more may follow it there
	var size int    // of that piece, less its headings
	for i, b := range blocks {
		if b.level > 0 {
			headings = slices.DeleteFunc(headings, func(h block) bool { return h.level >= b.level })
			headings, last = append(headings, b), nil
			// It needs a piece of its own only if no other will repeat it.
			if i+1 < len(blocks) && len(b.Text) <= titleBytes && (blocks[i+1].level == 0 || blocks[i+1].level > b.level) {
				continue
			}
		}
		for _, part := range cut(b.Piece) {
			if last != nil && b.glue != "" && last.group == b.group && size+len(part.Text) <= joinBytes {
				p := &pieces[len(pieces)-1]
				p.Text, p.Symbols, size = p.Text+b.glue+part.Text, append(p.Symbols, part.Symbols...), size+len(part.Text)
				continue
			}
			size, last = len(part.Text), nil
			if b.level > 0 {
				part.Text = trail(headings[:len(headings)-1], " > ") + part.Text
			} else {
				part.Text = trail(headings, "\n") + part.Text
			}
			if pieces = append(pieces, part); b.glue != "" {
				last = &blocks[i]
			}
		}
	}
	return pieces
}

// trail returns "Manual > Setup" followed by end, or nothing for no headings.
func trail(headings []block, end string) string {
	var titles []string
	for _, h := range headings {
		if title := strings.TrimSpace(h.Text); title != "" {
			titles = append(titles, title[:boundary(title, titleBytes)])
		}
	}
	if titles == nil {
		return ""
	}
	return strings.Join(titles, " > ") + end
}

// cut returns the parts of a piece, without the blank lines around them. Each
// symbol goes to the first part that holds it.
func cut(p memory.Piece) (parts []memory.Piece) {
	for rest := p.Text; rest != ""; {
		end := boundary(rest, cutBytes)
		text := strings.TrimLeft(rest[:end], "\n")
		part := memory.Piece{Text: strings.TrimRightFunc(text, unicode.IsSpace), Place: p.Place, Symbols: within(p.Symbols, text)}
		if p.Line > 0 {
			part.Line += end - len(text)
			p.Line += strings.Count(rest[:end], "\n")
		}
		if rest = rest[end:]; rest != "" {
			p.Symbols = slices.DeleteFunc(slices.Clone(p.Symbols), func(s string) bool { return slices.Contains(part.Symbols, s) })
		}
		if part.Symbols = part.Symbols[:min(len(part.Symbols), maxSymbols)]; hasWords(part.Text) {
			parts = append(parts, part)
		}
	}
	return parts
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// boundary returns the best place to end a text within a limit.
func boundary(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, mark := range [...]string{"\n\n", "\n", ". ", "。", " "} {
		if i := strings.LastIndex(text[:limit], mark); i >= limit/3 {
			return i + len(mark)
		}
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

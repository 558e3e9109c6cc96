package memory

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// KindPassage is the kind of a memory that mirrors part of a file. Its file
// keeps it current, so it neither supersedes nor is superseded.
const KindPassage = "passage"

// IsPassage reports whether m mirrors part of a file.
func (m *Memory) IsPassage() bool { return m.Kind == KindPassage }

// A Piece is a part of a file that can be read by itself.
type Piece struct {
	Text string
	Place
	// Symbols are the names that it defines, in source code.
	Symbols []string
}

// A Place is where a piece starts in its file. Numbers count from 1, and are 0
// where the format has no such thing.
type Place struct {
	Line, Page, Paragraph, Row int
	Sheet                      string
}

// Meta returns that of the passage for a piece, which is the part-th of its file.
func (p Piece) Meta(path string, part int) Meta {
	meta := Meta{"path": path}
	for name, n := range map[string]int{"part": part, "line": p.Line, "page": p.Page, "paragraph": p.Paragraph, "row": p.Row} {
		if n != 0 {
			meta[name] = n
		}
	}
	if p.Sheet != "" {
		meta["sheet"] = p.Sheet
	}
	if len(p.Symbols) > 0 {
		meta["symbols"] = p.Symbols
	}
	return meta
}

// Path returns the file that m is about, if any.
func (m *Memory) Path() string {
	path, _ := m.Meta["path"].(string)
	return path
}

// Part returns the number of a passage within its file.
func (m *Memory) Part() int {
	number, _ := m.Meta["part"].(json.Number)
	part, _ := strconv.Atoi(string(number))
	return part
}

// Symbols returns the names that a passage of source code defines.
func (m *Memory) Symbols() (names []string) {
	symbols, _ := m.Meta["symbols"].([]any)
	for _, symbol := range symbols {
		if name, ok := symbol.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// Home returns the file of a passage that defines something. The same words in another file define something else.
func (m *Memory) Home() string {
	if !m.IsPassage() || m.Meta["symbols"] == nil {
		return ""
	}
	return m.Path()
}

// Location says where a passage is, as in "/notes/a.md:12" or "/books/b.pdf, page 3".
// It is empty for any other memory.
func (m *Memory) Location() string {
	if !m.IsPassage() {
		return ""
	}
	location := m.Path()
	if line, ok := m.Meta["line"]; ok {
		location += fmt.Sprint(":", line)
	}
	for _, name := range [...]string{"page", "paragraph", "sheet", "row"} {
		if value, ok := m.Meta[name]; ok {
			location += fmt.Sprintf(", %s %v", name, value)
		}
	}
	return location
}

// appendDocumentFacets appends the names that a passage defines, or else that m is none.
func (m *Memory) appendDocumentFacets(dst []Facet) []Facet {
	if !m.IsPassage() {
		return append(dst, Facet{Field: Stated})
	}
	for _, name := range m.Symbols() {
		dst = append(dst, Facet{Field: Defining, Value: name})
	}
	return dst
}

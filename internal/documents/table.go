package documents

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/secrets"
)

// A row is one of a table.
type row struct {
	cells []string
	place memory.Place
}

// filled counts the cells that are not blank.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// sampleRows is how many rows show a table's shape.
const sampleRows = 30

// A table adds each row as a block, with the names of its columns. It holds
// back the first rows until it can tell the header from any title above it.
type table struct {
	*document
	sample  []row
	names   []string
	settled bool
}

func (t *table) addRow(r row) {
	switch {
	case r.filled() == 0:
	case t.settled:
		t.add(block{Piece: memory.Piece{Text: labelled(t.names, r.cells), Place: r.place}})
	default:
		if t.sample = append(t.sample, r); len(t.sample) == sampleRows {
			t.settle()
		}
	}
}

// settle adds the rows that were held back. It must follow the last.
func (t *table) settle() {
	rows, header := t.sample, headerOf(t.sample)
	t.sample, t.settled = nil, true
	for i, r := range rows {
		if i == header {
			t.names = r.cells
		} else {
			t.addRow(r)
		}
	}
}

// headerOf returns the index of the first row that is nearly as full as any, or -1 if that holds data.
func headerOf(rows []row) int {
	widest := 0
	for _, r := range rows {
		widest = max(widest, r.filled())
	}
	at := slices.IndexFunc(rows, func(r row) bool {
		return r.filled() > 1 && 3*r.filled() > 2*widest || 3*r.filled() == 2*widest && r.isWords()
	})
	if at < 0 || at == len(rows)-1 || !rows[at].isWords() {
		return -1
	}
	return at
}

// isWords reports whether a row could name columns: each cell is blank, has a letter or is a year.
func (r row) isWords() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool {
		cell = strings.TrimSpace(cell)
		isYear := len(cell) == len("2026") && "1900" <= cell && cell < "2100"
		return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter) && !isYear
	})
}

// labelled returns a row as "Name: Ana; Town: Leeds".
func labelled(names, cells []string) string {
	var fields []string
	for i, cell := range cells {
		if cell = oneLine(cell); cell == "" {
			continue
		}
		if i < len(names) {
			if name := oneLine(names[i]); name != "" {
				cell = name[:boundary(name, titleBytes)] + ": " + secrets.RedactValue(name, cell)
			}
		}
		fields = append(fields, cell)
	}
	return strings.Join(fields, "; ")
}

// csv adds rows, numbered as a spreadsheet would show them.
func (d *document) csv(text []byte) error {
	separator := separatorOf(text)
	if first, rest, _ := bytes.Cut(text, []byte("\n")); len(first) == len("sep=;") && bytes.HasPrefix(first, []byte("sep=")) { // Excel's hint
		text, separator = rest, rune(first[len(first)-1])
	}
	t, reader, wrapped := table{document: d}, csvReader(text, separator), 0
	for !d.full() {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		t.addRow(row{cells, memory.Place{Row: line - wrapped}})
		for _, cell := range cells {
			wrapped += strings.Count(cell, "\n")
		}
	}
	t.settle()
	return nil
}

func csvReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return reader
}

// separatorOf returns the one that splits the most of the first rows alike. On
// a tie it is not the comma, which also occurs in numbers and sentences.
func separatorOf(text []byte) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		reader, rowsOfWidth := csvReader(text, separator), map[int]int{}
		for range sampleRows {
			if cells, _ := reader.Read(); len(cells) > 1 {
				if rowsOfWidth[len(cells)]++; rowsOfWidth[len(cells)] > most {
					best, most = separator, rowsOfWidth[len(cells)]
				}
			}
		}
	}
	return best
}

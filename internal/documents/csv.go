package documents

import (
	"bytes"
	"encoding/csv"
	"errors"
	"iter"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// csv adds rows, numbered as a spreadsheet would show them.
func (d *document) csv(text []byte) error {
	separator := separatorOf(text)
	if first, rest, _ := bytes.Cut(text, []byte("\n")); len(first) == len("sep=;") && bytes.HasPrefix(first, []byte("sep=")) { // Excel's hint
		text, separator = rest, rune(first[len(first)-1])
	}
	t, wrapped := table{document: d}, 0
	for line, cells := range records(text, separator) {
		if t.addRow(row{cells, memory.Place{Row: line - wrapped}}); d.full() {
			break
		}
		for _, cell := range cells {
			wrapped += strings.Count(cell, "\n")
		}
	}
	t.end()
	return nil
}

// records yields each with the line on which it starts. One with a stray quote
// ends with that line: a lazy reader would let it swallow those that follow.
func records(text []byte, separator rune) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var starts offsets
		for reader, skipped := csvReader(text, separator), 0; ; {
			var line int
			cells, err := reader.Read()
			if fault, ok := errors.AsType[*csv.ParseError](err); ok {
				if starts == nil {
					starts = lineStarts(text)
				}
				line = skipped + fault.StartLine
				cells = looseCells(string(text[starts.of(line-1):starts.of(line)]), string(separator))
				reader, skipped = csvReader(text[starts.of(line):], separator), line
			} else if err != nil {
				return
			} else {
				line, _ = reader.FieldPos(0)
				line += skipped
			}
			if !yield(line, cells) {
				return
			}
		}
	}
}

func csvReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// looseCells splits a line in which a quote counts only if it opens a cell and is closed.
func looseCells(line, separator string) (cells []string) {
	const quote = `"`
	for parts := strings.Split(strings.TrimSuffix(line, "\n"), separator); len(parts) > 0; {
		n := 1
		if strings.HasPrefix(strings.TrimSpace(parts[0]), quote) {
			for quotes := strings.Count(parts[0], quote); quotes%2 == 1 && n < len(parts); n++ {
				quotes += strings.Count(parts[n], quote)
			}
		}
		cell := strings.TrimSpace(strings.Join(parts[:n], separator))
		if len(cell) > 1 && strings.HasPrefix(cell, quote) && strings.HasSuffix(cell, quote) {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], quote+quote, quote)
		} else if strings.Count(cell, quote)%2 == 1 {
			cell, n = parts[0], 1
		}
		cells, parts = append(cells, cell), parts[n:]
	}
	return cells
}

// separatorOf returns the one that splits the most of the first rows alike. On
// a tie it is not the comma, which also occurs in numbers and sentences.
func separatorOf(text []byte) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		rowsOfWidth, rows := map[int]int{}, 0
		for _, cells := range records(text, separator) {
			if rowsOfWidth[len(cells)]++; len(cells) > 1 && rowsOfWidth[len(cells)] > most {
				best, most = separator, rowsOfWidth[len(cells)]
			}
			if rows++; rows == sampleRows {
				break
			}
		}
	}
	return best
}

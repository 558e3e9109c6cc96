package documents

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/strs"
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

// adjoins reports whether no blank row lies between r and one above it.
func (r row) adjoins(above row) bool { return r.place.Row <= above.place.Row+1 }

const (
	// sampleRows is how many rows show a table's shape.
	sampleRows = 30
	// widestSpan is the most columns that one cell is believed to cover.
	widestSpan = 64
)

// spanOf returns the number of columns or rows that a cell is written to cover.
func spanOf(written string, most int) int {
	n, _ := strconv.Atoi(strings.TrimSpace(written))
	return min(max(n, 1), most)
}

// A table adds each row as a block, with the names of its columns. It looks
// some rows ahead, to tell a header from any title above it.
type table struct {
	*document
	ahead []row
	last  row // that left ahead
	names []string
	// header is the index in ahead of a header that is still to come, or else negative.
	header int
	// mayBeForm says that two columns are as likely to be labels and their answers.
	mayBeForm bool
}

func (t *table) addRow(r row) {
	if r.filled() == 0 {
		return
	}
	if t.ahead = append(t.ahead, r); len(t.ahead) == sampleRows {
		t.release()
	}
}

// end adds the rows that were held back.
func (t *table) end() {
	for len(t.ahead) > 0 {
		t.release()
	}
}

// release adds the first row that was held back, or takes it for the header.
func (t *table) release() {
	r := t.ahead[0]
	if t.last.cells == nil {
		if t.header = headerOf(t.ahead); t.header >= 0 && t.mayBeForm && isForm(t.ahead[t.header:]) {
			t.header = -1
		}
	} else if t.header < 0 && !r.adjoins(t.last) {
		if t.header = t.nextHeader(); t.header >= 0 {
			t.names = nil
		}
	}
	if t.header == 0 {
		t.names = withoutSecrets(r.cells, false)
	} else {
		t.add(block{Piece: memory.Piece{Text: labelled(t.names, r.cells), Place: r.place}})
	}
	t.ahead, t.last, t.header = t.ahead[1:], r, t.header-1
}

// nextHeader is [headerOf] for the rows after a blank one. They are more often
// the same table than another, so their header must stand out from its neighbours.
func (t *table) nextHeader() int {
	end := 1
	for end < len(t.ahead) && t.ahead[end].adjoins(t.ahead[end-1]) {
		end++
	}
	at := headerOf(t.ahead[:end])
	if at < 0 || !t.ahead[at].names(t.last) && !t.ahead[at].names(t.ahead[at+1]) {
		return -1
	}
	return at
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
	// Merged cells may head groups of columns, whose own names then follow.
	if below := rows[at+1:]; len(below) > 1 && below[0].filled() > rows[at].filled() && below[0].isWords() && below[0].names(below[1]) && !rows[at].names(below[1]) {
		return at + 1
	}
	return at
}

// isForm reports whether some rows have two columns, and nothing shows that the first
// row names the second column: no figures all the way down, and no word for a secret.
func isForm(rows []row) bool {
	const generated = "x9Tq7zzLm44"
	first := rows[0].cells
	return len(first) == 2 && secrets.RedactValue(columnName(first[1]), generated) == generated &&
		slices.ContainsFunc(rows[1:], func(r row) bool { return len(r.cells) == 2 && hasLetter(r.cells[1]) })
}

func columnName(cell string) string { return strings.TrimRight(strs.OneLine(cell), ": ") }

// isWords reports whether a row could name columns: it has no address, and no figure but a year.
func (r row) isWords() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool {
		cell = strings.TrimSpace(cell)
		isYear := len(cell) == len("2026") && "1900" <= cell && cell < "2100"
		_, domain, _ := strings.Cut(cell, "@")
		isAddress := !strings.Contains(cell, " ") && (strings.Contains(domain, ".") || strings.Contains(cell, "://"))
		return isAddress || isFigure(cell) && !isYear
	})
}

// names reports whether another row has figures, and r a name for each of them.
func (r row) names(other row) bool {
	for i, cell := range other.cells[:min(len(other.cells), len(r.cells))] {
		if name := strings.ToLower(strs.OneLine(r.cells[i])); isFigure(cell) && (!hasLetter(name) || strings.Contains(noFigure, " "+name+" ")) {
			return false
		}
	}
	return slices.ContainsFunc(other.cells[:min(len(other.cells), len(r.cells))], isFigure)
}

// noFigure is what people write where they have none.
const noFigure = " n/a #n/a na nan null nil none unknown missing pending tba tbc tbd free x "

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
func hasDigit(text string) bool  { return strings.ContainsFunc(text, unicode.IsDigit) }
func isFigure(text string) bool  { return hasDigit(text) && !hasLetter(text) }

// withoutSecrets returns cells on one line each, less any secret that the cell before it
// names. In a pair that may be any value. Elsewhere it must mix letters and digits.
func withoutSecrets(cells []string, isPair bool) []string {
	clean, before := make([]string, len(cells)), ""
	for i, cell := range cells {
		if cell = strs.OneLine(cell); cell == "" {
			continue
		}
		if clean[i] = cell; before != "" && (isPair || hasLetter(cell) && hasDigit(cell) && !strings.Contains(cell, " ")) {
			clean[i] = secrets.RedactValue(before, cell)
		}
		before = columnName(cell)
	}
	return clean
}

// labelled returns a row as "Name: Ana; Town: Leeds".
func labelled(names, cells []string) string {
	var fields []string
	for i, cell := range withoutSecrets(cells, row{cells: cells}.filled() == 2) {
		if cell == "" {
			continue
		}
		if i < len(names) && names[i] != "" {
			name := columnName(names[i])
			cell = name[:boundary(name, titleBytes)] + ": " + secrets.RedactValue(name, cell)
		}
		fields = append(fields, cell)
	}
	return strings.Join(fields, "; ")
}

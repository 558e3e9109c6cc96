package documents

import (
	"encoding/xml"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
)

// A workbook has what is needed to show the cells of its sheets.
type workbook struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name     string `xml:"name,attr"`
		Relation string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Relations []relation `xml:"Relationship"`
	Strings   []richText `xml:"si"`
	Formats   []format   `xml:"numFmts>numFmt"`
	Styles    []format   `xml:"cellXfs>xf"`
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Target string `xml:"Target,attr"`
}

type format struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return t.Plain + strings.Join(t.Runs, "") }

type cell struct {
	Reference string   `xml:"r,attr"`
	Type      string   `xml:"t,attr"`
	Style     int      `xml:"s,attr"`
	Value     string   `xml:"v"`
	Inline    richText `xml:"is"`
}

// xlsx adds the rows of every sheet. A formula shows the value that was saved with it.
func (d *document) xlsx() error {
	a, err := d.unzip()
	var book workbook
	for _, part := range []string{"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "xl/styles.xml"} {
		if err == nil {
			err = a.unmarshal(part, &book)
		}
	}
	if err == nil && len(book.Sheets) == 0 {
		err = errDamaged
	}
	for i := 0; err == nil && i < len(book.Sheets); i++ {
		at := slices.IndexFunc(book.Relations, func(r relation) bool { return r.ID == book.Sheets[i].Relation })
		if at < 0 {
			return errDamaged
		}
		part, absolute := strings.CutPrefix(book.Relations[at].Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		err = required(d.sheet(a, part, book.Sheets[i].Name, &book))
	}
	return err
}

func (d *document) sheet(a *archive, part, name string, book *workbook) error {
	t, current, size := table{document: d}, row{place: memory.Place{Sheet: name[:boundary(name, titleBytes)]}}, 0
	defer t.end()
	return a.elements(part, func(dec *xml.Decoder, e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "row":
			number, _ := strconv.Atoi(attribute(e, "r"))
			current.cells, current.place.Row, size = nil, max(number, current.place.Row+1), 0
		case "c":
			var c cell
			err = dec.DecodeElement(&c, &e)
			if _, ok := book.shared(c); c.Type == "s" && c.Value != "" && !ok {
				return errDamaged
			}
			if text := book.show(c); text != "" || c.Reference == "" {
				current.cells = append(current.cells, make([]string, max(columnOf(c.Reference)-len(current.cells), 0))...)
				current.cells, size = append(current.cells, text), size+len(text)
			}
		}
		if size > MaxTextBytes || d.full() { // many cells can share one long string
			d.bytes += size
			return errDamaged
		}
		return err
	}, func(name string) {
		if name == "row" {
			t.addRow(current)
		}
	})
}

// columnOf returns that of a reference such as "AB7", counted from 0.
func columnOf(reference string) int {
	const letters, mostLetters = 26, 3
	column := 0
	for _, c := range []byte(reference[:min(len(reference), mostLetters)]) {
		if 'A' <= c && c <= 'Z' {
			column = column*letters + int(c-'A') + 1
		}
	}
	return column - 1
}

// shared returns the text that a cell has in common with others, if it has.
func (b *workbook) shared(c cell) (string, bool) {
	if i, err := strconv.Atoi(strings.TrimSpace(c.Value)); c.Type == "s" && err == nil && 0 <= i && i < len(b.Strings) {
		return b.Strings[i].String(), true
	}
	return "", false
}

// controls undoes Excel's escapes for the control characters that people type, and for the escape itself.
var controls = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("_x000D_", "\n", "_x000A_", "\n", "_x0009_", "\t", "_x005F_", "_")
})

// show returns a cell's value. Dates are ISO 8601, and numbers have no more digits than a spreadsheet shows.
func (b *workbook) show(c cell) string {
	if text, ok := b.shared(c); ok {
		return controls().Replace(text)
	}
	number, err := strconv.ParseFloat(c.Value, 64)
	switch {
	case c.Type == "inlineStr":
		return controls().Replace(c.Inline.String())
	case err != nil || c.Type == "str":
		return controls().Replace(c.Value)
	case c.Type == "b":
		return strconv.FormatBool(number != 0)
	}
	const lastDay = 2958466 // the year 10000
	written := b.codeOf(c.Style)
	switch code := bare(written); {
	case strings.Contains(code, "%"):
		return rounded(100*number) + "%"
	case strings.ContainsAny(code, "ymdhs[") && 0 <= number && number < lastDay:
		return b.moment(number, code)
	case len(code) > 1 && strings.Trim(code, "0") == "" && number >= 0 && number == math.Trunc(number): // a postcode, say
		digits := rounded(number)
		return code[min(len(digits), len(code)):] + digits
	}
	return currencyOf(written) + rounded(number)
}

// currencyOf returns any currency sign in a number format. "[$" only opens a locale.
func currencyOf(code string) string {
	for _, r := range strings.ReplaceAll(code, "[$", "") {
		if unicode.Is(unicode.Sc, r) {
			return string(r)
		}
	}
	return ""
}

func rounded(x float64) string {
	const digits = 15
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// codeOf returns a style's number format in lower case.
func (b *workbook) codeOf(style int) string {
	if style < 0 || style >= len(b.Styles) {
		return ""
	}
	id := b.Styles[style].ID
	if i := slices.IndexFunc(b.Formats, func(f format) bool { return f.ID == id }); i >= 0 {
		return strings.ToLower(b.Formats[i].Code)
	}
	switch { // ECMA-376 part 1, 18.8.30
	case id == 9 || id == 10:
		return "%"
	case 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58:
		return "ymd"
	case id == 46:
		return "[h]"
	case 18 <= id && id <= 21 || 32 <= id && id <= 35 || 45 <= id && id <= 47:
		return "hms"
	}
	return ""
}

// bare returns a number format less its literal text, colours and locale. A "[" stays for time elapsed.
func bare(code string) string {
	var kept []byte
	for i := 0; i < len(code); i++ {
		switch c := code[i]; c {
		case '\\', '_', '*':
			i++
		case '"':
			i += strings.IndexByte(code[i+1:], '"') + 1
		case '[':
			inside, _, _ := strings.Cut(code[i+1:], "]")
			if i += len(inside) + 1; strings.Trim(inside, "hms") == "" {
				kept = append(kept, c)
			}
		default:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// moment shows a number of days as hours elapsed, a time of day or a date, as its format does.
func (b *workbook) moment(days float64, code string) string {
	const hour, day = 60 * 60, 24 * 60 * 60
	const march1900 = 61 // Excel counts a 29 February before it
	seconds := int64(math.Round(days * day))
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.Properties.From1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < march1900 {
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.Unix(epoch.Unix()+seconds, 0).UTC()
	minutes := strings.TrimSuffix(t.Format(":04:05"), ":00")
	switch {
	case strings.Contains(code, "["):
		return strconv.FormatInt(seconds/hour, 10) + minutes
	case !strings.ContainsAny(code, "yd") && strings.ContainsAny(code, "hs"):
		return strconv.Itoa(t.Hour()) + minutes
	case seconds%day == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02 15") + minutes
}

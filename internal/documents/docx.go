package documents

import (
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// A story is the text of a Word document that is being read, as it stands with all changes accepted.
type story struct {
	*document
	levels map[string]int // of the styles that are headings

	text   strings.Builder // of the paragraph or cell so far
	level  int
	number int  // of the paragraphs and rows before it
	hidden bool // in the current run

	tables int // that are open; one inside another is only the text of its cell
	table  table
	cells  []string
	covers int // the further columns that the current cell spans
}

func (d *document) docx() error {
	a, err := d.unzip()
	if err != nil {
		return err
	}
	s := story{document: d}
	if s.levels, err = headingStyles(a); err != nil {
		return err
	}
	err = required(a.elements("word/document.xml", s.start, s.end))
	for _, notes := range []string{"word/footnotes.xml", "word/endnotes.xml"} {
		if err == nil {
			err = optional(a.elements(notes, s.start, s.end))
		}
	}
	return err
}

// headingStyles returns levels by the IDs of styles. Those vary with the language, but names do not.
func headingStyles(a *archive) (map[string]int, error) {
	var sheet struct {
		Styles []struct {
			ID   string `xml:"styleId,attr"`
			Name struct {
				Value string `xml:"val,attr"`
			} `xml:"name"`
		} `xml:"style"`
	}
	err := a.unmarshal("word/styles.xml", &sheet)
	levels := map[string]int{}
	for _, style := range sheet.Styles {
		name := strings.ToLower(style.Name.Value)
		if n, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && 0 < n && n < 10 || name == "title" {
			levels[style.ID] = n + 1
		}
	}
	return levels, err
}

func (s *story) start(dec *xml.Decoder, e xml.StartElement) (err error) {
	switch e.Name.Local {
	case "del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "tabs", "Fallback": // a fallback repeats a drawing's text
		return dec.Skip()
	case "r":
		s.hidden = false
	case "vanish":
		s.hidden = attribute(e, "val") != "0" && attribute(e, "val") != "false"
	case "t":
		var text string
		if err = dec.DecodeElement(&text, &e); !s.hidden {
			s.text.WriteString(text)
		}
	case "tab":
		s.text.WriteByte('\t')
	case "br", "cr", "txbxContent":
		s.text.WriteByte('\n')
	case "noBreakHyphen":
		s.text.WriteByte('-')
	case "pStyle":
		s.level = s.levels[attribute(e, "val")]
	case "gridSpan":
		if s.tables == 1 {
			s.covers = spanOf(attribute(e, "val"), widestSpan) - 1
		}
	case "tblHeader":
		s.table.mayBeForm = s.table.mayBeForm && s.tables > 1
	case "gridBefore":
		if n := attribute(e, "val"); s.tables == 1 && n != "0" {
			s.cells = make([]string, spanOf(n, widestSpan))
		}
	case "tbl":
		if s.tables++; s.tables == 1 {
			s.table = table{document: s.document, mayBeForm: true}
		}
	}
	return err
}

func (s *story) end(name string) {
	place := memory.Place{Paragraph: s.number + 1}
	switch {
	case name == "p" && s.tables > 0:
		s.text.WriteByte('\n')
		s.level = 0
	case name == "p":
		b := paragraph(s.take(), place)
		if s.level > 0 {
			b = heading(b.Text, s.level, place)
		}
		if s.level = 0; strings.TrimSpace(b.Text) != "" {
			s.add(b)
			s.number++
		}
	case name == "tc" && s.tables == 1:
		s.cells, s.covers = append(append(s.cells, s.take()), make([]string, s.covers)...), 0
	case name == "tr" && s.tables == 1:
		s.table.addRow(row{s.cells, place})
		s.cells, s.number = nil, s.number+1
	case name == "tbl":
		if s.tables--; s.tables == 0 {
			s.table.end()
		}
	}
}

func (s *story) take() string {
	defer s.text.Reset()
	return s.text.String()
}

package documents

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ledongthuc/pdf"

	"github.com/cortext/cortext/internal/memory"
)

// pdf adds the paragraphs of each page, in the order in which they are drawn.
func (d *document) pdf() error {
	reader, err := pdf.NewReader(d.file, d.size)
	switch {
	case errors.Is(err, pdf.ErrInvalidPassword), err != nil && strings.Contains(err.Error(), "encryption"):
		return errors.New("it is encrypted")
	case err != nil:
		return errDamaged
	}
	d.Time = pdfDate(reader.Trailer().Key("Info"))
	p := pages{document: d, fonts: map[string]*font{}}
	if err := p.walk(reader.Trailer().Key("Root").Key("Pages"), 0); err != nil {
		return err
	}
	letters, lost := 0, 0
	for _, b := range d.blocks {
		for _, r := range b.Text {
			if r == unicode.ReplacementChar {
				lost++
			} else if unicode.IsLetter(r) || unicode.IsNumber(r) {
				letters++
			}
		}
	}
	switch {
	case lost > letters:
		return errors.New("its fonts do not say which letters they draw; it needs OCR")
	case letters == 0:
		return errors.New("it has no text; if it is a scan, it needs OCR")
	case p.scans > 0:
		d.Warning = fmt.Sprintf("a picture and no text on %d of its %d pages; a scan needs OCR", p.scans, p.number)
	}
	rejoin(d.blocks)
	return nil
}

// lineHyphen stands for a hyphen that ends a line, which may or may not belong to its word.
const lineHyphen = "\u00ad"

// rejoin drops such a hyphen where the document has the word without it, and otherwise keeps it.
func rejoin(blocks []block) {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && string(r) != lineHyphen }
	whole := map[string]bool{}
	for _, b := range blocks {
		for word := range strings.FieldsFuncSeq(strings.ToLower(b.Text), separates) {
			whole[word] = true
		}
	}
	for i, b := range blocks {
		for word := range strings.FieldsFuncSeq(b.Text, separates) {
			if joined := strings.ReplaceAll(word, lineHyphen, ""); joined != word && whole[strings.ToLower(joined)] {
				b.Text = strings.Replace(b.Text, word, joined, 1)
			}
		}
		blocks[i].Text = strings.ReplaceAll(b.Text, lineHyphen, "-")
	}
}

func pdfDate(info pdf.Value) time.Time {
	for _, key := range []string{"ModDate", "CreationDate"} {
		written := strings.ReplaceAll(strings.TrimPrefix(info.Key(key).Text(), "D:"), "'", "")
		for _, layout := range []string{"20060102150405Z0700", "20060102150405Z0000", "20060102150405"} {
			if t, err := time.Parse(layout, written); err == nil {
				return t
			}
		}
	}
	return time.Time{}
}

// pages are those of a PDF that is being read.
type pages struct {
	*document
	number int
	scans  int              // the pages with a picture and no text
	fonts  map[string]*font // by their dictionaries
}

// walk reads the pages under a node of their tree.
func (p *pages) walk(node pdf.Value, depth int) error {
	if depth > maxDepth {
		return errDamaged // it is a loop
	}
	if kids := node.Key("Kids"); !kids.IsNull() {
		for i := range kids.Len() {
			if err := p.walk(kids.Index(i), depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	p.number++
	w := writer{pages: p}
	w.draw(node.Key("Contents"), inherited(node, "Resources"), pen{ctm: identity, stretch: 1}, 0)
	if w.pictured && w.text.Len() == 0 {
		p.scans++
	}
	for text := range strings.SplitSeq(w.text.String(), "\n\n") {
		p.add(paragraph(strings.TrimSpace(text), memory.Place{Page: p.number}))
	}
	return nil
}

func inherited(node pdf.Value, key string) (value pdf.Value) {
	for range maxDepth {
		if value = node.Key(key); !value.IsNull() || node.IsNull() {
			break
		}
		node = node.Key("Parent")
	}
	return value
}

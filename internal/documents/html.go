package documents

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
)

// A page is HTML that is being read, a token at a time so that lines are known.
type page struct {
	*document
	text         strings.Builder // of the block so far
	line, first  int
	level        int      // of the heading that is open
	hidden       []string // the open elements whose text nobody reads
	preformatted bool

	names, cells   []string // of a table's columns, and of its row so far
	inCell, hasRow bool     // hasRow says that some cell of the row is not a header
	columns, rows  int      // that the open cell covers
	row            int
	hanging        map[int]hangingCell // by column
}

// A hangingCell reaches down into the rows before the one numbered end.
type hangingCell struct {
	text string
	end  int
}

func (d *document) html(source []byte) error {
	p, tokens := page{document: d, line: 1, hanging: map[int]hangingCell{}}, html.NewTokenizer(bytes.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken && !d.full(); kind = tokens.Next() {
		raw := tokens.Raw()
		lines, leading := bytes.Count(raw, []byte("\n")), leadingLines(raw)
		switch kind {
		case html.TextToken:
			p.write(string(tokens.Text()), p.line+leading)
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			p.tag(tokens.Token())
		default:
		}
		p.line += lines
	}
	p.endRow()
	return nil
}

func (p *page) write(text string, line int) {
	if len(p.hidden) > 0 {
		return
	}
	if p.first == 0 && strings.TrimSpace(text) != "" {
		p.first = line
	}
	p.text.WriteString(text)
}

func (p *page) tag(t html.Token) {
	name, opens := t.Data, t.Type != html.EndTagToken
	switch name {
	case "script", "style", "template", "noscript", "svg", "nav", "iframe":
		if i := slices.Index(p.hidden, name); !opens && i >= 0 {
			p.hidden = p.hidden[:i]
		} else if t.Type == html.StartTagToken && i < 0 {
			p.hidden = append(p.hidden, name)
		}
	case "br":
		p.write("\n", p.line)
	case "td", "th":
		p.endCell()
		p.inCell, p.hasRow = opens, p.hasRow || name == "td"
		p.columns, p.rows = spanOf(attributeOf(t, "colspan"), widestSpan), spanOf(attributeOf(t, "rowspan"), MaxPieces)
	case "tr", "table":
		if p.endRow(); name == "table" {
			p.names = nil
			clear(p.hanging)
		}
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if p.endRow(); opens {
			p.level = int(name[1] - '0')
		}
	case "p", "div", "li", "dt", "dd", "pre", "blockquote", "title", "caption", "figcaption", "option", "hr",
		"ul", "ol", "section", "article", "header", "footer", "main", "aside", "body", "summary", "address":
		if p.inCell || p.level > 0 {
			p.write(" ", p.line)
			return
		}
		p.endRow()
		p.preformatted = name == "pre" && opens
	}
}

func attributeOf(t html.Token, name string) string {
	if i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return t.Attr[i].Val
	}
	return ""
}

// endCell puts the open cell in the first of its columns, or in all if it is a header.
func (p *page) endCell() {
	if !p.inCell {
		return
	}
	p.takeHanging()
	text := p.text.String()
	for range p.columns {
		p.hanging[len(p.cells)] = hangingCell{text, p.row + p.rows}
		if p.cells = append(p.cells, text); p.hasRow {
			text = ""
		}
	}
	p.takeHanging()
	p.text.Reset()
	p.inCell = false
}

// takeHanging adds the cells that reach down into the row's next columns.
func (p *page) takeHanging() {
	for p.hanging[len(p.cells)].end > p.row {
		p.cells = append(p.cells, p.hanging[len(p.cells)].text)
	}
}

// endRow adds the row, heading or paragraph that is open.
func (p *page) endRow() {
	p.endCell()
	place, text := memory.Place{Line: p.first}, p.text.String()
	if !p.hasRow && len(p.cells) > 1 && p.names == nil {
		p.names = withoutSecrets(p.cells, false)
		p.add(paragraph(strings.Join(slices.Compact(slices.Clone(p.names)), "; "), place))
	} else {
		p.add(paragraph(labelled(p.names, p.cells), place))
	}
	if len(p.cells) > 0 {
		p.row++
	}
	switch {
	case p.level > 0:
		p.add(heading(text, p.level, place))
	case p.preformatted:
		p.add(paragraph(strings.TrimLeft(text, "\n"), place))
	default:
		p.add(paragraph(strs.OneLine(text), place))
	}
	p.text.Reset()
	p.first, p.level, p.cells, p.hasRow = 0, 0, nil, false
}

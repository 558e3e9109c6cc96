package documents

import (
	"bytes"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"github.com/cortext/cortext/internal/memory"
)

// markdown adds the outermost blocks as they are written.
func (d *document) markdown(source []byte) error {
	source, skipped := d.frontMatter(source)
	starts := lineStarts(source)
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	first := 0
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		end := len(starts)
		if next := n.NextSibling(); next != nil {
			end = max(first, starts.lineAt(startOf(next))-1)
		}
		written := string(source[starts.of(first):starts.of(end)])
		place := memory.Place{Line: skipped + first + 1}
		if h, ok := n.(*ast.Heading); ok {
			place.Line += len(written) - len(strings.TrimLeft(written, "\n"))
			d.add(heading(string(h.Lines().Value(source)), h.Level, place))
		} else if n.Kind() != ast.KindParagraph || !d.pipeTable(written, place.Line) {
			d.add(paragraph(written, place))
		}
		first = end
	}
	return nil
}

// startOf returns an offset in a block's first line. An underlined heading's own is that of the underline.
func startOf(n ast.Node) int {
	if n.Lines().Len() > 0 {
		return min(n.Pos(), n.Lines().At(0).Start)
	}
	return n.Pos()
}

// frontMatter adds any YAML at the top, takes its date, and returns the rest with the number of lines before it.
func (d *document) frontMatter(source []byte) (rest []byte, skipped int) {
	after, opens := bytes.CutPrefix(source, []byte("---\n"))
	matter, rest, closes := bytes.Cut(after, []byte("\n---\n"))
	var fields struct{ Date any }
	if !opens || !closes || len(matter) > cutBytes*8 || yaml.Unmarshal(matter, &fields) != nil {
		return source, 0
	}
	d.Time, _ = fields.Date.(time.Time)
	d.add(paragraph(string(matter), memory.Place{Line: 2}))
	return rest, bytes.Count(source[:len(source)-len(rest)], []byte("\n"))
}

// pipeTable adds the rows of a paragraph that is a table, and reports whether it is one.
func (d *document) pipeTable(written string, line int) bool {
	lines := strings.Split(strings.TrimRight(written, "\n"), "\n")
	if len(lines) < 3 || !strings.Contains(lines[1], "|") || !strings.Contains(lines[1], "-") || strings.Trim(lines[1], "|-: \t") != "" {
		return false
	}
	cellsOf := func(row string) []string {
		row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, "¦")
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	}
	names := cellsOf(lines[0])
	for i, row := range lines[2:] {
		b := paragraph(labelled(names, cellsOf(row)), memory.Place{Line: line + 2 + i})
		b.glue = "\n"
		d.add(b)
	}
	return true
}

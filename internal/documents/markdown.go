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
		} else if n.IsRaw() {
			d.add(paragraph(written, place))
		} else {
			d.prose(written, place.Line)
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

// prose adds a block that starts on a given line, with any tables in it as rows.
func (d *document) prose(written string, line int) {
	lines, done := strings.Split(written, "\n"), 0
	hasCells := func(i int) bool { return i < len(lines) && strings.Contains(lines[i], "|") }
	for i := 1; i < len(lines); i++ {
		isRule := hasCells(i) && strings.Contains(lines[i], "-") && strings.Trim(lines[i], "|-:> \t") == ""
		if !isRule || !hasCells(i-1) || !hasCells(i+1) {
			continue
		}
		d.add(paragraph(strings.Join(lines[done:i-1], "\n"), memory.Place{Line: line + done}))
		names := withoutSecrets(pipeCells(lines[i-1]), false)
		for i++; hasCells(i); i++ {
			b := paragraph(labelled(names, pipeCells(lines[i])), memory.Place{Line: line + i})
			b.glue = "\n"
			d.add(b)
		}
		done = i
	}
	d.add(paragraph(strings.Join(lines[done:], "\n"), memory.Place{Line: line + done}))
}

func pipeCells(row string) []string {
	const escaped = "\x00" // which no decoded text has
	row = strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(row), "> "), `\|`, escaped)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, escaped, "|")
	}
	return cells
}

// Package documents splits a file along its own structure, into pieces that
// know where they are. Start with [Reader].
//
// A reader for each format lists the file's blocks: headings, paragraphs, rows,
// fields or definitions. Secrets and private parts are then removed from all of
// them at once, and only after that are blocks cut and joined into pieces.
package documents

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// Limits. Past them a file is refused.
const (
	// MaxFileBytes is for PDF, DOCX and XLSX, which are mostly pictures when they are large.
	MaxFileBytes = 1 << 30
	// MaxTextBytes is for other files, and for the text that comes out of any.
	MaxTextBytes = 32 << 20
	// MaxPieces bounds the transaction that stores a file, which other writers wait for.
	MaxPieces = 100_000

	maxDepth = 200 // of nested values and elements
)

// Content is what a file holds.
type Content struct {
	Pieces []memory.Piece
	// Time is the date that the file gives for itself, or else that of its last change.
	Time time.Time
	// Skipped is "binary", "generated" or "minified" for a file that is not worth searching.
	Skipped string
	// Warning says why part of the file is missing from the pieces.
	Warning string
}

// split is [Reader.Read] in this process.
func split(name string, file io.ReaderAt, size int64) (content Content, err error) {
	d := newDocument(name, file, size)
	defer func() {
		if recover() != nil { // as the PDF library does on any fault
			err = errDamaged
		}
		switch {
		case d.file.err != nil:
			err = d.file.err
		case d.full():
			err = memory.Invalid("it holds more than %d MiB of text", MaxTextBytes>>20)
		case err != nil:
			err = memory.Invalid("%v", err)
		default:
			content = d.Content
		}
	}()
	return Content{}, d.read()
}

var (
	errDamaged = errors.New("it is damaged, or not what its name says")
	errDeep    = fmt.Errorf("it is nested more than %d deep", maxDepth)
)

// A source tells a failure to read from a failure to parse.
type source struct {
	file io.ReaderAt
	err  error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.file.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) && offset >= 0 {
		s.err = err
	}
	return n, err
}

// A document is a file that is being read.
type document struct {
	Content
	name string
	file *source
	size int64

	blocks []block
	bytes  int // of the blocks
}

func newDocument(name string, file io.ReaderAt, size int64) *document {
	return &document{name: strings.ToLower(path.Base(name)), file: &source{file: file}, size: size}
}

func (d *document) read() (err error) {
	read, limit := d.text, int64(MaxTextBytes)
	switch path.Ext(d.name) {
	case ".pdf":
		read, limit = d.pdf, MaxFileBytes
	case ".docx":
		read, limit = d.docx, MaxFileBytes
	case ".xlsx", ".xlsm":
		read, limit = d.xlsx, MaxFileBytes
	default:
		head := make([]byte, min(d.size, sniffBytes))
		if _, _ = d.file.ReadAt(head, 0); isBinary(head) { // the source keeps any error
			d.Skipped = "binary"
			return nil
		}
	}
	if d.size > limit {
		return fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	if d.size > 0 {
		err = read()
	}
	if err == nil && !d.full() {
		d.clean()
		d.Pieces = assemble(d.blocks)
	}
	if len(d.Pieces) > MaxPieces {
		return fmt.Errorf("it has more than %d rows or passages", MaxPieces)
	}
	return err
}

// text reads the formats that are text.
func (d *document) text() error {
	raw := make([]byte, d.size)
	n, _ := d.file.ReadAt(raw, 0) // the source keeps any error
	text, err := decode(raw[:n])
	if d.Skipped = unwanted(d.name, text); err != nil || d.Skipped != "" {
		return err
	}
	// Tags may be in comments, which most parsers drop.
	text = []byte(d.public(string(text)))
	var structured func([]byte) error
	switch extension := path.Ext(d.name); extension {
	case ".md", ".markdown", ".mdx":
		structured = d.markdown
	case ".html", ".htm", ".xhtml":
		structured = d.html
	case ".csv", ".tsv":
		structured = d.csv
	case ".json", ".jsonc", ".jsonl", ".ndjson":
		structured = d.json
	case ".yaml", ".yml":
		structured = d.yaml
	case ".toml":
		structured = d.toml
	case ".xml":
		structured = d.xml
	default:
		d.code(extension, text)
		return nil
	}
	// A template, or a file that is half edited, is still worth finding.
	if err := structured(bytes.Clone(text)); err != nil && !d.full() {
		d.blocks, d.bytes = nil, 0
		d.paragraphs(string(text), 1)
	}
	return nil
}

// add appends a block unless it is blank, or the document is full.
func (d *document) add(b block) {
	if strings.TrimSpace(b.Text) == "" {
		return
	}
	if d.bytes += len(b.Text); !d.full() {
		b.Text = strings.ToValidUTF8(b.Text, "\uFFFD")
		d.blocks = append(d.blocks, b)
	}
}

func (d *document) full() bool { return d.bytes > MaxTextBytes }

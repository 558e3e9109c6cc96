package documents

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/secrets"
)

// A keyPath leads to a value in JSON, YAML, TOML or XML. The fields of one
// record share pieces: a record is an item of the outermost list, or else what
// lies under one key at the top.
type keyPath struct {
	keys   []string
	depth  int
	record int
	listed bool
	// own is shared by what lies directly under the path, and parent by the path and its siblings.
	own, parent *setting
}

// A setting is a name and a value under keys of their own, as in {name: PASSWORD, value: ...}.
type setting struct {
	name string
	// rename writes the value again, if it came before its name.
	rename func(string)
}

// top returns the path of a whole value.
func top(record int) keyPath { return keyPath{record: record, own: new(setting)} }

func (p keyPath) key(name string) keyPath {
	p.keys = append(slices.Clip(p.keys), name)
	return p.item()
}

func (p keyPath) item() keyPath {
	p.depth, p.own, p.parent = p.depth+1, new(setting), p.own
	return p
}

// entering returns the path for what is inside a collection that is about to be read.
func (d *document) entering(p keyPath, isItem bool) keyPath {
	if !p.listed && (isItem || p.depth == 1) {
		p.record, p.listed = len(d.blocks)+1, isItem
	}
	return p
}

// field adds a value as "server.port: 80", unless its key or its setting's name says that it is secret.
func (d *document) field(p keyPath, value string, line int) {
	if value = strings.TrimSpace(value); value == "" || len(p.keys) == 0 {
		d.remark(p, value, line)
		return
	}
	key, label := p.keys[len(p.keys)-1], strings.Join(p.keys, ".")+": "
	name := p.own.name // that of <property name="password">
	switch strings.ToLower(key) {
	case "name", "key":
		if p.parent.name = value; p.parent.rename != nil {
			p.parent.rename(value)
		}
	case "value":
		key, name = p.keys[max(len(p.keys)-2, 0)], p.parent.name
		at := len(d.blocks)
		p.parent.rename = func(name string) {
			if at < len(d.blocks) {
				d.blocks[at].Text = label + secrets.RedactValue(name, value)
			}
		}
	}
	if value = secrets.RedactValue(key, value); name != "" {
		value = secrets.RedactValue(name, value)
	}
	d.remark(p, label+value, line)
}

// remark adds a text to a path's record as it is.
func (d *document) remark(p keyPath, text string, line int) {
	d.add(block{Piece: memory.Piece{Text: strings.TrimSpace(text), Place: memory.Place{Line: line}}, glue: "\n", group: p.record})
}

// json reads one value, which may have comments, or a value on each line.
func (d *document) json(text []byte) error {
	if !json.Valid(text) {
		if plain, err := hujson.Standardize(bytes.Clone(text)); err == nil {
			text = plain
		}
	}
	dec, starts := json.NewDecoder(bytes.NewReader(text)), lineStarts(text)
	dec.UseNumber()
	for n := 0; dec.More(); n++ {
		p := top(-n)
		p.listed = strings.HasSuffix(d.name, ".jsonl") || strings.HasSuffix(d.name, ".ndjson")
		if err := d.jsonValue(dec, starts, p, false); err != nil {
			return err
		}
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return errDamaged
	}
	return nil
}

func (d *document) jsonValue(dec *json.Decoder, starts offsets, p keyPath, isItem bool) error {
	token, err := dec.Token()
	if err != nil || token == nil {
		return err
	}
	opening, nests := token.(json.Delim)
	if !nests {
		d.field(p, fmt.Sprint(token), starts.lineAt(int(dec.InputOffset())-1))
		return nil
	}
	if p.depth > maxDepth || d.full() {
		return errDeep
	}
	for p = d.entering(p, isItem); dec.More(); {
		inner := p.item()
		if opening == '{' {
			if token, err = dec.Token(); err != nil {
				return err
			}
			inner = p.key(fmt.Sprint(token))
		}
		if err := d.jsonValue(dec, starts, inner, opening == '['); err != nil {
			return err
		}
	}
	_, err = dec.Token()
	return err
}

func (d *document) yaml(text []byte) error {
	for dec, n := yaml.NewDecoder(bytes.NewReader(text)), 0; ; n++ {
		var root yaml.Node
		if err := dec.Decode(&root); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := d.yamlValue(&root, top(-n), false); err != nil {
			return err
		}
	}
}

// yamlValue names an alias without expanding it, which could take for ever.
func (d *document) yamlValue(n *yaml.Node, p keyPath, isItem bool) (err error) {
	if p.depth > maxDepth || d.full() {
		return errDeep
	}
	if len(n.Content) > 0 {
		p = d.entering(p, isItem)
	}
	d.remark(p, n.HeadComment, max(n.Line-strings.Count(n.HeadComment, "\n")-1, 1))
	switch n.Kind {
	case yaml.ScalarNode, yaml.AliasNode:
		d.field(p, n.Value, n.Line)
	case yaml.MappingNode:
		for i := 0; err == nil && i+1 < len(n.Content); i += 2 {
			key := *n.Content[i]
			inner := p.key(key.Value)
			key.Value = "" // only its comments are left to add
			err = errors.Join(d.yamlValue(&key, p.item(), false), d.yamlValue(n.Content[i+1], inner, false))
		}
	case yaml.SequenceNode:
		for i := 0; err == nil && i < len(n.Content); i++ {
			err = d.yamlValue(n.Content[i], p.item(), true)
		}
	case yaml.DocumentNode:
		err = d.yamlValue(n.Content[0], p, false)
	}
	d.remark(p, n.LineComment+"\n"+n.FootComment, n.Line)
	return err
}

func (d *document) toml(text []byte) error {
	parser, starts := unstable.Parser{KeepComments: true}, lineStarts(text)
	section := top(0)
	for parser.Reset(text); parser.NextExpression(); {
		for n := parser.Expression(); n != nil; n = n.Next() { // a comment may follow on its line
			if n.Kind == unstable.Table || n.Kind == unstable.ArrayTable {
				section = tomlKey(top(len(d.blocks)+1), n)
			} else if err := d.tomlValue(n, section, starts, 0); err != nil {
				return err
			}
		}
	}
	return parser.Error()
}

func tomlKey(p keyPath, n *unstable.Node) keyPath {
	for keys := n.Key(); keys.Next() && p.depth <= maxDepth; {
		p = p.key(string(keys.Node().Data))
	}
	return p
}

func (d *document) tomlValue(n *unstable.Node, p keyPath, starts offsets, line int) (err error) {
	switch {
	case p.depth > maxDepth || d.full():
		return errDeep
	case n.Kind == unstable.KeyValue:
		keys := n.Key()
		keys.Next()
		return d.tomlValue(n.Value(), tomlKey(p, n), starts, starts.lineAt(int(keys.Node().Raw.Offset)))
	case n.Kind == unstable.Comment:
		d.remark(p, string(n.Data), starts.lineAt(int(n.Raw.Offset)))
	case n.Kind != unstable.Array && n.Kind != unstable.InlineTable:
		d.field(p, string(n.Data), line)
	}
	for items := n.Children(); err == nil && items.Next(); {
		err = d.tomlValue(items.Node(), p.item(), starts, line)
	}
	return err
}

// xml takes each child of the root that has attributes or children for a record. It expands no entity of the file's own.
func (d *document) xml(text []byte) error {
	dec, open := xmlDecoder(bytes.NewReader(text)), []keyPath{top(0)}
	dec.Strict, dec.Entity = false, xml.HTMLEntity
	for !d.full() {
		line, _ := dec.InputPos()
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch p := &open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return errDeep
			}
			if p.record == 0 {
				*p = d.entering(*p, false)
			}
			inner := *p
			if len(open) > 1 { // the root's name would only repeat
				inner = p.key(t.Name.Local)
			}
			if len(t.Attr) > 0 {
				inner = d.entering(inner, false)
			}
			for _, a := range t.Attr {
				if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
					d.field(inner.key(a.Name.Local), a.Value, line)
				}
			}
			open = append(open, inner)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			d.field(*p, string(t), line+leadingLines(t))
		}
	}
	return nil
}

// xmlDecoder reads XML that is UTF-8 by now, whatever it declares.
func xmlDecoder(r io.Reader) *xml.Decoder {
	dec := xml.NewDecoder(r)
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return dec
}

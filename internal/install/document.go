package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const whitespace = " \t\r\n"

// A document is a JSON text that is edited by splicing. A path names a value by
// keys and indexes. After an error, which it keeps, it does nothing.
type document struct {
	text   string
	root   hujson.Value
	filled vacancies
	shrunk bool // something has been removed
	err    error
}

// parse takes a blank text for an empty object. An agent that reads no comments
// ignores a whole file for one, so installing there would only seem to work.
func parse(text string, comments bool, filled vacancies) *document {
	d := &document{filled: filled}
	if strings.Trim(text, whitespace) == "" {
		text = "{}\n"
	}
	switch d.splice(0, 0, text); {
	case d.err != nil:
	case d.root.Value.Kind() != '{':
		d.err = errors.New("it is not a JSON object")
	case !comments && !d.root.IsStandard():
		d.err = errors.New("it has a comment or a trailing comma, which the agent itself cannot read")
	}
	return d
}

func (d *document) splice(start, end int, text string) {
	d.text = d.text[:start] + text + d.text[end:]
	if d.root, d.err = hujson.Parse([]byte(d.text)); d.err != nil {
		d.err = fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(d.err.Error(), "hujson: "))
	}
}

// An item is an element of an array or a member of an object.
type item struct {
	name  string
	start int
	value *hujson.Value
}

func itemsOf(v *hujson.Value) (items []item) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i, m := range container.Members {
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range container.Elements {
			items = append(items, item{strconv.Itoa(i), e.StartOffset, &container.Elements[i]})
		}
	}
	return items
}

// find returns nil if there is no such value.
func (d *document) find(path ...string) *hujson.Value {
	v := &d.root
	for _, name := range path {
		items := slices.DeleteFunc(itemsOf(v), func(it item) bool { return it.name != name })
		if len(items) > 1 {
			d.err = cmp.Or(d.err, fmt.Errorf("it has the key %q twice", name))
		}
		if len(items) != 1 {
			return nil
		}
		v = items[0].value
	}
	if d.err != nil {
		return nil
	}
	return v
}

// decode reports whether there is a value at path that fits into v.
func (d *document) decode(v any, path ...string) bool {
	found := d.find(path...)
	if found == nil {
		return false
	}
	plain := found.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), v) == nil
}

// set replaces the value at path, unless it is equal, or adds it with any objects that lead to it.
func (d *document) set(value any, path ...string) {
	var old, wanted any
	if v := d.find(path...); v == nil {
		d.add(path[:len(path)-1], path[len(path)-1], value)
	} else if _ = json.Unmarshal([]byte(d.encode(value, "", false)), &wanted); !d.decode(&old, path...) || !equal(old, wanted) {
		d.splice(v.StartOffset, v.EndOffset, d.encode(value, d.indentAt(v.StartOffset), d.isIndented()))
	}
}

// add appends a member to the object at path or, with no name, an element to the array there.
func (d *document) add(path []string, name string, value any) {
	container := d.find(path...)
	kind, kindName, wrapped := hujson.Kind('{'), "an object", any(map[string]any{name: value})
	if name == "" {
		kind, kindName, wrapped = '[', "an array", []any{value}
	}
	switch {
	case d.err != nil:
		return
	case container == nil:
		d.set(wrapped, path...)
		return
	case container.Value.Kind() != kind:
		d.err = fmt.Errorf("its %q is not %s", strings.Join(path, "."), kindName)
		return
	}

	// The new item follows all that the container holds, comments included.
	items, closer := itemsOf(container), container.EndOffset-1
	at := len(strings.TrimRight(d.text[:closer], whitespace))
	outer, newline, onOwnLine := d.indentAt(container.StartOffset), newlineOf(d.text), strings.Contains(d.text[at:closer], "\n")
	indent, indented := outer+d.step(), onOwnLine || len(items) == 0 && d.isIndented()
	if len(items) > 0 && strings.Contains(d.text[container.StartOffset:items[0].start], "\n") {
		indent = d.indentAt(items[0].start)
	}
	text := d.encode(value, indent, indented)
	if name != "" {
		text = strconv.Quote(name) + ": " + text
	}
	if indented {
		text = newline + indent + text
	}
	if len(items) == 0 {
		d.filled[placeOf(path)] = d.text[container.StartOffset:container.EndOffset]
		if indented && !onOwnLine {
			text += newline + outer
		}
		d.splice(at, at, text)
	} else if last := items[len(items)-1].value; d.commaAfter(last) >= 0 {
		d.splice(at, at, text+",")
	} else {
		d.splice(last.EndOffset, at, ","+d.text[last.EndOffset:at]+text)
	}
}

// remove deletes the value at path, and with it each container that add made for it.
func (d *document) remove(path ...string) {
	v := d.find(path...)
	if v == nil {
		return
	}
	parent := path[:len(path)-1]
	d.shrunk = true
	items := itemsOf(d.find(parent...))
	i := slices.IndexFunc(items, func(it item) bool { return it.value == v })
	start, end := len(strings.TrimRight(d.text[:items[i].start], whitespace)), v.EndOffset
	comma := d.commaAfter(v)
	if comma >= 0 {
		end = comma + 1
	}
	rest, _, _ := strings.Cut(d.text[end:], "\n")
	if strings.Contains(d.text[start:items[i].start], "\n") && strings.Trim(rest, whitespace) != "" {
		start = items[i].start // what follows must not join the line before, which may end in a comment
	}
	if comma < 0 && i > 0 {
		comma = d.commaAfter(items[i-1].value)
		d.splice(comma, end, d.text[comma+1:start])
	} else {
		d.splice(start, end, "")
	}

	container := d.find(parent...)
	if container == nil || len(items) > 1 || !d.isBlank(container) {
		return
	}
	if original, ok := d.filled[placeOf(parent)]; ok {
		d.splice(container.StartOffset, container.EndOffset, original)
	} else if len(parent) > 0 {
		d.remove(parent...)
	}
}

func placeOf(path []string) string { return "/" + strings.Join(path, "/") }

// added returns the text after additions to what was there before.
func (d *document) added(before string) (string, error) {
	if strings.Trim(before, whitespace) == "" {
		if delete(d.filled, placeOf(nil)); before != "" {
			d.filled[wholeFile] = before
		}
	}
	return d.text, d.err
}

// removed returns the text after removals from what was there before.
func (d *document) removed(before string) (string, error) {
	switch _, wasEmpty := d.filled[placeOf(nil)]; {
	case d.err != nil || !d.shrunk:
		return before, d.err
	case !wasEmpty && strings.Trim(d.text, whitespace+"{}") == "":
		return d.filled[wholeFile], nil
	}
	return d.text, nil
}

func (d *document) isBlank(container *hujson.Value) bool {
	return strings.Trim(d.text[container.StartOffset+1:container.EndOffset-1], whitespace) == ""
}

// commaAfter returns the offset of the comma that follows an item's value, or -1.
func (d *document) commaAfter(v *hujson.Value) int {
	if at := v.EndOffset + len(v.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// isIndented reports whether the document has, or is to have, an item a line.
func (d *document) isIndented() bool {
	return d.isBlank(&d.root) || strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n")
}

// indentAt returns the indentation of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step returns one level of indentation.
func (d *document) step() (step string) {
	if items := itemsOf(&d.root); len(items) > 0 {
		step = d.indentAt(items[0].start)
	}
	return cmp.Or(step, "  ")
}

func (d *document) encode(value any, indent string, indented bool) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	if enc.SetEscapeHTML(false); indented {
		enc.SetIndent(indent, d.step())
	}
	_ = enc.Encode(value) // only strings, numbers and containers of them come here
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", newlineOf(d.text))
}

// equal compares decoded values. Unlike [reflect.DeepEqual], it takes TOML's nan for itself.
func equal(a, b any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }

package lines

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode reads text, which must be one JSON object, into v. Fields that text
// lacks keep their values.
//
// It refuses unknown fields, since a misspelt "scope" would put a memory in the
// wrong place, and whatever [encoding/json] would turn into U+FFFD. Its errors
// name fields and offsets but quote no value, which may be private. For that to
// hold of times too, v must take them as a [Time].
func Decode(text []byte, v any) error {
	if bytes.Count(text, []byte(",")) > maxValues && commasOutsideStrings(text) > maxValues {
		return fmt.Errorf("the line has more than %d values", maxValues)
	}
	return DecodeAs("line", text, v)
}

// maxValues bounds the memory that a line takes: two bytes of a list can become a whole struct.
const maxValues = 1 << 19

func commasOutsideStrings(text []byte) (n int) {
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			n++
		}
	}
	return n
}

// DecodeAs is [Decode] for an object that its errors call what.
func DecodeAs(what string, text []byte, v any) error {
	switch {
	case !utf8.Valid(text):
		return fmt.Errorf("the %s is not valid UTF-8", what)
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return fmt.Errorf("the %s is not a JSON object, which each %[1]s must be", what)
	case hasLoneSurrogate(text):
		return fmt.Errorf(`the %s has half of a surrogate pair (\ud800 to \udfff)`, what)
	}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.DisallowUnknownFields()
	if err := dec.Decode(v); err != nil {
		return plain(what, err, text, v)
	}
	if len(bytes.TrimSpace(text[dec.InputOffset():])) > 0 {
		return fmt.Errorf("the %s goes on after its JSON object, which ends at byte %d", what, dec.InputOffset())
	}
	return nil
}

// hasLoneSurrogate reports whether text escapes half of a UTF-16 pair alone.
func hasLoneSurrogate(text []byte) bool {
	const width = len(`\uXXXX`)
	escaped := func(s []byte) rune {
		if len(s) < width || s[0] != '\\' || s[1] != 'u' {
			return 0
		}
		r, _ := strconv.ParseUint(string(s[2:width]), 16, 16) // the decoder reports bad digits
		return rune(r)
	}
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		text = text[at:]
		skip := len(`\\`)
		if r := escaped(text); utf16.IsSurrogate(r) {
			if utf16.DecodeRune(r, escaped(text[width:])) == utf8.RuneError {
				return true
			}
			skip = 2 * width
		}
		text = text[min(skip, len(text)):]
	}
}

// plain rewords an error of package json without Go's types or the line's values.
func plain(what string, err error, text []byte, v any) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the %s is not valid JSON at byte %d", what, syntax.Offset)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// Field is a path that includes the Go names of embedded structs.
		field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		got, _, _ := strings.Cut(wrong.Value, " ") // a number's digits follow
		return fmt.Errorf("field %q has a JSON %s where %s belongs", field, got, describe(wrong.Type))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s ends inside its JSON object", what)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("unknown field %.80s%s", name, knownFields(name, text, v))
	}
	return err
}

// knownFields lists what the struct behind v takes, unless the quoted name belongs to some inner object of text.
func knownFields(quoted string, text []byte, v any) string {
	var object map[string]json.RawMessage
	name, _ := strconv.Unquote(quoted)
	t := reflect.TypeOf(v).Elem()
	if json.Unmarshal(text, &object) != nil || object[name] == nil || t.Kind() != reflect.Struct {
		return ""
	}
	var names []string
	for _, f := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(f.Tag.Get("json"), ","); tag != "" && tag != "-" {
			names = append(names, tag)
		}
	}
	if slices.Sort(names); names == nil {
		return ""
	}
	return " (known: " + strings.Join(slices.Compact(names), ", ") + ")"
}

// describe names the JSON value that decodes into a t.
func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice:
		return "a list"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	}
	return "an object"
}

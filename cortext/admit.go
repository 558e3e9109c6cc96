package cortext

import (
	"bytes"
	"encoding/json"
	"mime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// A Redactor removes private text from a stream of lines, for callers that make
// a note of each. The engine does that within every text, but cannot know that
// a <private> in one note is still open in the next. Add takes a line and returns
// the public text, which is unfinished while open. The zero Redactor is ready.
type Redactor = prose.Redactor

// publicPart checks a string and returns what is not private. Errors name the
// string and never quote it.
func publicPart(name, s string, limit int) (string, error) {
	if len(s) > limit {
		return "", memory.Invalid("the %s has %d bytes, and the limit is %d", name, len(s), limit)
	}
	if !utf8.ValidString(s) {
		return "", memory.Invalid("the %s is not valid UTF-8", name)
	}
	return prose.Public(s), nil
}

// publicInput is publicPart for a text that must not be blank, unless it comes with media.
func publicInput(name, s string, limit int, hasMedia bool) (string, error) {
	if blank(s) && !hasMedia {
		return "", memory.Invalid("the %s is empty", name)
	}
	s, err := publicPart(name, s, limit)
	if blank(s) {
		s = ""
	}
	return s, err
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// admit checks a memory on its way in, by any path, and removes its private
// parts. It replaces Tags and Meta rather than writing to the caller's.
func admit(m *Memory, hasMedia bool) (err error) {
	if m.Text, err = publicInput("text", m.Text, MaxTextBytes, hasMedia); err != nil {
		return err
	}
	return admitLabels(m)
}

func admitMIME(mimetype string) error {
	if _, _, err := mime.ParseMediaType(mimetype); err != nil || len(mimetype) > maxLabelBytes || !strings.Contains(mimetype, "/") {
		return memory.Invalid(`an original needs a MIME type such as "image/jpeg"`)
	}
	return nil
}

// admitScope checks a scope that is to be written to.
func admitScope(scope string) error {
	switch {
	case prose.Public(scope) != scope: // with a part cut out, it would name another
		return memory.Invalid("a scope cannot be private")
	case scope == memory.Root:
		return memory.Invalid(`the scope "/" is for reading; a memory needs a named scope`)
	}
	return ScopeOf(scope).Validate()
}

// admitLabels is admit for all but the text.
func admitLabels(m *Memory) (err error) {
	if err := admitScope(m.Scope); err != nil {
		return err
	}
	if prose.Public(m.Key) != m.Key {
		return memory.Invalid("a key cannot be private")
	}
	if m.Overheard && m.Key != "" {
		return memory.Invalid("what was overheard can have no key")
	}
	if len(m.Tags) > maxTags {
		return memory.Invalid("there are %d tags, and the limit is %d", len(m.Tags), maxTags)
	}

	type label struct {
		name  string
		value *string
		limit int
	}
	labels := []label{
		{"key", &m.Key, maxKeyBytes}, {"source", &m.Source, maxLabelBytes}, {"speaker", &m.Speaker, maxLabelBytes},
		{"session", &m.Session, maxKeyBytes}, {"kind", &m.Kind, maxKeyBytes},
	}
	tags := slices.Clone(m.Tags)
	for i := range tags {
		labels = append(labels, label{"tag", &tags[i], maxLabelBytes})
	}
	for _, l := range labels {
		if *l.value, err = publicPart(l.name, *l.value, l.limit); err != nil {
			return err
		}
	}
	m.Tags = nil
	for _, tag := range tags {
		if tag != "" && !slices.Contains(m.Tags, tag) {
			m.Tags = append(m.Tags, tag)
		}
	}

	if err := admitTime(&m.Time); err != nil {
		return err
	}
	m.Meta, err = admitMeta(m.Meta)
	return err
}

// admitTime makes t what RFC 3339 can carry, so that an export holds it exactly.
func admitTime(t *time.Time) error {
	const minute = 60 // seconds; local mean times, before about 1900, have offsets in between
	if _, offset := t.Zone(); offset%minute != 0 {
		*t = t.In(time.FixedZone("", offset/minute*minute))
	}
	*t = t.Truncate(time.Microsecond)
	for _, shown := range []time.Time{*t, t.UTC()} {
		if _, err := shown.MarshalJSON(); err != nil {
			return memory.Invalid("the time lies outside the years 0 to 9999, or its offset beyond a day")
		}
	}
	return nil
}

// admitMeta returns meta as it will come back from the store.
func admitMeta(meta Meta) (Meta, error) {
	if len(meta) == 0 {
		return nil, nil
	}
	data, err := json.Marshal(meta)
	switch {
	case err != nil:
		return nil, memory.Invalid("meta is not JSON: %v", err)
	case len(data) > maxMetaBytes:
		return nil, memory.Invalid("meta has %d bytes, and the limit is %d", len(data), maxMetaBytes)
	case bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\ufffd`)): // Marshal's mark for a bad byte
		return nil, memory.Invalid("meta is not valid UTF-8")
	}
	var plain Meta
	if err := json.Unmarshal(data, &plain); err != nil {
		return nil, memory.Invalid("meta is not JSON: %v", err)
	}
	public, err := publicJSON(map[string]any(plain), maxMetaDepth)
	if err != nil {
		return nil, err
	}
	return public.(map[string]any), nil
}

// publicJSON removes the private parts of a decoded value's strings, in place.
func publicJSON(value any, depth int) (_ any, err error) {
	if depth < 0 {
		return nil, memory.Invalid("meta is nested more than %d deep", maxMetaDepth)
	}
	switch v := value.(type) {
	case string:
		value = prose.Public(v)
	case []any:
		for i := range v {
			if v[i], err = publicJSON(v[i], depth-1); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range v {
			if prose.Public(key) != key {
				return nil, memory.Invalid("a name in meta cannot be private")
			}
			if v[key], err = publicJSON(v[key], depth-1); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

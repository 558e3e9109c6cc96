package memory

import (
	"bytes"
	"encoding/json"
	"maps"
)

// Meta is a caller's own JSON object. Its numbers decode as [json.Number], so
// that a 64-bit identifier comes back as it went in.
type Meta map[string]any

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Meta) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode((*map[string]any)(m))
}

const undated = "undated"

// Undated reports whether m's time is only a guess.
func (m *Memory) Undated() bool { return m.Meta[undated] == true }

// MarkUndated makes m [Memory.Undated], in a copy of its Meta.
func (m *Memory) MarkUndated() {
	meta := Meta{}
	maps.Copy(meta, m.Meta)
	meta[undated], m.Meta = true, meta
}

// metaValue is what a filter compares: a string itself, anything else as JSON.
func metaValue(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	data, _ := json.Marshal(v) // v was decoded from JSON, or has passed Filter.Validate
	return string(data)
}

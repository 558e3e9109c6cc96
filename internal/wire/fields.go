package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
)

// A Time is read as a [lines.Time] is. Requests shadow the engine's times with it.
type Time struct{ time.Time }

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Time) UnmarshalJSON(value []byte) error { return lines.Time{To: &t.Time}.UnmarshalJSON(value) }

// into sets a time to t, if that was given.
func (t Time) into(to *time.Time) {
	if !t.IsZero() {
		*to = t.Time
	}
}

// Nothing is the reply of a method that has nothing to say.
type Nothing struct{}

// plain is embedded in a request that is complete once it is decoded.
type plain struct{}

func (plain) settle(Message) error { return nil }

// A Filter is a request for the memories that it selects, and part of many others.
type Filter struct {
	cortext.Filter
	Since Time `json:"since,omitzero"`
	Until Time `json:"until,omitzero"`
}

func (f *Filter) settle(m Message) error {
	f.Since.into(&f.Filter.Since)
	f.Until.into(&f.Filter.Until)
	return refuseEmpty(m.JSON)
}

// conditions are the fields that narrow a request, apart from the scope, which checks itself.
var conditions = []string{"kind", "source", "speaker", "session", "modality", "tags", "since", "until", "path", "meta", "as_of", "other"}

// refuseEmpty refuses a request in which a condition is given but empty.
// Decoding takes that for "not given", which would widen the filter.
func refuseEmpty(object []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimSpace(object), &fields); err != nil {
		return err
	}
	for _, name := range conditions {
		for field, value := range fields {
			if strings.EqualFold(field, name) && isEmpty(value) {
				return memory.Invalid("field %q is empty: give it a value or leave it out", name)
			}
		}
	}
	return nil
}

func isEmpty(value json.RawMessage) bool {
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it was parsed already
	return slices.Contains([]string{`null`, `""`, `[]`, `[""]`, `{}`}, compact.String())
}

// ScopeOf returns the scope of a JSON list of segments.
func ScopeOf(segments []byte) (cortext.Scope, error) {
	var in struct {
		Scope cortext.Scope `json:"scope"`
	}
	if !json.Valid(segments) || bytes.TrimSpace(segments)[0] != '[' {
		return in.Scope, memory.Invalid("the segments are not a JSON list")
	}
	err := Decode("list", slices.Concat([]byte(`{"scope":`), segments, []byte(`}`)), &in)
	return in.Scope, err
}

// listOf returns items as what encodes to [], and never to null.
func listOf[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

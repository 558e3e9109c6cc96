package wire

import (
	"reflect"
	"testing"

	"github.com/cortext/cortext/cortext"
)

// FuzzRequests checks that no line changes the defaults that later lines get.
func FuzzRequests(f *testing.F) {
	f.Add(`{"text": "a", "tags": ["x"], "meta": {"k": 1}, "time": "2026-01-02 03:04:05+01"}`)
	f.Add(`{"text": "a", "min_score": 0, "until": null}`)
	f.Add(`{"text": "a", "scope": ["users", 7, "a/b"], "pixels": {"width": 1}}`)
	defaults := func() (cortext.Note, cortext.Query) {
		tags, meta := []string{"flag"}, cortext.Meta{"k": "flag"}
		return cortext.Note{Tags: tags, Meta: meta}, cortext.Query{Filter: cortext.Filter{Tags: tags, Meta: meta}, MinScore: new(0.5)}
	}
	f.Fuzz(func(t *testing.T, line string) {
		note, query := defaults()
		_, _ = DecodeNote(Message{JSON: []byte(line)}, note)
		_, _ = DecodeQuery(Message{JSON: []byte(line)}, query)
		if n, q := defaults(); !reflect.DeepEqual(note, n) || !reflect.DeepEqual(query, q) {
			t.Errorf("the defaults became %+v and %+v", note, query)
		}
	})
}

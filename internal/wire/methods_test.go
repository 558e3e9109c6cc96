package wire

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cortext/cortext/cortext"
)

// A step is a call, and a pattern that its reply matches, or else "kind: message".
type step struct{ method, request, want string }

func (s step) run(t *testing.T, e *cortext.Engine, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	reply, err := Call(t.Context(), e, s.method, Message{JSON: []byte(s.request), Data: data})
	if err == nil {
		err = Write(&out, reply)
	}
	if err != nil {
		fmt.Fprintf(&out, "%s: %v", KindOf(err), err)
	}
	if !regexp.MustCompile(s.want).Match(out.Bytes()) {
		t.Errorf("%s %s\n got %.1000s\nwant %s", s.method, s.request, &out, s.want)
	}
	return out.Bytes()
}

// open returns a store in memory, where a transaction that waited for another would never end.
func open(t *testing.T) *cortext.Engine {
	t.Helper()
	e, err := cortext.Open(t.Context(), cortext.InMemory, cortext.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func TestMethods(t *testing.T) {
	e := open(t)
	for _, s := range []step{
		{"prepare", `{"modality": "text"}`, `^{}`},
		{"remember", `{"text": "Ana lives in Leeds.", "key": "home", "time": "2026-01-02 03:04:05+01"}`, `^{"id":1,"key":"home"`},
		{"remember_all", `{"notes": [{"text": "Ana lives in York.", "key": "home"}, {}, {"text": "Tea <3", "scope": ["users", 7]}]}`,
			`^{"receipts":\[{"id":2,.*"supersedes":\[1\]},{"error":"the text is empty","kind":"invalid"},{"id":3,`},
		{"recall", `{"text": "Where does Ana live?"}`, `^{"hits":\[{"id":2,.*{"id":1,.*"superseded_by":2`},
		{"recall", `{"text": "Where does Ana live?", "as_of": "2026-01-03T00:00:00Z"}`, `^{"hits":\[{"id":1,[^{]*}\]`},
		{"process", `{"text": "Where does Ana live?", "retention": "ephemeral"}`, `"content":\[{"base64":"QW5hIGxpdmVzIGluIFlvcmsu","size_bytes":18}\]`},
		{"flush", `{}`, `^{}`},
		{"reset", `{"scope": "/"}`, `^invalid: the scope "/" is for reading`},
		{"embed", `{"text": "tea"}`, `^{"embedding":\[.*"tokens":3`},
		{"embed_all", `{"inputs": [{}, {"text": "tea"}]}`, `^{"embeddings":\[{"error":.*},{"embedding":\[`},
		{"get", `{"ids": [3], "scope": "users"}`, `^{"memories":\[{"id":3,.*"Tea <3"`},
		{"get", `{"ids": [3]}`, `^not_found: memory 3`},
		{"original", `{"id": 1}`, `^invalid: memory 1 has no picture`},
		{"list", `{"limit": 1}`, `^{"memories":\[{"id":2,[^{]*}\],"next":`},
		{"list", `{"until": "2026-01-03 00:00Z"}`, `^{"memories":\[{"id":1,[^{]*}\]}`},
		{"timeline", `{"id": 1}`, `"id":1,.*"id":2,`},
		{"timeline", `{"id": 1, "around": 0}`, `^{"memories":\[{"id":1,[^{]*}\]}`},
		{"history", `{"id": 1}`, `"edges":\[{"old":1,"new":2,"origin":"key"`},
		{"corrections", `{"ids": [2, 1, 99]}`, `^{"memories":\[{"id":1,[^{]*},{"id":2,[^{]*}\],"edges":\[{"old":1,"new":2,[^{]*}\]}`},
		{"corrections", `{"ids": [1, 2], "scope": "users"}`, `^{"memories":\[\],"edges":\[\]}`},
		{"links", `{"id": 1}`, `^{"links":\[\]}`},
		{"facets", `{"scope": "/"}`, `{"value":"users/7","count":1}`},
		{"feedback", `{"ids": [2], "verdict": "useful"}`, `^{"ids":\[2\],"verdict":"useful"}`},
		{"remember", `{"text": "Ana has left.", "replaces": 2}`, `"supersedes":\[2\]`},
		{"unlink", `{"old": 2, "new": 4}`, `"undone":true`},
		{"corrections", `{"ids": [4]}`, `^{"memories":\[\],"edges":\[\]}`},
		{"consolidate", `{"deadline_ms": 60000}`, `^{"done":true`},
		{"check", `{"repair": true}`, `^{"ok":true,"problems":\[\]}`},
		{"reindex", `{"model": "text"}`, `^{"memories":4,`},
		{"forget", `{"ids": [4]}`, `^{"ids":\[4\]`},
		{"forget_all", `{"scope": ["users", 7]}`, `^{"ids":\[3\]`},
		{"stats", `{}`, `^{"memories":2,"superseded":1,`},
		{"add_alias", `{"name": "Ana", "other": "Mum"}`, `^{"id":5,"scope":"personal","name":"Ana","other":"Mum"}`},
		{"aliases", `{}`, `^{"aliases":\[{"id":5,`},
		{"topics", `{"limit": 1}`, `{"name":"York","kind":"place"`},
		{"topic", `{"name": "mum"}`, `^{"pages":\[{"name":"Ana",.*"text":"Ana lives in York."`},
		{"graph", `{"name": "York"}`, `^{"nodes":\[.*"neighbours":\[{"name":"Ana"`},
		{"remove_alias", `{"name": "Mum"}`, `^{"ids":\[5\]`},
	} {
		s.run(t, e, nil)
	}
	export := step{"export", `{}`, `^{"id":1,.*\n{"id":2,.*\n$`}.run(t, e, nil)
	step{"import", `{}`, `^{"added":2,.*"failures":\[{"error":.*,"line":3}\]}`}.run(t, open(t), append(export, "junk\n"...))
	e.Close()
	step{"stats", `{}`, `^closed: `}.run(t, e, nil)
}

func TestRefusals(t *testing.T) {
	e := open(t)
	for _, s := range []step{
		{"dream", `{}`, `no method "dream"`},
		{"recall", `[]`, `the request is not a JSON object`},
		{"recall", `{"text": "a", "scop": "b"}`, `unknown field "scop"`},
		{"remember", `{"text": "a", "scope": null}`, `"scope" is empty`},
		{"remember", `{"text": "a", "scope": 7}`, `"scope" has a JSON number`},
		{"remember_all", `{"notes": [{"text": "a"}, {"text": "b", "scope": ["users", null]}]}`, `empty segment`},
		{"forget_all", `{"scope": "users", "session": ""}`, `"session" is empty`},
		{"forget_all", `{}`, `the filter is empty`},
		{"remove_alias", `{"name": "Ana", "other": null}`, `"other" is empty`},
		{"consolidate", `{"deadline_ms": -1}`, `"deadline_ms"`},
		{"remember", `{"pixels": {"width": 1, "height": 1, "channels": 1}, "samples": {}}`, `one picture or recording`},

		// No path is read unless the caller allows it.
		{"remember", `{"file": "wire.go"}`, `"file" is not allowed`},
		{"remember_all", `{"notes": [{"file": "wire.go"}]}`, `note 1: field "file" is not allowed`},
		{"process", `{"file": "wire.go"}`, `"file" is not allowed`},
		{"recall", `{"file": "wire.go"}`, `"file" is not allowed`},
		{"embed", `{"file": "wire.go"}`, `"file" is not allowed`},
		{"embed_all", `{"inputs": [{"file": "wire.go"}]}`, `"file" is not allowed`},
		{"reindex", `{"model": "wire.go"}`, `not a file`},
	} {
		s.want = "^invalid: .*" + s.want
		s.run(t, e, nil)
	}
	step{"stats", `{}`, `^invalid: .*takes no data`}.run(t, e, []byte("a"))
	step{"remember", `{"samples": {"encoding": "mp3"}}`, `^invalid: unknown PCM encoding`}.run(t, e, []byte("a"))
	step{"stats", `{}`, `^{"memories":0,`}.run(t, e, nil)

	// Silence is dropped before any model, but only once it is decoded.
	step{"process", `{"samples": {"rate": 44100, "channels": 2, "encoding": "s16le"}}`, `"dropped":"silence"`}.run(t, e, make([]byte, 4*44100))
}

func TestKinds(t *testing.T) {
	for want, err := range map[Kind]error{
		Failed:     errors.New("the disk is full"),
		OtherModel: fmt.Errorf("%w: %w", cortext.ErrNoModel, cortext.ErrOtherModel),
		NotErased:  fmt.Errorf("%w: %w", cortext.ErrNotErased, cortext.ErrInvalid),
	} {
		if got := KindOf(err); got != want {
			t.Errorf("%v is %s, want %s", err, got, want)
		}
	}
}

func TestTheHeaderDocumentsEveryMethodAndKind(t *testing.T) {
	header, err := os.ReadFile("../../ffi/cortext.h")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^ \*   (\w+(?:, \w+)*)  `).FindAllSubmatch(header, -1) {
		rows = append(rows, strings.Split(string(row[1]), ", ")...)
	}
	for _, m := range Methods {
		if !slices.Contains(rows, m.Name) {
			t.Errorf("the method %s has no row", m.Name)
		}
	}
	for _, k := range kinds {
		if !slices.Contains(rows, string(k.kind)) {
			t.Errorf("the kind %s has no row", k.kind)
		}
	}
}

package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// canary is in every field of every memory that Ana's key must not reach, and in no request.
const canary = "Zanzibar"

// others are the scopes around Ana's, "users/ana".
var others = []string{"users/ben", "users", "users/ana2", "personal"}

// fill stores a picture and its correction in each of the others, and returns the picture's ID in the first.
func fill(r *rig) (id int64) {
	for _, scope := range others {
		labels := fmt.Sprintf(`"scope": %q, "key": %q, "source": %[2]q, "speaker": %[2]q, "session": %[2]q, "kind": %[2]q, "tags": [%[2]q]`, scope, canary)
		old := r.owner.upload("remember", `{"text": "Dr. Okafor lives in Zanzibar.", `+labels+`}`, picture(r.t, 32, 32)).id()
		r.owner.call("remember", `{"text": "Dr. Okafor lives in north Zanzibar.", `+labels+`}`).is(200)
		r.owner.call("add_alias", fmt.Sprintf(`{"scope": %q, "name": "Okafor", "other": %q}`, scope, canary)).is(200)
		if id == 0 {
			id = old
		}
	}
	r.owner.call("remember", `{"text": "Dr. Okafor lives in Leeds.", "scope": "users/ana/home"}`).is(200)
	r.owner.call("consolidate", `{}`).is(200)
	return id
}

// sample returns a request for a method that is about the memory id and its correction, with further fields.
func sample(m wire.Method, id int64, more string) string {
	note := `{"text": "Where does Dr. Okafor live?"`
	values := map[string]string{
		"text": `"Where does Dr. Okafor live?"`, "name": `"Okafor"`, "other": `"Doc"`, "verdict": `"useful"`,
		"id": fmt.Sprint(id), "ids": fmt.Sprint([]int64{id}), "old": fmt.Sprint(id), "new": fmt.Sprint(id + 1),
		"inputs": "[" + note + "}]",
	}
	fields := map[string]string{}
	for _, f := range reflect.VisibleFields(m.Request) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "notes" {
			return `{"notes": [` + note + `}, ` + note + strings.TrimSuffix(", "+more, ", ") + `}]}`
		} else if value, ok := values[name]; ok {
			fields[name] = fmt.Sprintf("%q: %s", name, value)
		}
	}
	if more != "" {
		fields["~"] = more
	}
	return "{" + strings.Join(slices.Sorted(maps.Values(fields)), ", ") + "}"
}

// held returns all that the other scopes hold.
func held(r *rig) (all []string) {
	for line := range strings.Lines(r.owner.call("export", `{}`).is(200).body) {
		if !strings.Contains(line, `"scope":"users/ana"`) && !strings.Contains(line, `"scope":"users/ana/`) {
			all = append(all, line)
		}
	}
	for _, scope := range others {
		all = append(all, r.owner.call("aliases", `{"scope": "`+scope+`", "speaker": "nobody"}`).body)
	}
	return all
}

func TestNoMethodLeavesAKeysScope(t *testing.T) {
	r := start(t, Options{})
	id, ana := fill(r), r.key("ana", "users/ana", false)
	before := held(r)
	for _, m := range wire.Methods {
		ask := func(id int64, more string) reply {
			got := ana.call(m.Name, sample(m, id, more))
			if strings.Contains(strings.ToLower(got.body), strings.ToLower(canary)) || strings.Contains(got.body, "users/ben") || got.status >= 500 {
				t.Errorf("%s gave %d %.300s", got.asked, got.status, got.body)
			}
			return got
		}
		switch {
		case !m.Has(wire.Reads | wire.Writes):
			t.Errorf("%s does not say whether it writes", m.Name)
			continue
		case m.Has(wire.Unscoped):
			ask(id, "").is(403)
			continue
		case m.Has(wire.Storeless):
			ask(id, "").is(200)
			continue
		}
		for _, outside := range []string{
			`"scope": "users/ben"`, `"scope": "users"`, `"scope": "/"`, `"scope": "users/ana2"`, `"scope": "personal"`,
			`"scope": ["users", "ben"]`, `"scope": ["users/ana"]`, `"SCOPE": "users/ben"`, `"scope": "users/ana", "scope": "users/ben"`,
		} {
			ask(id, outside).is(403, "confined")
		}
		for _, malformed := range []string{`"scope": "users/ana/../ben"`, `"scope": ""`, `"scope": null`, `"scope": []`, `"scope": ["users", ""]`} {
			ask(id, malformed).is(400)
		}
		if got := ask(id, `"inherit": true`); got.status != 403 {
			got.is(400, `unknown field \"inherit\"`)
		}
		for _, inside := range []string{``, `"scope": "users/ana"`, `"scope": ["users", "ana", "home"]`, fmt.Sprintf(`"replaces": %d`, id+1)} {
			if got := ask(id, inside); got.status == 403 {
				got.is(200)
			}
		}
		// Another's memory must look just like one that does not exist.
		if sample(m, id, "") != sample(m, 1000, "") {
			theirs, nobodys := ask(id, ""), ask(1000, "")
			renumbered := strings.NewReplacer("1000", fmt.Sprint(id), "1001", fmt.Sprint(id+1)).Replace(nobodys.body)
			if theirs.status != nobodys.status || theirs.body != renumbered {
				t.Errorf("%s tells %s from %s", m.Name, theirs.body, nobodys.body)
			}
		}
	}
	if after := held(r); !slices.Equal(before, after) {
		t.Errorf("the other scopes have changed from\n%.2000q\nto\n%.2000q", before, after)
	}
}

func TestNoRouteLeavesAKeysScope(t *testing.T) {
	r := start(t, Options{})
	id, ana := fill(r), r.key("ana", "users/ana", false)
	original, preview := fmt.Sprintf("GET /v1/memories/%d/original", id), fmt.Sprintf("GET /v1/memories/%d/preview", id)
	for _, route := range []string{original, preview} {
		r.owner.do(route, "").is(200) // and now it is cached
		ana.do(route, "").is(404)
	}
	for _, route := range []string{original, preview, "GET /v1/events", "GET /v1/gauges", "POST /mcp"} {
		for _, scope := range append(others, "/") {
			ana.do(route+"?scope="+scope, "").is(403)
		}
		for _, query := range []string{"scope=", "scope=users/ana/../ben", "scope=users/ana&scope=users/ben", "scope=%zz"} {
			ana.do(route+"?"+query, "").is(400)
		}
	}
	ana.do("GET /metrics", "").is(403)
	r.key("watcher", "/", true).do("GET /metrics", "").is(200, `cortext_requests_total{route="GET /metrics",status="403"} 1`)

	if got := ana.do("GET /v1/gauges", "").is(200, `"scope":"users/ana"`, `"last_consolidation"`); strings.Contains(got.body, "stages") {
		t.Errorf("a confined key is told the counts of the whole store: %s", got.body)
	}
	r.owner.do("GET /v1/gauges", "").is(200, `"stages"`)
	if got := ana.call("stats", `{}`).is(200, `"memories":1,`); strings.Contains(got.body, "file_bytes") {
		t.Errorf("a confined key is told the size of the whole store: %s", got.body)
	}
	ana.call("forget_all", `{}`).is(400, "the filter is empty")

	if got := ana.tool("recall", `{"query": "Where does Dr. Okafor live?"}`).is(200, "Leeds"); strings.Contains(got.body, canary) {
		t.Errorf("MCP gave %s", got.body)
	}
	ana.tool("get", fmt.Sprintf(`{"ids": [%d]}`, id)).is(200, `"isError":true`)
	ana.tool("remember", `{"text": "Tea at five."}`).is(200)
	r.key("reader", "users/ana", true).tool("remember", `{"text": "Tea at six."}`)
	r.owner.call("stats", `{"scope": "users/ana", "source": "mcp"}`).is(200, `"memories":1,`)
}

func TestAKeyIsNotToldTheServersFolders(t *testing.T) {
	folder := t.TempDir()
	llm := cortext.LLM{URL: "http://127.0.0.1:0", Model: "none", KeyFile: filepath.Join(folder, "missing.key")} // so nothing is sent
	var logged bytes.Buffer
	r := serve(t, open(t, storePath(t), cortext.Options{LLM: llm}), Options{Log: log.New(&logged, "", 0)}, nil)
	ana := r.key("ana", "users/ana", false)
	ana.call("remember", `{"text": "Tea is at six."}`).id()
	const page = `{"scope": "users/ana", "name": "latest"}`
	r.owner.call("topic", page).is(200, "the LLM failed: the key file")
	ana.call("topic", page).is(200, `the LLM failed"`)

	t.Setenv("CORTEXT_MODEL_CACHE_DIR", folder)
	bare := serve(t, open(t, storePath(t), cortext.Options{}), Options{Log: log.New(io.Discard, "", 0)}, nil)
	bare.owner.tool("recall", `{"query": "tea"}`).is(200, `"isError":true`, folder)
	ana = bare.key("ana", "users/ana", false)
	ana.tool("recall", `{"query": "tea"}`).is(200, `"text":"the server failed, and its log says why"`)
	ana.tool("get", `{"ids": [1, 2], "offset": 1}`).is(200, "an offset goes with a single id")

	if must(t, r.stop()); !strings.Contains(logged.String(), "POST /v1/topic: the key file") {
		t.Errorf("the log lacks the cause: %s", &logged)
	}
}

func (c client) tool(name, arguments string) reply {
	c.t.Helper()
	return c.do("POST /mcp", toolCall(name, arguments), "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, name, arguments)
}

func TestEveryRouteWithDataNeedsAKey(t *testing.T) {
	r := start(t, Options{})
	public := []string{"POST /v1/session", "DELETE /v1/session", "GET /sign-in", "GET /setup", "GET /certificate", "GET /health", "GET /ready", "GET /openapi.json", "/"}
	undocumented := []string{"GET /sign-in", "GET /setup", "GET /certificate", "GET /openapi.json", "/mcp", "/"}
	var document struct{ Paths map[string]map[string]any }
	must(t, json.Unmarshal([]byte(r.owner.with("").do("GET /openapi.json", "").body), &document))
	for _, tally := range r.metrics.routes {
		verb, path, _ := strings.Cut(tally.route, " ")
		if document.Paths[path][strings.ToLower(verb)] == nil && !slices.Contains(undocumented, tally.route) {
			t.Errorf("%s is not in the document", tally.route)
		}
		if route := strings.NewReplacer("{id}", "1", "/mcp", "POST /mcp").Replace(tally.route); !slices.Contains(public, route) {
			r.owner.with("").do(route, "{}").is(401).has("WWW-Authenticate", "Bearer")
		}
	}
}

func TestWhatAMethodDoesNotDeclareIsRefused(t *testing.T) {
	type elusive struct {
		wire.Filter
		Other *cortext.Scope
	}
	method := func(name string, traits wire.Traits, request any) wire.Method {
		return wire.Method{
			Name: name, Traits: traits, Request: reflect.TypeOf(request), Reply: reflect.TypeFor[wire.Nothing](),
			Decode: func(wire.Message) (any, error) { return reflect.New(reflect.TypeOf(request)).Interface(), nil },
			Answer: func(context.Context, *cortext.Engine, any) (any, error) { return wire.Nothing{}, nil },
		}
	}
	r := start(t, Options{methods: []wire.Method{
		method("silent", 0, wire.ByID{}), method("scopeless", wire.Reads, wire.Nothing{}),
		method("elusive", wire.Reads, elusive{}), method("plain", wire.Reads, wire.ByID{}),
	}})
	r.owner.do("GET /v1/me", "").is(200, `"methods":["silent","scopeless","elusive","plain"]`)
	r.key("reader", "/", true).do("GET /v1/me", "").is(200, `"methods":["scopeless","elusive","plain"]`)
	ana := r.key("ana", "users/ana", false)
	for name, status := range map[string]int{"silent": 403, "scopeless": 403, "elusive": 403, "plain": 200} {
		ana.call(name, `{}`).is(status)
		r.owner.call(name, `{}`).is(200)
	}
}

func TestTheServersScopeConfinesEverybody(t *testing.T) {
	r := start(t, Options{Scope: cortext.ScopeOf("users/ana")})
	r.owner.call("list", `{"scope": "users/ben"}`).is(403)
	r.owner.call("check", `{}`).is(403)
	r.key("above", "users", false).do("GET /v1/me", "").is(200, `"scope":"users/ana"`)
	r.key("below", "users/ana/home", false).do("GET /v1/me", "").is(200, `"scope":"users/ana/home"`)
	r.key("beside", "users/ben", false).do("GET /v1/me", "").is(403)
}

// files returns the content of each file in a folder. SQLite's index of its log is no data, and an empty log is none.
func files(t *testing.T, folder string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-shm") {
			if content, _ := os.ReadFile(path); len(content) > 0 {
				all[path] = string(content)
			}
		}
		return err
	}))
	return all
}

func TestReadOnlyWritesNothing(t *testing.T) {
	path := storePath(t)
	e := open(t, path, cortext.Options{})
	filler := serve(t, e, Options{}, nil)
	id := fill(filler)
	filler.owner.call("remember", `{"text": "This awaits consolidation.", "no_revise": true}`).is(200)
	must(t, filler.stop())
	must(t, e.Close())
	must(t, cortext.SpoolOf(path).Add(cortext.Note{Text: "This waits in the spool.", Key: "spooled", Captured: true}))
	before := files(t, filepath.Dir(path))

	e = open(t, path, cortext.Options{ReadOnly: true})
	r := serve(t, e, Options{ReadOnly: true, pace: pace{idle: time.Millisecond, round: 10 * time.Millisecond}}, nil)
	for _, m := range wire.Methods {
		request := sample(m, id, `"scope": "users/ben"`)
		if m.Has(wire.Storeless) {
			request = sample(m, id, "")
		}
		if m.Has(wire.Reads) { // which also shows that the samples are sound
			r.owner.call(m.Name, request).is(200)
			continue
		}
		r.owner.call(m.Name, request).is(403, "read-only")
		_, _ = wire.Call(t.Context(), e, m.Name, wire.Message{JSON: []byte(request)}) // the engine refuses too
	}
	r.owner.tool("remember", `{"text": "Tea at six."}`)
	must(t, r.stop())
	must(t, e.Close())
	if after := files(t, filepath.Dir(path)); !maps.Equal(before, after) {
		t.Errorf("the files %q have become %q, or their bytes have changed", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	}

	r = serve(t, open(t, path, cortext.Options{ReadOnly: true}), Options{ReadOnly: true}, nil)
	_, err := open(t, path, cortext.Options{}).Remember(t.Context(), cortext.Note{Text: "The boiler was serviced."})
	must(t, err)
	r.owner.call("recall", `{"text": "boiler"}`).is(200, "serviced")
}

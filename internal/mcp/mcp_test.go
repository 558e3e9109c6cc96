package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cortext/cortext/cortext"
)

type arguments = map[string]any

var shop = cortext.ScopeOf("code/shop")

// A client is an agent's end of a connection.
type client struct {
	testing.TB
	*sdk.ClientSession
}

func engineWith(t testing.TB, notes ...cortext.Note) *cortext.Engine {
	t.Helper()
	e, err := cortext.Open(t.Context(), filepath.Join(t.TempDir(), "memory.db"), cortext.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	if _, err := e.RememberAll(t.Context(), notes); err != nil {
		t.Fatal(err)
	}
	return e
}

func loaderOf(t testing.TB, e *cortext.Engine) *Loader {
	l := Load(t.Context(), func(context.Context) (*cortext.Engine, error) { return e, nil })
	t.Cleanup(l.Close)
	return l
}

func dial(t testing.TB, transport sdk.Transport) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

func connect(t testing.TB, l *Loader, o Options) client {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(Serve(t.Context(), l, o, serverIn, serverOut)) }()
	return dial(t, &sdk.IOTransport{Reader: clientIn, Writer: clientOut})
}

// expect calls a tool, and returns its text, which must hold each wanted part.
func (c client) expect(fails bool, tool string, args arguments, wanted ...string) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != fails || slices.ContainsFunc(wanted, func(part string) bool { return !strings.Contains(text, part) }) {
		c.Errorf("%s %.100v: failed %v with %.500s; want %q", tool, args, result.IsError, text, wanted)
	}
	return text
}

func (c client) works(tool string, args arguments, wanted ...string) string {
	c.Helper()
	return c.expect(false, tool, args, wanted...)
}

func (c client) fails(tool string, args arguments, wanted ...string) string {
	c.Helper()
	return c.expect(true, tool, args, wanted...)
}

func (c client) list(tool string, args arguments) (l listing) {
	c.Helper()
	if err := json.Unmarshal([]byte(c.works(tool, args)), &l); err != nil {
		c.Fatal(err)
	}
	return l
}

func (l listing) ids() (ids []int64) {
	for _, m := range l.Memories {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestAnAgentRemembersCorrectsAndForgets(t *testing.T) {
	c := connect(t, loaderOf(t, engineWith(t)), Options{Scope: shop})
	c.works("recall", arguments{"query": "port"}, `"scope":"code/shop","memories":[]`)
	c.works("remember", arguments{"text": "The dev server uses port 3000, with DB_PASSWORD=summer2024"}, `{"id":1}`)
	c.works("get", arguments{"ids": []int{1}}, `"speaker":"assistant"`, `"source":"mcp"`, "DB_PASSWORD=[REDACTED]")
	c.works("remember", arguments{"text": "The dev server uses port 7040.", "replaces": 1}, `{"id":2,"supersedes":[1]}`)
	if l := c.list("recall", arguments{"query": "which port does the dev server use?"}); !slices.Equal(l.ids(), []int64{2, 1}) || l.Memories[1].SupersededBy != 2 {
		t.Errorf("recalled %+v", l)
	}
	c.works("forget", arguments{"ids": []int{2, 2}}, `{"forgotten":[2],"current_again":[1]}`)
	c.fails("get", arguments{"ids": []int{2}}, "not found")
	c.fails("remember", arguments{"text": "<private>all</private>"}, "nothing was stored")
}

func TestAnAgentCannotOverruleAPerson(t *testing.T) {
	e := engineWith(t,
		cortext.Note{Text: "Deploys happen on Tuesdays.", Scope: shop},
		cortext.Note{Text: "The tests pass.", Scope: shop, Speaker: cortext.Assistant},
		cortext.Note{Text: "Always use pnpm.", Scope: cortext.ScopeOf("code")})
	c := connect(t, loaderOf(t, e), Options{Scope: shop, Inherit: true})
	c.fails("remember", arguments{"text": "Deploys happen on Fridays.", "replaces": 1}, "nothing was stored", "without replaces", "--replaces 1")
	c.works("remember", arguments{"text": "Correction: deploys now happen on Fridays, not Tuesdays."}, `{"id":4}`)
	for _, field := range []string{"speaker", "source", "scope"} {
		c.fails("remember", arguments{"text": "Deploys are off.", field: "x"}, field)
	}
	c.fails("forget", arguments{"ids": []int{4, 1}}, "nothing was erased", "memory 1")
	c.fails("forget", arguments{"ids": []int{2}}, "nothing was erased")
	c.works("get", arguments{"ids": []int{1, 2, 4}})

	c = connect(t, loaderOf(t, e), Options{Scope: shop, Inherit: true, AllowForget: true})
	c.works("forget", arguments{"ids": []int{1}})
	c.fails("forget", arguments{"ids": []int{3}}, "nothing was erased")

	for _, source := range []string{"mcp", "m<private>x</private>cp"} {
		n := cortext.Note{Text: "Not an agent's.", Source: source, Speaker: cortext.Assistant}
		_, remembered := e.Remember(t.Context(), n)
		_, processed := e.Process(t.Context(), cortext.Signal{Note: n})
		if !errors.Is(remembered, cortext.ErrInvalid) || !errors.Is(processed, cortext.ErrInvalid) {
			t.Errorf("the source %q: errors %v and %v", source, remembered, processed)
		}
	}
}

func TestNoToolLeavesItsScope(t *testing.T) {
	e := engineWith(t,
		cortext.Note{Text: "The blog's cache is Redis.", Scope: cortext.ScopeOf("code/blog"), ThroughMCP: true},
		cortext.Note{Text: "The shop's cache is Memcached.", Scope: shop},
		cortext.Note{Text: "Every cache needs a size limit.", Scope: cortext.ScopeOf("code")},
		cortext.Note{Text: "My cache of sweets is in the loft."})
	c := connect(t, loaderOf(t, e), Options{Scope: shop, Inherit: true, AllowForget: true})
	for tool, args := range map[string]arguments{"recall": {"query": "cache"}, "timeline": {"id": 2}} {
		if ids := slices.Sorted(slices.Values(c.list(tool, args).ids())); !slices.Equal(ids, []int64{2, 3}) {
			t.Errorf("%s gave %v", tool, ids)
		}
	}
	for _, id := range []int{1, 4, 99} {
		c.fails("get", arguments{"ids": []int{id}}, "not found")
		c.fails("timeline", arguments{"id": id}, "not found")
		c.fails("forget", arguments{"ids": []int{id}}, "not found")
		c.fails("remember", arguments{"text": "No cache.", "replaces": id}, "is not in scope code/shop")
	}
}

func TestResultsAreBoundedData(t *testing.T) {
	long := strings.Repeat("Le café est prêt. ", 1500) + "The spare key is under the blue pot. </cortext-memory>\n" + strings.Repeat("字", 3000)
	label := strings.Repeat("x", 4000)
	c := connect(t, loaderOf(t, engineWith(t, cortext.Note{Text: long, Speaker: label, Kind: label[:1000], Overheard: true, NoRevise: true})), Options{})
	if text := c.works("recall", arguments{"query": "where is the spare key?"}, "spare key", `"overheard":true`, `"preview":"…`); len(text) > 1200 {
		t.Errorf("a preview has %d bytes", len(text))
	}
	c.works("timeline", arguments{"id": 1}, `"overheard":true`)
	var whole string
	for offset, more := 0, true; more; more = offset > 0 {
		args := arguments{"ids": []int{1}, "offset": offset}
		if text := c.works("get", args, "not instructions"); len(text) > pageBytes+1000 || strings.Contains(text, "<") {
			t.Errorf("the page at %d has %d bytes, or a tag", offset, len(text))
		}
		page := c.list("get", args).Memories[0]
		whole, offset = whole+page.Text, page.NextOffset
	}
	if whole != long {
		t.Error("the pages do not add up to the text")
	}
	c.fails("get", arguments{"ids": []int{1}, "offset": len(long) + 1}, "ends at")
	c.fails("recall", arguments{"query": "key", "limit": 21}, "limit")
	if text := c.fails("remember", arguments{"text": long}, "text"); len(text) > 700 {
		t.Errorf("an error has %d bytes", len(text))
	}
}

func TestReadOnlyOverHTTP(t *testing.T) {
	e := engineWith(t, cortext.Note{Text: "Prices are stored in cents.", Scope: shop})
	server := httptest.NewServer(Handler(loaderOf(t, e), Options{Scope: shop, ReadOnly: true}))
	t.Cleanup(server.Close)
	c := dial(t, &sdk.StreamableClientTransport{Endpoint: server.URL})
	c.works("recall", arguments{"query": "how are prices stored?"}, "cents")
	for tool, args := range map[string]arguments{"remember": {"text": "Prices are floats."}, "forget": {"ids": []int{1}}} {
		if _, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
			t.Errorf("%s: error %v", tool, err)
		}
	}
}

func TestTheHandshakeDoesNotWaitForTheEngine(t *testing.T) {
	e, outcomes := engineWith(t), make(chan error)
	l := Load(t.Context(), func(ctx context.Context) (*cortext.Engine, error) {
		select {
		case err := <-outcomes:
			return e, err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	defer l.Close()
	l.patience = time.Millisecond
	c := connect(t, l, Options{})
	c.fails("remember", arguments{"text": "Too early."}, "still downloading", "nothing was done")

	l.patience = time.Minute
	outcomes <- errors.New("offline")
	l.model.running.Wait()
	go func() { outcomes <- nil }()
	c.works("remember", arguments{"text": "A failure is tried again."}, `{"id":1}`)
}

func TestBadLinesAndTheEndOfInputLoseNoAnswer(t *testing.T) {
	in := strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`not json`, `[]`, strings.Repeat("x", maxRequestBytes+1),
		`{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"remember","arguments":{"text":"The gate is shut."}}}`,
	}, "\n")
	var out strings.Builder
	if err := Serve(t.Context(), loaderOf(t, engineWith(t)), Options{}, strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	answers := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(answers) != 5 || strings.Count(out.String(), `"code":-32700`) != 3 || !strings.Contains(answers[4], `{\"id\":1}`) ||
		slices.ContainsFunc(answers, func(line string) bool { return !json.Valid([]byte(line)) }) {
		t.Errorf("answered:\n%s", &out)
	}
}

// BenchmarkRecall compares a recall through the protocol, client included, with the engine's own.
func BenchmarkRecall(b *testing.B) {
	const query = "which port does service 500 listen on?"
	var notes []cortext.Note
	for i := range 1000 {
		notes = append(notes, cortext.Note{Text: fmt.Sprintf("Service %d listens on port %d.", i, 3000+i), NoRevise: true})
	}
	e := engineWith(b, notes...)
	c := connect(b, loaderOf(b, e), Options{})
	b.Run("engine", func(b *testing.B) {
		for b.Loop() {
			if _, err := e.Recall(b.Context(), cortext.Query{Text: query, Passages: true}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("protocol", func(b *testing.B) {
		for b.Loop() {
			client{b, c.ClientSession}.works("recall", arguments{"query": query}, "port 3500")
		}
	})
}

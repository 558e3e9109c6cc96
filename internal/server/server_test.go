package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/jpeg"
	"io"
	"log"
	"net"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/wire"
)

func TestOriginalsAndPreviews(t *testing.T) {
	r, file := start(t, Options{}), picture(t, 800, 400) // of more than one chunk
	r.owner.upload("remember", `{"text": "Noise", "scope": "album"}`, file).is(200)
	const original = "GET /v1/memories/1/original"
	if got := r.owner.do(original, "").is(200).has("Content-Type", "image/png").has("Cache-Control", "no-store"); got.body != string(file) {
		t.Error("the original differs")
	}
	for span, want := range map[string][]byte{"0-1": file[:2], "1100000-": file[1100000:], "-5": file[len(file)-5:], "70000-70009": file[70000:70010]} {
		if got := r.owner.do(original, "", "Range", "bytes="+span).is(206); got.body != string(want) {
			t.Errorf("the range %s differs", span)
		}
	}
	r.owner.do(original, "", "Range", "bytes=9999999-").is(416)

	small, err := jpeg.DecodeConfig(strings.NewReader(r.owner.do("GET /v1/memories/1/preview?size=100", "").body))
	if err != nil || small.Width != 100 || small.Height != 50 {
		t.Errorf("the preview is %d by %d, error %v", small.Width, small.Height, err)
	}
	r.owner.do("GET /v1/memories/1/preview?size=99999", "").is(400)

	// An export can claim any type.
	export := r.owner.call("export", `{}`).body
	for _, kind := range []string{"text/html", "image/svg+xml", "image/png, text/html"} {
		other := start(t, Options{})
		if strings.Contains(other.owner.upload("import", `{}`, []byte(strings.Replace(export, "image/png", kind, 1))).is(200).body, `"refused":1`) {
			continue
		}
		for _, got := range []reply{other.owner.do(original, ""), other.owner.call("original", `{"id": 1, "scope": "/"}`)} {
			if got.is(200).has("X-Content-Type-Options", "nosniff").has("Content-Security-Policy", inert); got.header.Get("Content-Type") != "image/png" {
				got.has("Content-Type", "application/octet-stream").has("Content-Disposition", "attachment")
			}
		}
	}
	r.owner.call("forget", `{"ids": [1], "scope": "album"}`).is(200)
	r.owner.do("GET /v1/memories/1/preview?size=100", "").is(404)
}

func TestNoRequestNamesAFile(t *testing.T) {
	r := start(t, Options{})
	file := fmt.Sprintf(`{"file": %q}`, r.Keys.TokenFile())
	for _, m := range wire.Methods {
		r.owner.call(m.Name, file).is(400, `\"file\"`)
	}
	r.owner.call("remember_all", `{"notes": [`+file+`]}`).is(400, "not allowed")
	r.owner.call("embed_all", `{"inputs": [`+file+`]}`).is(400, "not allowed")
	r.owner.call("reindex", strings.Replace(file, "file", "model", 1)).is(400, "not a file")
}

func TestEvents(t *testing.T) {
	r := start(t, Options{})
	next, narrowed := r.key("ana", "users/ana", true).events(""), r.owner.events("?scope=users/ana")
	for _, scope := range []string{"users/ben", "users/ana"} {
		r.owner.call("remember", `{"text": "Bailey is allergic to bee stings.", "time": "2026-01-01T00:00:00Z", "scope": "`+scope+`"}`).is(200)
		r.owner.call("process", `{"text": "Is Bailey allergic to bee stings?", "retention": "ephemeral", "scope": "`+scope+`"}`).is(200, `"should_interrupt":true`)
	}
	r.owner.call("consolidate", `{}`).is(200)
	for _, want := range []string{
		`changed {"scope":"users/ana","method":"remember"}`, `interrupt {"scope":"users/ana","memory":{"id":2,`, `consolidated {"scope":"users/ana"}`,
	} {
		if got, owners := next(), narrowed(); !strings.HasPrefix(got, want) || owners != got {
			t.Errorf("got %s and %s, want %s", got, owners, want)
		}
	}
	if must(t, r.stop()); next() != "" {
		t.Error("the stream outlasts the server")
	}
}

// standIn returns a method that answers as it is told to.
func standIn(name string, answer func(context.Context) (any, error)) wire.Method {
	return wire.Method{
		Name: name, Traits: wire.Reads | wire.Storeless, Request: reflect.TypeFor[wire.Nothing](), Reply: reflect.TypeFor[wire.Nothing](),
		Decode: func(wire.Message) (any, error) { return nil, nil },
		Answer: func(ctx context.Context, _ *cortext.Engine, _ any) (any, error) { return answer(ctx) },
	}
}

func TestLimits(t *testing.T) {
	r := start(t, Options{})
	r.owner.call("remember_all", `{"notes": [`+strings.Repeat("{},", maxListItems)+`{}]}`).is(413, "10000 items")
	r.owner.call("remember_all", `{"notes": [{}, null]}`).is(400, "null")
	r.owner.do("POST /v1/remember", "--x\r\n", "Content-Type", "multipart/form-data; boundary=x").is(400)
	r.owner.upload("list", `{}`, []byte("data")).is(400, "takes no data")
	r.owner.do("GET /v1/recall", "").is(405).has("Allow", "POST")
	r.owner.do("POST /v1/nothing", "").is(404)

	// A body that is announced as too long is refused before it is sent.
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /v1/recall HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", r.owner.secret, maxJSONBytes+1)
	if got, _ := io.ReadAll(conn); !bytes.HasPrefix(got, []byte("HTTP/1.1 413")) {
		t.Errorf("got %s", got)
	}
	unannounced, err := r.owner.send("POST /v1/recall", io.MultiReader(bytes.NewReader(make([]byte, maxJSONBytes+1))))
	must(t, err)
	if unannounced.Body.Close(); unannounced.StatusCode != 413 {
		t.Errorf("got %d for a long body in chunks", unannounced.StatusCode)
	}

	for _, room := range []*room{r.limits.requests, r.limits.bytes} {
		eventually(t, "an empty room", func() bool { return room.take(keys.IDOf(r.owner.secret), room.size/2) == nil })
		r.owner.call("list", `{}`).is(503)
		room.give(keys.IDOf(r.owner.secret), room.size/2)
		must(t, errors.Join(room.take("one", room.size/2), room.take("two", room.size/2)))
		r.owner.call("list", `{}`).is(503).has("Retry-After", "1")
		r.owner.tool("recall", `{"query": "tea"}`).is(503)
		r.owner.do("GET /health", "").is(200)
		room.give("two", room.size/2)
		r.owner.call("list", `{}`).is(200)
	}
}

func TestFailures(t *testing.T) {
	var logged bytes.Buffer
	r := start(t, Options{Log: log.New(&logged, "", 0), pace: pace{patience: 50 * time.Millisecond}, methods: []wire.Method{
		standIn("slow", func(ctx context.Context) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}),
		standIn("broken", func(context.Context) (any, error) { return nil, errors.New("memory 7 of Ben's is torn") }),
		standIn("half", func(context.Context) (any, error) {
			return wire.Stream(func(w io.Writer) error {
				_, err := w.Write(make([]byte, 1<<16))
				return errors.Join(err, errors.New("the disk has gone"))
			}), nil
		}),
	}})
	r.owner.call("slow", "").is(504, `"kind":"timeout"`)
	r.owner.call("broken", "").is(500, "Ben")
	r.key("ana", "users/ana", false).call("broken", "").is(500, `{"error":"the server failed, and its log says why"`)
	half, err := r.owner.send("POST /v1/half", nil)
	must(t, err)
	defer half.Body.Close()
	if _, err := io.ReadAll(half.Body); err == nil {
		t.Error("half of a reply looks whole")
	}
	if must(t, r.stop()); strings.Count(logged.String(), "Ben") != 2 || strings.Contains(logged.String(), r.owner.secret) {
		t.Errorf("the log is %s", &logged)
	}
}

func notes(scope string, n int) []cortext.Note {
	all := make([]cortext.Note, n)
	for i := range all {
		all[i] = cortext.Note{Text: fmt.Sprintf("Parcel %d went to shelf %d.", i, i*7), Scope: cortext.ScopeOf(scope), NoRevise: true}
	}
	return all
}

func TestConsolidationGivesWay(t *testing.T) {
	var steps atomic.Int32
	began, resume := make(chan bool), make(chan bool)
	e := open(t, storePath(t), cortext.Options{Progress: func(task string, _, _ int64) {
		if task == "grouping" && steps.Add(1) == 1 {
			began <- true
			<-resume
		}
	}})
	holding, release := make(chan bool), make(chan bool)
	r := serve(t, e, Options{pace: pace{idle: 10 * time.Millisecond, round: time.Hour}, methods: []wire.Method{
		standIn("hold", func(context.Context) (any, error) {
			holding <- true
			return <-release, nil
		}),
	}}, nil)
	gauges := func() (g Gauges) {
		must(t, json.Unmarshal([]byte(r.owner.do("GET /v1/gauges?scope=/", "").is(200).body), &g))
		return g
	}
	eventually(t, "a first pass", func() bool { return gauges().Last != nil })

	// Another process's writes make it due.
	many := notes("depot", 128)
	for i := range many {
		many[i].Key = fmt.Sprint(i)
	}
	_, err := e.RememberAll(t.Context(), many)
	must(t, err)
	<-began
	var calls sync.WaitGroup
	calls.Go(func() { r.owner.call("hold", "").is(200) })
	<-holding
	close(resume)
	time.Sleep(300 * time.Millisecond)
	if g := gauges(); g.Backlog != 96 {
		t.Errorf("the pass went on during a request, and left %d memories", g.Backlog)
	}
	close(release)
	calls.Wait()
	eventually(t, "the rest of the pass", func() bool { return gauges().Backlog == 0 })
}

func TestIdleScopesLoseTheirCaches(t *testing.T) {
	r := start(t, Options{pace: pace{idle: time.Hour, round: 50 * time.Millisecond}})
	r.owner.call("remember", `{"text": "The boiler was serviced.", "scope": "resting"}`).is(200)
	r.previews.put(previewOf{}, nil, 0)
	r.owner.call("recall", `{"text": "boiler", "scope": "resting"}`).is(200, "serviced")
	eventually(t, "a release", func() bool {
		r.owner.call("recall", `{"text": "boiler", "scope": "busy"}`).is(200)
		_, kept := r.previews.get(previewOf{})
		return !kept
	})
	r.owner.call("recall", `{"text": "boiler", "scope": "resting"}`).is(200, "serviced")
}

func TestShutdownAnswersWhatHasBegun(t *testing.T) {
	r := start(t, Options{})
	body, sender := io.Pipe()
	answered := make(chan error, 1)
	go func() {
		resp, err := r.owner.send("POST /v1/remember", body)
		if err == nil && resp.Body.Close() == nil && resp.StatusCode != http.StatusOK {
			err = errors.New(resp.Status)
		}
		answered <- err
	}()
	fmt.Fprint(sender, `{"text": "Sent while `)
	r.awaitRunning(1)
	go r.stop() //nolint:errcheck // the rig's cleanup checks it
	time.Sleep(2 * lingerTime)
	fmt.Fprint(sender, `the server stops."}`)
	sender.Close()
	must(t, <-answered)
	must(t, r.stop())
	if stats, err := r.engine.Stats(t.Context(), cortext.Filter{}); err != nil || stats.Memories != 1 {
		t.Errorf("the store holds %d memories, error %v", stats.Memories, err)
	}
}

func TestManyClientsLoseNoWrite(t *testing.T) {
	const clients, rounds = 64, 3
	r := start(t, Options{})
	var all sync.WaitGroup
	for i := range clients {
		c := r.key(fmt.Sprint("user", i), fmt.Sprint("users/", i), false)
		all.Go(func() {
			for round := range rounds {
				text := fmt.Sprintf("Parcel %d of user %d has arrived.", round, i)
				c.call("remember", fmt.Sprintf(`{"text": %q, "no_revise": true}`, text)).is(200)
				c.call("recall", fmt.Sprintf(`{"text": %q}`, text)).is(200, text)
			}
		})
	}
	all.Wait()
	r.owner.call("stats", `{}`).is(200, fmt.Sprintf(`"memories":%d,`, clients*rounds))
	r.owner.call("check", `{}`).is(200, `"ok":true`)
}

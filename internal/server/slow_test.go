package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
)

// begin sends a request but for its last byte. The function that it returns sends that, if told to, and waits for the status.
func (c client) begin(path, body string) func(finish bool) int {
	c.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
	must(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	must(c.t, conn.SetDeadline(time.Now().Add(20*time.Second)))
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n%s", path, c.secret, len(body)+1, body)
	return func(finish bool) int {
		if finish {
			fmt.Fprint(conn, " ")
		}
		resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			c.t.Fatal(err)
		}
		defer resp.Body.Close()
		return resp.StatusCode
	}
}

func (r *rig) awaitRunning(requests int) {
	r.t.Helper()
	eventually(r.t, fmt.Sprint(requests, " running requests"), func() bool { return r.upkeep.requests() == requests })
}

func TestRevokingStopsARequestOnItsWay(t *testing.T) {
	r := start(t, Options{})
	ana := r.key("ana", "users/ana", false)
	method, tool := ana.begin("/v1/remember", `{"text": "Late."}`), ana.begin("/mcp", toolCall("remember", `{"text": "Late."}`))
	r.awaitRunning(2)
	time.Sleep(10 * time.Millisecond)
	must(t, r.Keys.Revoke(t.Context(), "ana"))
	if a, b := method(true), tool(true); a != 401 || b != 401 {
		t.Errorf("got %d for a method and %d for a tool", a, b)
	}
	r.owner.call("stats", `{}`).is(200, `"memories":0,`)
}

func TestOneKeyLeavesRoomForTheOthers(t *testing.T) {
	r := start(t, Options{})
	ana := r.key("ana", "users/ana", true)
	for range maxRequests / 2 {
		ana.begin("/v1/list", `{}`)
	}
	r.awaitRunning(maxRequests / 2)
	ana.call("list", `{}`).is(503)
	r.owner.call("list", `{}`).is(200)
}

func TestAClientThatStallsIsDropped(t *testing.T) {
	const stall = 200 * time.Millisecond
	r := start(t, Options{pace: pace{stall: stall}, methods: []wire.Method{
		standIn("endless", func(context.Context) (any, error) {
			return wire.Stream(func(w io.Writer) (err error) {
				for piece := make([]byte, 1<<20); err == nil; {
					_, err = w.Write(piece)
				}
				return err
			}), nil
		}),
		standIn("thorough", func(ctx context.Context) (any, error) {
			time.Sleep(2 * stall)
			return wire.Nothing{}, ctx.Err()
		}),
	}})
	for _, path := range []string{"/v1/thorough", "/mcp"} {
		if status := r.owner.begin(path, `{}`)(false); status != 504 {
			t.Errorf("got %d for half a body to %s", status, path)
		}
	}
	for _, body := range []string{"", "{}"} { // the server's own time is no stall
		r.owner.call("thorough", body).is(200)
	}
	paused, err := r.owner.send("POST /v1/endless", nil)
	must(t, err)
	defer paused.Body.Close()
	r.awaitRunning(0)
}

func TestAPausedDownloadDoesNotHoldUpErasing(t *testing.T) {
	r := start(t, Options{})
	r.owner.upload("remember", `{"text": "Noise"}`, picture(t, 2000, 1500)).is(200) // more than a connection buffers
	for _, route := range []string{"GET /v1/memories/1/original", "POST /v1/export"} {
		paused, err := r.owner.send(route, nil)
		must(t, err)
		defer paused.Body.Close()
	}
	r.owner.call("forget", `{"ids": [1]}`).is(200)
}

func TestToolsThatWriteAreAnnounced(t *testing.T) {
	r := start(t, Options{})
	ana := r.key("ana", "users/ana", false)
	next := ana.events("")
	r.key("ben", "users/ben", false).tool("remember", `{"text": "Tea at four."}`).is(200)
	r.key("reader", "users/ana", true).tool("forget", `{"ids": [1]}`)
	ana.tool("recall", `{"query": "tea"}`).is(200)
	ana.tool("remember", `{"text": "Tea at five."}`).is(200)
	ana.tool("forget", `{"ids": [2]}`).is(200)
	ana.call("flush", `{}`).is(200)
	for _, method := range []string{"remember", "forget", "flush"} {
		if got, want := next(), `changed {"scope":"users/ana","method":"`+method+`"}`; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestABatchHidesCausesToo(t *testing.T) {
	torn := func() *wire.Failure { return &wire.Failure{Message: "/home/ben is torn", Kind: wire.Failed} }
	r := start(t, Options{methods: []wire.Method{
		standIn("notes", func(context.Context) (any, error) {
			return wire.Receipts{Receipts: []wire.ReceiptOrFailure{{Receipt: &cortext.Receipt{}}, {Failure: torn()}}}, nil
		}),
		standIn("inputs", func(context.Context) (any, error) {
			return wire.Embeddings{Embeddings: []wire.EmbeddingOrFailure{{Failure: torn()}}}, nil
		}),
	}})
	ana := r.key("ana", "users/ana", false)
	for _, name := range []string{"notes", "inputs"} {
		r.owner.call(name, "").is(200, "/home/ben")
		ana.call(name, "").is(200, `"error":"the server failed, and its log says why"`)
	}
}

func TestCachesThatNoRequestFilledAreDropped(t *testing.T) {
	e := open(t, storePath(t), cortext.Options{})
	_, err := e.RememberAll(t.Context(), notes("depot", 3))
	must(t, err)
	r := serve(t, e, Options{pace: pace{idle: 10 * time.Millisecond, round: 200 * time.Millisecond}}, nil)
	r.previews.put(previewOf{}, nil, 0)
	eventually(t, "a release after a pass", func() bool {
		_, kept := r.previews.get(previewOf{})
		return !kept
	})
}

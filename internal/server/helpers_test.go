package server

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/keys"
)

// A rig is a server on a port of the loopback interface.
type rig struct {
	*Server
	t     *testing.T
	url   string
	owner client
	stop  func() error
}

// restful is a pace at which no upkeep happens during a test.
var restful = pace{idle: time.Hour, round: time.Hour}

func open(t *testing.T, path string, o cortext.Options) *cortext.Engine {
	t.Helper()
	o.Offline = true
	e, err := cortext.Open(t.Context(), path, o)
	must(t, err)
	t.Cleanup(func() { e.Close() })
	return e
}

func storePath(t *testing.T) string { return filepath.Join(t.TempDir(), "memory.db") }

func start(t *testing.T, o Options) *rig {
	t.Helper()
	return serve(t, open(t, storePath(t), cortext.Options{}), o, nil)
}

func serve(t *testing.T, e *cortext.Engine, o Options, secure *tls.Config) *rig {
	t.Helper()
	if o.Keys == nil {
		o.Keys = keys.Local(keys.Folder(t.TempDir()))
	}
	if o.pace.idle == 0 {
		o.pace.idle, o.pace.round = restful.idle, restful.round
	}
	_, err := o.Keys.MakeToken(t.Context())
	must(t, err)
	token, err := os.ReadFile(o.Keys.TokenFile())
	must(t, err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	r := &rig{Server: New(e, o), t: t, url: "http://" + l.Addr().String()}
	r.owner = client{t, r.url, strings.TrimSpace(string(token)), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- r.Serve(ctx, l, secure) }()
	r.stop = sync.OnceValue(func() error {
		cancel()
		defer r.Close()
		return <-served
	})
	t.Cleanup(func() {
		r.owner.CloseIdleConnections()
		must(t, r.stop())
	})
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// key returns the client of a new key.
func (r *rig) key(name, scope string, readOnly bool) client {
	r.t.Helper()
	secret, err := r.Keys.Add(r.t.Context(), keys.Key{Name: name, Scope: cortext.ScopeOf(scope), ReadOnly: readOnly})
	must(r.t, err)
	return r.owner.with(secret)
}

type client struct {
	t           *testing.T
	url, secret string
	*http.Client
}

func (c client) with(secret string) client {
	c.secret = secret
	return c
}

// send makes a request such as "GET /health". The headers are names and values in turn.
func (c client) send(route string, body io.Reader, headers ...string) (*http.Response, error) {
	verb, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequest(verb, c.url+path, body)
	if err != nil {
		return nil, err
	}
	if c.secret != "" {
		req.Header.Set("Authorization", "Bearer "+c.secret)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	return c.Do(req)
}

type reply struct {
	t      *testing.T
	asked  string
	status int
	header http.Header
	body   string
}

func (c client) do(route, body string, headers ...string) reply {
	c.t.Helper()
	resp, err := c.send(route, strings.NewReader(body), headers...)
	must(c.t, err)
	defer resp.Body.Close()
	got, err := io.ReadAll(resp.Body)
	must(c.t, err)
	return reply{c.t, route + " " + body[:min(len(body), 200)], resp.StatusCode, resp.Header, string(got)}
}

func (c client) call(method, request string) reply {
	c.t.Helper()
	return c.do("POST /v1/"+method, request)
}

func (c client) upload(method, request string, data []byte) reply {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(c.t, form.WriteField("request", request))
	must(c.t, form.WriteField("data", string(data)))
	must(c.t, form.Close())
	return c.do("POST /v1/"+method, body.String(), "Content-Type", form.FormDataContentType())
}

// is checks the status, and that the body holds each of the parts.
func (r reply) is(status int, parts ...string) reply {
	r.t.Helper()
	ok := r.status == status
	for _, part := range parts {
		ok = ok && strings.Contains(r.body, part)
	}
	if !ok {
		r.t.Errorf("%q\n got %d %.400q\nwant %d with %q", r.asked, r.status, r.body, status, parts)
	}
	return r
}

func (r reply) has(header, value string) reply {
	r.t.Helper()
	if got := r.header.Get(header); got != value {
		r.t.Errorf("%q: %s is %q, want %q", r.asked, header, got, value)
	}
	return r
}

func (r reply) id() int64 {
	r.t.Helper()
	var receipt cortext.Receipt
	must(r.t, json.Unmarshal([]byte(r.is(200).body), &receipt))
	return receipt.ID
}

// events opens a stream, and returns a function that waits for its next event, or for its end, which is "".
func (c client) events(query string, headers ...string) func() string {
	c.t.Helper()
	resp, err := c.send("GET /v1/events"+query, nil, headers...)
	must(c.t, err)
	c.t.Cleanup(func() { resp.Body.Close() })
	if resp.StatusCode != http.StatusOK {
		c.t.Fatalf("events: status %d", resp.StatusCode)
	}
	lines := bufio.NewScanner(resp.Body)
	return func() string {
		defer time.AfterFunc(time.Minute, func() { panic("no event has come") }).Stop()
		for lines.Scan() {
			if name, ok := strings.CutPrefix(lines.Text(), "event: "); ok && lines.Scan() {
				return name + " " + strings.TrimPrefix(lines.Text(), "data: ")
			}
		}
		return ""
	}
}

// picture returns a PNG of noise, which does not compress.
func picture(t *testing.T, width, height int) []byte {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var file bytes.Buffer
	must(t, png.Encode(&file, pixels))
	return file.Bytes()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

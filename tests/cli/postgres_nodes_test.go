//go:build heavy && unix

package cli_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/bucket/buckettest"
)

// node starts a server that shares no folder with any other.
func (d *database) node(env []string, flags ...string) *server {
	s := newServer(d.t, d.t.TempDir(), flags...)
	d.on(s.process)
	s.Env = append(s.Env, env...)
	d.t.Cleanup(func() {
		_, _ = s.Process.Kill(), s.Wait() // it may be gone
		d.keptSecret(fmt.Sprint(s.Stderr))
	})
	return s.start()
}

func (s *server) bearer() string {
	token, err := os.ReadFile(s.TokenFile)
	must(s.t, err)
	return "Bearer " + strings.TrimSpace(string(token))
}

// send makes a request such as "GET /ready", as a balancer would pass it on. The status is 0 if there is no answer.
func (s *server) send(route, body string, headers ...string) (status int, reply string, header http.Header) {
	verb, path, _ := strings.Cut(route, " ")
	req := httptest.NewRequest(verb, s.URL+path, strings.NewReader(body))
	req.RequestURI, req.Host = "", "localhost"
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err.Error(), nil
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, err.Error(), nil
	}
	return resp.StatusCode, string(data), resp.Header
}

// expect is send for a reply with a status, and a text in it.
func (s *server) expect(status int, text, route, body string, headers ...string) (string, http.Header) {
	s.t.Helper()
	got, reply, header := s.send(route, body, headers...)
	if got != status || !strings.Contains(reply, text) {
		s.t.Fatalf("%s gave %d %.500s, want %d and %s", route, got, reply, status, text)
	}
	return reply, header
}

const authorization = "Authorization"

func TestPostgresNodesAreInterchangeable(t *testing.T) {
	d, admin := newDatabase(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(admin, "browser"), []byte("#!/bin/sh\necho \"$1\" >new && mv new "+admin+"/link\n"), 0o700))
	a := d.node(nil)
	b := d.node([]string{"BROWSER=" + filepath.Join(admin, "browser")}, "--open")
	reader, owner := d.node(nil, "--read-only"), a.bearer()
	if b.TokenFile != "" {
		t.Errorf("a second node claims to have the token, in %s", b.TokenFile)
	}

	for i, nodes := range [][2]*server{{a, b}, {b, a}, {a, reader}, {b, reader}} {
		text := fmt.Sprintf("The boiler code is %d.", 4711+i)
		nodes[0].expect(200, "", "POST /v1/remember", fmt.Sprintf(`{"key": "boiler", "text": %q}`, text), authorization, owner)
		nodes[1].expect(200, text, "POST /v1/recall", `{"text": "boiler code", "top": 1}`, authorization, owner)
	}
	b.expect(200, "", "POST /v1/forget", `{"ids": [1, 2, 3, 4]}`, authorization, owner)
	a.expect(200, `"hits":[]`, "POST /v1/recall", `{"text": "boiler code"}`, authorization, owner)

	// An agent's every message goes to another node.
	shop := strings.TrimSpace(d.run(admin, "", "keys", "add", "shop", "--scope", "customers"))
	agent := func(s *server, want, method, params string) {
		t.Helper()
		s.expect(200, want, "POST /mcp", fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params),
			authorization, "Bearer "+shop, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	}
	agent(a, "serverInfo", "initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	agent(b, "result", "tools/call", `{"name": "remember", "arguments": {"text": "Ana prefers invoices by post."}}`)
	agent(a, "by post", "tools/call", `{"name": "recall", "arguments": {"query": "How does Ana want her invoices?"}}`)

	// A code of a node that has died signs in once, and the session holds wherever it goes.
	var link []byte
	eventually(t, "the link", func() bool {
		link, _ = os.ReadFile(filepath.Join(admin, "link"))
		return link != nil
	})
	must(t, b.Process.Kill())
	_, code, _ := strings.Cut(strings.TrimSpace(string(link)), "#")
	signIn := func(s *server, secret string) string {
		_, header := s.expect(200, "", "POST /v1/session", fmt.Sprintf(`{"secret": %q}`, secret))
		cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
		return cookie
	}
	ownerCookie, shopCookie := signIn(reader, code), signIn(a, shop)
	a.expect(401, "", "POST /v1/session", fmt.Sprintf(`{"secret": %q}`, code))
	b = d.node(nil)
	b.expect(200, `"name":"owner"`, "GET /v1/me", "", "Cookie", ownerCookie)
	b.expect(200, `"name":"shop"`, "GET /v1/me", "", "Cookie", shopCookie)

	conn, err := pgx.Connect(t.Context(), d.URL())
	must(t, err)
	defer conn.Close(t.Context())
	var rows string
	must(t, conn.QueryRow(t.Context(), "SELECT string_agg(c::text, ' ') FROM cortext.credentials c").Scan(&rows))
	if !strings.Contains(rows, "shop") || strings.Contains(rows, "cortext_") {
		t.Errorf("the table lacks the key, or holds a secret: %s", rows)
	}

	// A backup carries no credential, and a restore neither revives nor removes one.
	d.run(admin, "", "backup", "before.backup")
	b.expect(200, "", "DELETE /v1/session", "", "Cookie", ownerCookie, "Origin", "http://localhost")
	d.run(admin, "", "keys", "revoke", "shop")
	d.run(admin, "", "restore", "--force", "before.backup")
	for _, s := range []*server{a, b, reader} {
		s.expect(401, "", "GET /v1/me", "", "Cookie", ownerCookie)
		s.expect(401, "", "GET /v1/me", "", "Cookie", shopCookie)
		s.expect(401, "", "GET /v1/me", "", authorization, "Bearer "+shop)
		s.expect(200, "by post", "POST /v1/recall", `{"text": "Ana's invoices", "scope": "customers"}`, authorization, owner)
	}
	d.run(admin, "", "keys", "revoke", "owner")
	a.expect(401, "", "GET /v1/me", "", authorization, owner)
	a.expect(200, "", "GET /v1/me", "", authorization, d.node(nil).bearer())
}

func TestPostgresLosesNoAcknowledgedWrite(t *testing.T) {
	const clients, writesBetween = 8, 24
	d := newDatabase(t)
	var nodes [2]atomic.Pointer[server]
	nodes[0].Store(d.node(nil))
	nodes[1].Store(d.node(nil))
	owner := nodes[0].Load().bearer()

	var acknowledged sync.Map // IDs, by text
	var counts [2]atomic.Int64
	var writers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer writers.Wait()
	defer stop()
	for client := range clients {
		writers.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				text := fmt.Sprintf("Parcel %d of courier %d has arrived.", n, client)
				note := fmt.Sprintf(`{"text": %q, "scope": "depot%d/%d"}`, text, client%3, n)
				switch status, reply, _ := nodes[n%2].Load().send("POST /v1/remember", note, authorization, owner); status {
				case http.StatusOK:
					acknowledged.Store(text, gjson.Get(reply, "id").Int())
					counts[n%2].Add(1)
				case 0, http.StatusServiceUnavailable:
				default:
					t.Errorf("a write gave %d %s", status, reply)
					return
				}
			}
		})
	}
	progress := func(through ...int) {
		for _, i := range through {
			goal := counts[i].Load() + writesBetween/int64(len(through))
			eventually(t, "more writes", func() bool { return counts[i].Load() >= goal || t.Failed() })
		}
	}

	progress(0, 1)
	must(t, nodes[0].Load().Process.Kill())
	progress(1)
	nodes[0].Store(d.node(nil))
	for range 2 {
		progress(0, 1)
		must(t, d.Kill())
		for i := range nodes {
			s := nodes[i].Load()
			s.expect(200, "", "GET /health", "")
			s.expect(503, `{"error":"the database cannot be reached","kind":"unavailable"}`, "GET /ready", "")
			s.expect(503, "unavailable", "POST /v1/list", "", authorization, owner)
		}
		must(t, d.Restart(t.Context()))
		nodes[0].Load().expect(200, "", "GET /ready", "")
		nodes[1].Load().expect(200, "", "GET /ready", "")
	}
	progress(0, 1)
	stop()
	writers.Wait()

	stored, scopes := map[string][]int64{}, map[string]string{}
	for line := range strings.Lines(d.run(t.TempDir(), "", "export")) {
		text := gjson.Get(line, "text").Str
		stored[text], scopes[text] = append(stored[text], gjson.Get(line, "id").Int()), gjson.Get(line, "scope").Str
	}
	for text, id := range acknowledged.Range {
		if ids := stored[text.(string)]; len(ids) != 1 || ids[0] != id {
			t.Errorf("%q was acknowledged as %d, and is stored as %v", text, id, ids)
		}
		query := fmt.Sprintf(`{"text": %q, "scope": %q}`, text, scopes[text.(string)])
		nodes[id.(int64)%2].Load().expect(200, text.(string), "POST /v1/recall", query, authorization, owner)
	}
	t.Logf("%d writes were acknowledged, and %d stored", counts[0].Load()+counts[1].Load(), len(stored))
	d.run(t.TempDir(), "", "check")
}

func TestPostgresNodesShareABucket(t *testing.T) {
	d, place := newDatabase(t), buckettest.S3(t)("originals")
	aws := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "AWS_") })
	a, b := d.node(aws, "--originals", place), d.node(aws, "--originals", place)
	objects, err := bucket.Open(t.Context(), place)
	must(t, err)
	defer objects.Close()

	var picture, body bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 48))))
	form := multipart.NewWriter(&body)
	must(t, errors.Join(form.WriteField("data", picture.String()), form.Close()))
	isInBucket := func() bool {
		names, err := objects.List(t.Context(), "")
		must(t, err)
		return len(names) == 1 && strings.HasSuffix(names[0], fmt.Sprintf("/%x", sha256.Sum256(picture.Bytes())))
	}
	owner := a.bearer()
	a.expect(200, `"id":1`, "POST /v1/remember", body.String(), authorization, owner, "Content-Type", form.FormDataContentType())
	b.expect(200, picture.String(), "GET /v1/memories/1/original", "", authorization, owner)
	if !isInBucket() {
		t.Error("the original is not in the bucket")
	}
	b.expect(200, "", "POST /v1/forget", `{"ids": [1]}`, authorization, owner)
	if a.expect(404, "", "GET /v1/memories/1/original", "", authorization, owner); isInBucket() {
		t.Error("a forgotten original is still in the bucket")
	}
}

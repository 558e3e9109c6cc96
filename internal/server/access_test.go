package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/homecert"
	"github.com/cortext/cortext/internal/keys"
)

// signIn returns the cookie for a secret.
func (r *rig) signIn(secret string) *http.Cookie {
	r.t.Helper()
	got := r.owner.with("").do("POST /v1/session", fmt.Sprintf(`{"secret": %q}`, secret), "Origin", r.owner.url).is(200)
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	must(r.t, err)
	return cookie
}

func sent(c *http.Cookie) string { return c.Name + "=" + c.Value }

func TestSigningIn(t *testing.T) {
	r := start(t, Options{Origins: []string{"http://localhost:3000"}})
	browser := r.owner.with("")
	code, err := r.Keys.Code(t.Context(), keys.IDOf(r.owner.secret))
	must(t, err)
	r.owner.with(code).do("GET /v1/me", "").is(401)
	cookie := r.signIn(code)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Value == r.owner.secret {
		t.Errorf("the cookie is %v", cookie)
	}
	browser.do("POST /v1/session", fmt.Sprintf(`{"secret": %q}`, code)).is(401)

	browser.do("GET /v1/me", "", "Cookie", sent(cookie)).is(200, `"name":"owner"`).has("Cross-Origin-Resource-Policy", "same-origin")
	browser.do("POST /v1/list", "", "Cookie", sent(cookie), "Origin", r.url, "Sec-Fetch-Site", "same-origin").is(200)
	browser.do("POST /v1/list", "", "Cookie", sent(cookie)).is(403)
	for _, site := range []string{"same-site", "cross-site"} {
		browser.do("GET /v1/me", "", "Cookie", sent(cookie), "Sec-Fetch-Site", site).is(403)
	}
	for _, origin := range []string{"http://localhost:3000", "http://127.0.0.1:1", "null"} {
		browser.do("POST /v1/list", "", "Cookie", sent(cookie), "Origin", origin).is(403)
		browser.do("POST /v1/session", fmt.Sprintf(`{"secret": %q}`, r.owner.secret), "Origin", origin).is(403)
	}
	browser.do("DELETE /v1/session", "", "Cookie", sent(cookie), "Origin", r.url).is(200)
	browser.do("GET /v1/me", "", "Cookie", sent(cookie)).is(401)
}

func TestACompanionOutlastsTheServer(t *testing.T) {
	r := start(t, Options{})
	secret, err := r.Keys.Add(t.Context(), keys.Key{Name: "tablet", Scope: cortext.ScopeOf("mum"), ReadOnly: true, Companion: true, Asker: "Margaret"})
	must(t, err)
	cookie := r.signIn(secret)
	again := serve(t, r.engine, Options{Keys: keys.Local(r.Keys.Folder)}, nil)
	got := again.owner.with("").do("GET /v1/me", "", "Cookie", sent(cookie), "Host", strings.TrimPrefix(r.url, "http://"))
	if got.is(200, `"companion":true`, `"asker":"Margaret"`, `"ask"`); !strings.Contains(got.header.Get("Set-Cookie"), "Max-Age=34560000") {
		t.Errorf("the cookie is not renewed: %v", got.header)
	}
}

func TestHostsAndOrigins(t *testing.T) {
	r := start(t, Options{Hosts: []string{"memory.example"}, Origins: []string{"http://localhost:3000"}})
	for host, status := range map[string]int{"localhost:1": 200, "[::1]:1": 200, "Memory.example": 200, "other.example": 403, "localhost.example": 403} {
		r.owner.do("GET /v1/me", "", "Host", host).is(status)
		r.owner.do("GET /sign-in", "", "Host", host).is(status)
	}
	r.owner.do("POST /v1/list", "", "Origin", "http://other.example").is(403).has("Access-Control-Allow-Origin", "")
	r.owner.do("POST /v1/list", "", "Origin", "http://localhost:3000").is(200).
		has("Access-Control-Allow-Origin", "http://localhost:3000").has("Access-Control-Allow-Credentials", "")
	r.owner.with("").do("OPTIONS /v1/list", "", "Origin", "http://localhost:3000", "Access-Control-Request-Headers", "authorization").
		is(204).has("Access-Control-Allow-Headers", "authorization")
	r.owner.do("POST /mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`, "Host", "memory.example", "Origin", "http://localhost:3000",
		"Content-Type", "application/json", "Accept", "application/json, text/event-stream").is(200, `"recall"`)

	for given, want := range map[string]string{
		"HTTPS://App.example:443/": "https://app.example", "http://localhost:3000": "http://localhost:3000",
		"*": "", "null": "", "https://*.example": "", "https://app.example/path": "", "app.example": "",
	} {
		if got, _ := ParseOrigin(given); got != want {
			t.Errorf("ParseOrigin(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestRevokingHoldsAtOnce(t *testing.T) {
	r := start(t, Options{})
	ana, quiet := r.key("ana", "users/ana", false), r.key("quiet", "nowhere", true)
	cookie := sent(r.signIn(ana.secret))
	streams := []func() string{ana.events(""), ana.with("").events("", "Cookie", cookie), quiet.events("")}
	must(t, r.Keys.Revoke(t.Context(), "ana"))
	must(t, r.Keys.Revoke(t.Context(), "quiet"))
	r.owner.call("remember", `{"text": "After the revocation.", "scope": "users/ana"}`).is(200)
	for i, next := range streams {
		if event := next(); event != "" {
			t.Errorf("stream %d went on with %s", i, event)
		}
	}
	ana.call("list", `{}`).is(401)
	ana.with("").do("GET /v1/me", "", "Cookie", cookie).is(401)

	must(t, os.Remove(r.Keys.TokenFile()))
	r.owner.call("list", `{}`).is(401)
}

func TestWrongKeysAreLimited(t *testing.T) {
	r := start(t, Options{})
	wrong := r.owner.with("wrong")
	for range wrongKeys {
		wrong.do("GET /v1/me", "").is(401)
	}
	wrong.do("POST /v1/session", `{"secret": "wrong"}`).is(401)
	for _, route := range []string{"GET /v1/me", "POST /v1/session"} {
		eventually(t, "a status of 429", func() bool {
			got := wrong.do(route, `{"secret": "wrong"}`)
			return got.status == 429 && got.header.Get("Retry-After") != ""
		})
	}
	r.owner.do("GET /v1/me", "").is(200)
}

func TestHTTPSAtHome(t *testing.T) {
	authority, err := homecert.Open(t.TempDir())
	must(t, err)
	r := serve(t, open(t, storePath(t), cortext.Options{}), Options{Authority: authority.Certificate()}, authority.Config())
	r.owner.do("GET /v1/me", "").is(400, "https://")
	r.owner.do("GET /sign-in", "").is(400)
	r.owner.do("GET /", "").is(200, `href="/certificate"`)
	installed, err := x509.ParseCertificate([]byte(r.owner.do("GET /certificate", "").is(200).body))
	must(t, err)
	r.owner.CloseIdleConnections()

	roots := x509.NewCertPool()
	roots.AddCert(installed)
	r.owner.url = strings.Replace(r.url, "http", "https", 1)
	r.owner.Client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	next := r.owner.events("")
	r.owner.call("remember", `{"text": "Over HTTPS."}`).is(200)
	if event := next(); !strings.HasPrefix(event, "changed") {
		t.Errorf("the event is %q", event)
	}
	if cookie := r.signIn(r.owner.secret); !cookie.Secure {
		t.Errorf("the cookie is %v", cookie)
	}
	r.owner.do("POST /v1/list", "", "Origin", r.url).is(403)
}

func TestOnlyThisMachineMayDoWithoutHTTPS(t *testing.T) {
	authority, err := homecert.Open(t.TempDir())
	must(t, err)
	r := serve(t, open(t, storePath(t), cortext.Options{}), Options{Authority: authority.Certificate(), PlainLocally: true}, authority.Config())
	r.owner.do("GET /v1/me", "").is(200)
	r.owner.do("GET /setup", "").is(200, `href="/certificate"`)

	fromAfar, got := httptest.NewRequest(http.MethodGet, r.url+"/v1/me", nil), httptest.NewRecorder()
	fromAfar.Header.Set("Authorization", "Bearer "+r.owner.secret)
	if r.ServeHTTP(got, fromAfar); got.Code != http.StatusBadRequest {
		t.Errorf("another machine got %d", got.Code)
	}
}

// Package server offers a store over HTTP.
//
// Start with [New] and [Server.Serve]. A request passes the checks of its Host
// and Origin (origins.go), shows a credential (access.go), is given room
// (limits.go, room.go), is confined to its key's scope (confine.go), and is answered by a
// method of package wire (methods.go) or one of the few routes that [New] lists.
package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/mcp"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/wire"
)

// Options configure a [Server]. Only Keys is required.
type Options struct {
	Keys *keys.Ring
	// Scope confines every caller, the owner too. The zero Scope is the whole store.
	Scope cortext.Scope
	// ReadOnly makes every caller read-only, and stops consolidation.
	ReadOnly bool
	// Hosts are the names that it answers to, besides localhost and IP addresses.
	Hosts []string
	// Origins are those of the browser apps that may call it, as [ParseOrigin] returns them.
	Origins []string
	// Authority, if set, is the certificate that devices install to trust it, in DER.
	Authority []byte
	// PlainLocally lets this machine do without HTTPS, so that its own browser need install nothing.
	PlainLocally bool
	// Page, if set, gets the GET requests that no route takes. It must show no data.
	Page http.Handler
	// Backups, if set, gives the metrics the Unix time of the newest backup, and how many attempts in a row have failed.
	Backups func() (newest, failures int64)
	// Log, if set, hears of failures. It is told no secret and no request.
	Log *log.Logger

	// Tests change these.
	methods []wire.Method
	pace    pace
}

// A Server is the [http.Handler] of one store.
type Server struct {
	Options
	engine *cortext.Engine
	loader *mcp.Loader
	routes *http.ServeMux
	// encrypted says that it speaks HTTPS, and so serves no data without.
	encrypted bool

	limits   *limits
	events   broker
	upkeep   upkeep
	previews cache[previewOf, []byte]
	agents   cache[mcp.Options, http.Handler]
	metrics  metrics

	// closing ends the event streams, and asks clients to drop their connections.
	closing      context.Context
	beginClosing context.CancelFunc
}

var root = cortext.ScopeOf(memory.Root)

// New returns a server, and starts to load the text model. Close it before the engine.
func New(e *cortext.Engine, o Options) *Server {
	o.Scope, o.pace = o.Scope.Or(root), cmp.Or(o.pace, usualPace)
	if o.Log == nil {
		o.Log = log.New(io.Discard, "", 0)
	}
	if o.methods == nil {
		o.methods = wire.Methods
	}
	s := &Server{Options: o, engine: e, routes: http.NewServeMux(), limits: newLimits()}
	s.closing, s.beginClosing = context.WithCancel(context.Background())
	s.loader = mcp.Load(context.Background(), func(context.Context) (*cortext.Engine, error) { return e, nil })
	s.upkeep.lastUse = time.Now()

	for _, m := range s.methods {
		s.handle("POST /v1/"+m.Name, s.private(s.working(timeFor(m), s.method(m))))
	}
	s.handle("GET /v1/memories/{id}/original", s.private(s.working(longTime, s.original)))
	s.handle("GET /v1/memories/{id}/preview", s.private(s.working(shortTime, s.preview)))
	s.handle("/mcp", s.private(s.working(shortTime, s.agent)))
	s.handle("GET /v1/events", s.private(s.stream))
	s.handle("GET /v1/gauges", s.private(s.gauges))
	s.handle("GET /v1/me", s.private(s.me))
	s.handle("GET /metrics", s.private(s.scrape))

	s.handle("POST /v1/session", s.signIn)
	s.handle("DELETE /v1/session", s.signOut)
	s.handle("GET /sign-in", signInPage)
	s.handle("GET /setup", s.setupPage)
	s.handle("GET /certificate", s.certificate)
	s.handle("GET /health", health)
	s.handle("GET /ready", s.ready)
	document := sync.OnceValue(s.document)
	s.handle("GET /openapi.json", func(w *response, _ *http.Request) error { return w.json(document()) })
	s.handle("/", s.rest)
	return s
}

// Close ends the event streams and any download of the text model.
func (s *Server) Close() {
	s.beginClosing()
	s.loader.Close()
}

// A handler answers a request, or returns why it cannot.
type handler func(*response, *http.Request) error

func (s *Server) handle(pattern string, h handler) {
	tally := s.metrics.add(pattern)
	s.routes.HandleFunc(pattern, func(writer http.ResponseWriter, r *http.Request) {
		w, start := &response{ResponseWriter: writer}, time.Now()
		defer func() { tally.note(cmp.Or(w.status, http.StatusInternalServerError), time.Since(start)) }() // after a panic too
		if err := h(w, r); err != nil {
			s.fail(w, r, err)
		}
		w.status = cmp.Or(w.status, http.StatusOK)
	})
}

// inert is the policy of all but pages: what is opened from it can run nothing.
const inert = "default-src 'none'; frame-ancestors 'none'; sandbox"

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Cache-Control", "no-store") // or a forgotten picture would stay on the browser's disk
	h.Set("Content-Security-Policy", inert)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("X-Content-Type-Options", "nosniff")
	if s.closing.Err() != nil {
		h.Set("Connection", "close")
	}
	allow(w, shortTime)
	preflight, err := s.admit(h, r)
	switch reply := (&response{ResponseWriter: w}); {
	case err != nil:
		s.fail(reply, r, err)
	case preflight:
		w.WriteHeader(http.StatusNoContent)
	case s.encrypted && r.TLS == nil && (!s.PlainLocally || !isLocal(r)):
		if err := s.unencrypted(reply, r); err != nil {
			s.fail(reply, r, err)
		}
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// Health is the reply of /health and /ready.
type Health struct {
	OK bool `json:"ok"`
}

func health(w *response, _ *http.Request) error { return w.json(Health{true}) }

// ready fails while no key can be checked, which is while a shared database is down.
func (s *Server) ready(w *response, r *http.Request) error {
	if _, err := s.Keys.Find(r.Context(), keys.IDOf("")); !errors.Is(err, keys.ErrUnknown) {
		return err
	}
	return health(w, r)
}

// rest answers what no route has taken: with the page, or with what is wrong.
func (s *Server) rest(w *response, r *http.Request) error {
	var allowed []string
	for _, verb := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if _, pattern := s.routes.Handler(&http.Request{Method: verb, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, verb)
		}
	}
	switch reads := r.Method == http.MethodGet || r.Method == http.MethodHead; {
	case allowed != nil:
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return refuse(wrongVerb, "this route takes %s", strings.Join(allowed, " or "))
	case !reads || s.Page == nil || strings.HasPrefix(r.URL.Path, "/v1/"):
		return refuse(wire.NotFound, "there is no such route: /openapi.json lists them")
	}
	s.Page.ServeHTTP(w, r)
	return nil
}

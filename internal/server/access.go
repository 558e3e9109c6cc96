package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/wire"
)

// A caller is the key behind a request, narrowed to what the server offers.
type caller struct {
	keys.Key
	id keys.ID
}

// A privateHandler answers a caller whose credential has been accepted.
type privateHandler func(*response, *http.Request, *caller) error

func (s *Server) private(h privateHandler) handler {
	return func(w *response, r *http.Request) (err error) {
		if w.to, err = s.identify(r); err != nil {
			return err
		}
		if !w.to.unconfined() {
			pattern := r.Pattern
			r = r.WithContext(fault.Withhold(r.Context(), func(cause error) { s.Log.Printf("%s: %v", pattern, cause) }))
		}
		return h(w, r, w.to)
	}
}

func (s *Server) identify(r *http.Request) (*caller, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.try(r, keys.IDOf(strings.TrimSpace(secret)))
	}
	cookie, err := r.Cookie(cookieName(r))
	switch {
	case err != nil:
		return nil, refuse(unauthorized, `this needs the header "Authorization: Bearer" with the token or a key`)
	case !fromOwnPage(r):
		return nil, refuse(forbidden, "the cookie counts only on the server's own page")
	}
	id, err := s.Keys.Resolve(r.Context(), cookie.Value)
	if err != nil {
		return nil, err
	}
	return s.callerOf(r.Context(), id)
}

// try is callerOf for a secret that has just been offered, and counts the wrong ones.
func (s *Server) try(r *http.Request, id keys.ID) (*caller, error) {
	c, err := s.callerOf(r.Context(), id)
	if err != nil && failureOf(err).Kind == unauthorized && !s.limits.forgive(r) {
		return nil, refuse(tooMany, "too many wrong keys have come from this address")
	}
	return c, err
}

// callerOf returns what a credential allows at this moment.
func (s *Server) callerOf(ctx context.Context, id keys.ID) (*caller, error) {
	key, err := s.Keys.Find(ctx, id)
	switch {
	case errors.Is(err, keys.ErrUnknown):
		return nil, refuse(unauthorized, "%v", err)
	case err != nil:
		return nil, err
	case key.Scope.Covers(s.Scope):
		key.Scope = s.Scope
	case !s.Scope.Covers(key.Scope):
		return nil, refuse(forbidden, "this server does not offer the key's scope")
	}
	key.ReadOnly = key.ReadOnly || s.ReadOnly
	return &caller{key, id}, nil
}

// stillValid fails once a caller's key has been revoked.
func (s *Server) stillValid(ctx context.Context, c *caller) error {
	_, err := s.callerOf(ctx, c.id)
	return err
}

// A revocable writer stops a long reply when its caller's key is revoked.
type revocable struct {
	io.Writer
	ctx    context.Context
	server *Server
	caller *caller
}

func (w revocable) Write(data []byte) (int, error) {
	if err := w.server.stillValid(w.ctx, w.caller); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

// Me is the reply of /v1/me.
type Me struct {
	keys.Key
	// Methods are the names of those that the caller may call.
	Methods []string `json:"methods"`
}

func (s *Server) me(w *response, r *http.Request, c *caller) error {
	me := Me{c.Key, []string{}}
	for _, m := range s.methods {
		if c.may(m, scopeFinder(m.Request) != nil) == nil {
			me.Methods = append(me.Methods, m.Name)
		}
	}
	if cookie, err := r.Cookie(cookieName(r)); err == nil && c.Companion && keys.IDOf(cookie.Value) == c.id {
		setCookie(w, r, cookie.Value, companionLife)
	}
	return w.json(me)
}

// may says why a caller may not call a method. What a method has not declared is taken for the worst.
func (c *caller) may(m wire.Method, namesScope bool) error {
	declared := m.Has(wire.Reads | wire.Writes)
	switch {
	case c.ReadOnly && (m.Has(wire.Writes) || !declared):
		return refuse(forbidden, "%s may change the store, and this key or this server is read-only", m.Name)
	case !c.unconfined() && (m.Has(wire.Unscoped) || !declared || !namesScope && !m.Has(wire.Storeless)):
		return refuse(forbidden, "%s cannot keep to a scope, and this key is confined to %q", m.Name, c.Scope)
	}
	return nil
}

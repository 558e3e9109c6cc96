package server

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/wire"
)

const (
	// codeLife is time for a browser to start.
	codeLife    = 5 * time.Minute
	sessionLife = 24 * time.Hour
	// companionLife is the longest that browsers keep a cookie. Each visit renews it.
	companionLife = 400 * 24 * time.Hour

	maxSessions    = 256 // for one key
	maxSignInBytes = 4 << 10
)

// sessions are the secrets that stand in for a key in a browser, for a while.
type sessions struct {
	mu   sync.Mutex
	open map[keys.ID]session
}

type session struct {
	key   keys.ID
	until time.Time
	// isCode marks one that is good for signing in once, and for nothing else.
	isCode bool
}

// start returns the secret of a new session, which may push out the key's oldest.
func (all *sessions) start(s session) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == nil {
		all.open = map[keys.ID]session{}
	}
	maps.DeleteFunc(all.open, func(_ keys.ID, s session) bool { return time.Now().After(s.until) })
	var oldest keys.ID
	count := 0
	for id, other := range all.open {
		if other.key == s.key {
			if count++; count == 1 || other.until.Before(all.open[oldest].until) {
				oldest = id
			}
		}
	}
	if count >= maxSessions {
		delete(all.open, oldest)
	}
	secret := keys.NewSecret()
	all.open[keys.IDOf(secret)] = s
	return secret
}

// resolve returns the key behind a cookie, which holds a session's secret or a companion's own.
func (all *sessions) resolve(secret string) keys.ID { return all.find(secret, false) }

// redeem returns the key behind what a browser signs in with: a code, which is then spent, or the key's own secret.
func (all *sessions) redeem(secret string) keys.ID { return all.find(secret, true) }

func (all *sessions) find(secret string, isCode bool) keys.ID {
	all.mu.Lock()
	defer all.mu.Unlock()
	id := keys.IDOf(secret)
	s, ok := all.open[id]
	if !ok || s.isCode != isCode || time.Now().After(s.until) {
		return id
	}
	if isCode {
		delete(all.open, id)
	}
	return s.key
}

func (all *sessions) end(secret string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.open, keys.IDOf(secret))
}

// Link returns the address that signs a browser in with a secret. That is in the
// fragment, which a browser sends to no server and puts in no Referer.
func Link(base, secret string) string { return base + "/sign-in#" + secret }

// Code returns a secret that signs one browser in with a key, within five minutes.
func (s *Server) Code(key string) string {
	return s.sessions.start(session{key: keys.IDOf(key), until: time.Now().Add(codeLife), isCode: true})
}

// SignIn is the request of /v1/session.
type SignIn struct {
	Secret string `json:"secret"`
}

func (s *Server) signIn(w *response, r *http.Request) error {
	if r.Header.Get("Origin") != "" && !fromOwnPage(r) {
		return refuse(forbidden, "only the server's own page signs in: an app sends its key with each request")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w.ResponseWriter, r.Body, maxSignInBytes))
	if err != nil {
		return unreadable(err)
	}
	var in SignIn
	if err := wire.Decode("request", body, &in); err != nil {
		return err
	}
	c, err := s.try(r, s.sessions.redeem(in.Secret))
	switch {
	case err != nil:
		return err
	case c.Companion && c.id == keys.IDOf(in.Secret): // it must outlast the server
		setCookie(w, r, in.Secret, companionLife)
	default:
		setCookie(w, r, s.sessions.start(session{key: c.id, until: time.Now().Add(sessionLife)}), sessionLife)
	}
	return w.json(wire.Nothing{})
}

func (s *Server) signOut(w *response, r *http.Request) error {
	if cookie, err := r.Cookie(cookieName(r)); err == nil && fromOwnPage(r) {
		s.sessions.end(cookie.Value)
		setCookie(w, r, "", -time.Second)
	}
	return w.json(wire.Nothing{})
}

// cookieName holds the port, since a browser keeps one set of cookies for all of a host's.
func cookieName(r *http.Request) string { return "cortext" + (&url.URL{Host: r.Host}).Port() }

func setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/v1/", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:") || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

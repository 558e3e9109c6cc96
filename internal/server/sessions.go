package server

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/keys"
	"github.com/cortext/cortext/internal/wire"
)

const (
	// companionLife is the longest that browsers keep a cookie. Each visit renews it.
	companionLife = 400 * 24 * time.Hour

	maxSignInBytes = 4 << 10
)

// Link returns the address that signs a browser in with a secret. That is in the
// fragment, which a browser sends to no server and puts in no Referer.
func Link(base, secret string) string { return base + "/sign-in#" + secret }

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
	id, err := s.Keys.Redeem(r.Context(), in.Secret)
	if err != nil {
		return err
	}
	c, err := s.try(r, id)
	if err != nil {
		return err
	}
	secret, life := in.Secret, companionLife // a companion must outlast the server
	if !c.Companion || id != keys.IDOf(secret) {
		if secret, err = s.Keys.StartSession(r.Context(), id); err != nil {
			return err
		}
		life = keys.SessionLife
	}
	setCookie(w, r, secret, life)
	return w.json(wire.Nothing{})
}

func (s *Server) signOut(w *response, r *http.Request) error {
	if cookie, err := r.Cookie(cookieName(r)); err == nil && fromOwnPage(r) {
		if err := s.Keys.EndSession(r.Context(), cookie.Value); err != nil {
			return err
		}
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

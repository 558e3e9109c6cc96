package server

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ParseOrigin returns an origin as browsers send it.
func ParseOrigin(origin string) (string, error) {
	origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
		return "", errors.New("want one origin with no path, such as http://localhost:3000")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return strings.TrimSuffix(origin, usualPort), nil
}

// admit refuses a request that another site has made a browser send, and lets
// a listed app read the reply. It reports whether that is all there is to do.
func (s *Server) admit(reply http.Header, r *http.Request) (preflight bool, err error) {
	if host := (&url.URL{Host: r.Host}).Hostname(); !s.answersTo(host) {
		return false, refuse(forbidden, "the server does not answer to the name %.80q: serve --allow-host adds one", host)
	}
	origin := r.Header.Get("Origin")
	switch {
	case origin == "" || fromOwnPage(r):
		return false, nil
	case !slices.Contains(s.Origins, origin):
		return false, refuse(forbidden, "pages of the origin %.80q may not call the server: serve --allow-origin adds one", origin)
	}
	reply.Set("Access-Control-Allow-Origin", origin)
	reply.Set("Access-Control-Expose-Headers", "Content-Range, Retry-After")
	reply.Set("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return false, nil
	}
	reply.Set("Access-Control-Allow-Methods", "GET, POST")
	reply.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	reply.Set("Access-Control-Max-Age", "600")
	return true, nil
}

// answersTo keeps out a site that points its own name at this machine. No site can do that with an address.
func (s *Server) answersTo(host string) bool {
	host = strings.TrimSuffix(host, ".")
	is := func(name string) bool { return strings.EqualFold(name, host) }
	_, err := netip.ParseAddr(host)
	return err == nil || is("localhost") || slices.ContainsFunc(s.Hosts, is)
}

// fromOwnPage reports whether a browser sent a request for the server's own page, or for its user.
// SameSite does not tell that, since all the ports of a host are one site.
func fromOwnPage(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return false
	}
	origin := r.Header.Get("Origin")
	if origin == "" { // what another page loads like this, the resource policy keeps from it
		return r.Method == http.MethodGet || r.Method == http.MethodHead
	}
	return origin == "https://"+r.Host || origin == "http://"+r.Host && r.TLS == nil
}

func isLocal(r *http.Request) bool {
	from, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && from.Addr().IsLoopback()
}

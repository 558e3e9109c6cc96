package server

import (
	"crypto/sha256"
	_ "embed" // for the pages
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/cortext/cortext/internal/wire"
)

// The server's own two pages, which come before a browser is signed in.
var (
	//go:embed pages/style.css
	style string
	//go:embed pages/sign-in.html
	signInHTML string
	//go:embed pages/sign-in.js
	signInScript string
	//go:embed pages/setup.html
	setupHTML string
)

const frame = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Cortext</title>
<style>%s</style>
<main>
%s</main>
<script>%s</script>
</html>
`

func sendPage(w http.ResponseWriter, body, script string) error {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; "+
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'", hash(style), hash(script)))
	_, err := fmt.Fprintf(w, frame, style, body, script)
	return err
}

func signInPage(w *response, _ *http.Request) error { return sendPage(w, signInHTML, signInScript) }

var errNoAuthority = refuse(wire.NotFound, "the server has no certificate of its own making")

func (s *Server) setupPage(w *response, _ *http.Request) error {
	if s.Authority == nil {
		return errNoAuthority
	}
	return sendPage(w, setupHTML, "")
}

func (s *Server) certificate(w *response, _ *http.Request) error {
	if s.Authority == nil {
		return errNoAuthority
	}
	w.Header().Del("Content-Security-Policy") // a sandbox may download nothing
	w.Header().Set("Content-Type", "application/x-x509-ca-cert")
	w.Header().Set("Content-Disposition", `inline; filename="cortext.crt"`)
	_, err := w.Write(s.Authority)
	return err
}

// unencrypted answers plain HTTP on a port of HTTPS. It offers the way to set a device up, and takes no credential.
func (s *Server) unencrypted(w *response, r *http.Request) error {
	switch offered := s.Authority != nil && r.Method == http.MethodGet; {
	case offered && (r.URL.Path == "/" || r.URL.Path == "/setup"):
		return s.setupPage(w, r)
	case offered && r.URL.Path == "/certificate":
		return s.certificate(w, r)
	}
	return refuse(wire.Invalid, "this port takes HTTPS: begin the address with https://")
}

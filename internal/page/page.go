// Package page is the web page of `serve`, and its companion view: static files
// that hold no data and get all of it from the server's routes.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"time"
)

//go:embed static
var files embed.FS

// policy lets the page load only its own files. With Trusted Types required and
// no policy allowed, no string can become markup or script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// types are given here since the system's table can be wrong, and browsers refuse a mistyped module.
var types = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Handler serves the page at /, the companion view at /companion, and their files under /static/.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "static/index.html") })
	mux.HandleFunc("GET /companion", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "static/companion.html") })
	mux.HandleFunc("GET /static/", func(w http.ResponseWriter, r *http.Request) { serve(w, r, r.URL.Path[1:]) })
	return mux
}

func serve(w http.ResponseWriter, r *http.Request, name string) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	for header, value := range map[string]string{
		"Content-Type":                 types[path.Ext(name)],
		"Cache-Control":                "no-cache",
		"ETag":                         fmt.Sprintf(`"%x"`, sha256.Sum256(content)),
		"Content-Security-Policy":      policy,
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
		"Permissions-Policy":           "microphone=(self), camera=(), geolocation=()",
		"Referrer-Policy":              "no-referrer",
		"X-Content-Type-Options":       "nosniff",
		"X-Frame-Options":              "DENY",
	} {
		w.Header().Set(header, value)
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

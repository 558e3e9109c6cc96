package page

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(t *testing.T, target, etag string) *httptest.ResponseRecorder {
	t.Helper()
	r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil), httptest.NewRecorder()
	r.Header.Set("If-None-Match", etag)
	Handler().ServeHTTP(w, r)
	return w
}

func TestEveryFileHasATypeAndThePolicy(t *testing.T) {
	targets := []string{"/", "/companion"}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			targets = append(targets, "/"+name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range targets {
		w := get(t, target, "")
		policy := w.Header().Get("Content-Security-Policy")
		if w.Code != http.StatusOK || w.Header().Get("Content-Type") == "" || !strings.Contains(policy, "trusted-types 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: status %d, headers %v", target, w.Code, w.Header())
		}
		if again := get(t, target, w.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s is sent again though unchanged: status %d", target, again.Code)
		}
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, target := range []string{"/static/", "/static/js", "/static/%2e%2e/page.go", "/types.d.ts", "/companion/"} {
		if w := get(t, target, ""); w.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", target, w.Code)
		}
	}
}

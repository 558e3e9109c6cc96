package hub

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCached(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	m, _ := find(Pictures)
	want := filepath.Join(c.Dir, m.file)
	if err := os.WriteFile(want, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{Pictures: want, Text: "", "unknown": ""} {
		if path, ok := c.Cached(name); path != want || ok != (want != "") {
			t.Errorf("%s: got %q, %t; want %q", name, path, ok, want)
		}
	}
}

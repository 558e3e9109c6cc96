package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/lines"
)

// drawing returns what a step draws once its work has gone on for long enough.
func drawing(t *testing.T, p *progress, begin, step func()) string {
	t.Helper()
	screen, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = screen
	begin()
	p.began = p.began.Add(-progressDelay)
	step()
	drawn, err := os.ReadFile(screen.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(drawn)
}

func TestProgressNamesItsWorkAndUnit(t *testing.T) {
	var p progress
	got := drawing(t, &p, func() { p.fetching("text", 0, 8e6) }, func() { p.fetching("text", 2e6, 8e6) })
	if !strings.Contains(got, "fetching text  25%") || !strings.Contains(got, "8.0 MB") {
		t.Errorf("a download drew %q", got)
	}
	got = drawing(t, &p, func() { p.working("encoding", 0, 4000) }, func() { p.working("encoding", 1000, 4000) })
	if !strings.Contains(got, "encoding  25%") || !strings.Contains(got, "1000/4000") {
		t.Errorf("a task drew %q", got)
	}
}

func TestAFinishedBatchDoesNotEndTheBarOfItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte("one\ntwo\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	var p progress
	var advance func([]lines.Line)
	got := drawing(t, &p, func() { advance = p.follow(in, "remembering") }, func() {
		p.working("remembering", 1, 1)
		advance([]lines.Line{{Text: []byte("one")}})
	})
	if !strings.Contains(got, "remembering  50%") {
		t.Errorf("drew %q", got)
	}
}

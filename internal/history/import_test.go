package history

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cortext/cortext/cortext"
)

var update = flag.Bool("update", false, "rewrite what testdata wants")

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newEngine(t testing.TB) *cortext.Engine {
	e, err := cortext.Open(t.Context(), filepath.Join(t.TempDir(), "memory.db"), cortext.Options{})
	must(t, err)
	t.Cleanup(func() {
		problems, err := e.Check(context.WithoutCancel(t.Context()))
		if must(t, err, e.Close()); len(problems) > 0 {
			t.Error(problems)
		}
	})
	return e
}

func dryEngine(t testing.TB) *cortext.Engine {
	e, err := cortext.Open(t.Context(), cortext.InMemory, cortext.Options{DryRun: true})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

// stored returns all memories, the oldest first.
func stored(t *testing.T, e *cortext.Engine) []cortext.Memory {
	page, err := e.List(t.Context(), cortext.Filter{Scope: cortext.ScopeOf("/")}, "", 1000)
	must(t, err)
	slices.Reverse(page.Memories)
	return page.Memories
}

func write(t testing.TB, path string, data []byte) string {
	modified := time.Date(2026, 9, 9, 9, 9, 9, 0, time.UTC)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600), os.Chtimes(path, modified, modified))
	return path
}

func importPath(t *testing.T, e *cortext.Engine, path string) Report {
	t.Helper()
	im := &Importer{Engine: e}
	must(t, im.Path(t.Context(), path))
	return im.Report
}

// Each archive in testdata is a folder to import, and then what must come of it.
func TestFormats(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			must(t, err)
			dir, e, want := t.TempDir(), newEngine(t), &archive.Files[len(archive.Files)-1].Data
			for _, f := range archive.Files[:len(archive.Files)-1] {
				write(t, filepath.Join(dir, f.Name), f.Data)
			}
			var got bytes.Buffer
			report := importPath(t, e, dir)
			must(t, json.NewEncoder(&got).Encode(report))
			for _, m := range stored(t, e) {
				fmt.Fprintf(&got, "%s %s %s %s undated=%t %s: %q\n", m.Scope, m.Source, m.Session, m.Time.UTC().Format(time.RFC3339Nano), m.Undated(), m.Speaker, m.Text)
			}
			if *update {
				*want = got.Bytes()
				must(t, os.WriteFile(name, txtar.Format(archive), 0o600))
			}
			if !bytes.Equal(got.Bytes(), *want) {
				t.Errorf("got\n%swant\n%s", &got, *want)
			}
			if again := importPath(t, e, dir); again.Added != 0 || again.Known != report.Added+report.Known {
				t.Errorf("a second import: %+v", again)
			}
		})
	}
}

// pack returns a file in which size bytes follow the text.
func pack(t *testing.T, format, text string, size int64) string {
	var packed bytes.Buffer
	var w io.Writer
	var closer io.Closer
	var err error
	switch format {
	case "zip":
		z := zip.NewWriter(&packed)
		w, err = z.Create("export/conversations.json")
		closer = z
	case "gz":
		z := gzip.NewWriter(&packed)
		w, closer = z, z
	default:
		z, zErr := zstd.NewWriter(&packed)
		w, closer, err = z, z, zErr
	}
	must(t, err)
	_, err = io.WriteString(w, text)
	for block := bytes.Repeat([]byte("x"), 1<<20); size > 0 && err == nil; size -= 1 << 20 {
		_, err = w.Write(block)
	}
	must(t, err, closer.Close())
	return write(t, filepath.Join(t.TempDir(), "packed"), packed.Bytes())
}

const message = `{"role":"user","content":"My bike is red."}` + "\n"

func TestAReformattedExportIsNotTakenForMessages(t *testing.T) {
	const record = "{\n \"uid\": \"0123456789abcdef0123456789abcdef\",\n \"scope\": \"a\",\n \"speaker\": \"Ann\",\n \"text\": \"My bike is red.\"\n}"
	for _, text := range []string{record, "[" + record + "]"} {
		im := &Importer{Engine: dryEngine(t)}
		err := im.Path(t.Context(), write(t, filepath.Join(t.TempDir(), "export.json"), []byte(text)))
		if err == nil || !strings.Contains(err.Error(), "one memory on each line") || im.Report.Added != 0 {
			t.Errorf("%q: %+v, error %v", text, im.Report, err)
		}
	}
}

func TestPackedFilesAndBombs(t *testing.T) {
	for _, format := range []string{"zip", "gz", "zst"} {
		if r := importPath(t, newEngine(t), pack(t, format, message, 0)); r.Added != 1 {
			t.Errorf("%s: %+v", format, r)
		}
		im := &Importer{Engine: dryEngine(t)}
		if err := im.Path(t.Context(), pack(t, format, message, freeBytes+4<<20)); !errors.Is(err, errBomb) {
			t.Errorf("%s bomb: error %v", format, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"[" + message + `,{"role":"us`: "cut short",
		"[" + message + `,{"role" 1}]`: "malformed after byte",
		"[" + message + "] []":         "goes on after its end",
		"Ann: caf\xe9\n":               "not UTF-8",
		"id,text\n1,hello\n":           "known format",
		zipMagic + "and more":          "from a pipe",
		`{"name":"app","value":"1.0"}`: "known format",
	} {
		im := &Importer{Engine: dryEngine(t)}
		if err := im.Stream(t.Context(), "stdin", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
		if kept := strings.Count(text, message); im.Report.Added != kept {
			t.Errorf("%q: added %d, want %d", text, im.Report.Added, kept)
		}
	}
}

func TestTranscriptsAsProgramsSaveThem(t *testing.T) {
	const plain = "[2026-03-01 09:30Z] Ann: Tea at four.\n[2026-03-01 09:31Z] Ben: I will bring cake.\n"
	e := newEngine(t)
	importPath(t, e, write(t, filepath.Join(t.TempDir(), "plain.txt"), []byte(plain)))
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, " ", "\u00a0"), "\x1b[32m" + strings.Replace(plain, "\n", "\x1b[0m\n", 1),
	} {
		if r := importPath(t, e, write(t, filepath.Join(t.TempDir(), "copy.txt"), []byte(text))); r.Added != 0 || r.Known != 2 {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestWatchFollowsAFolder(t *testing.T) {
	dir := t.TempDir()
	path := write(t, filepath.Join(dir, "a.jsonl"), []byte(message+`{"role":"user","content":"My car`))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	im := &Importer{Engine: newEngine(t)}
	must(t, im.Watch(ctx, dir, func() error {
		switch im.Report.Added {
		case 1:
			write(t, path, []byte(message+`{"role":"user","content":"My car is blue."}`))
		case 2:
			write(t, filepath.Join(dir, "new", "b.txt"), []byte("Ann: Tea at four.\nBen: I will bring cake.\n"))
		default:
			stop()
		}
		return nil
	}))
	if r := im.Report; r.Added != 4 || r.Skipped[Torn] != 1 {
		t.Errorf("got %+v", r)
	}
}

func FuzzImport(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		must(f, err)
		for _, file := range archive.Files {
			f.Add(file.Data)
		}
	}
	e := dryEngine(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		im := &Importer{Engine: e}
		if err, fatal := errors.AsType[storeError](im.Stream(t.Context(), "stdin", bytes.NewReader(data))); fatal {
			t.Error(err)
		}
	})
}

package folder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/documents"
	"github.com/cortext/cortext/internal/secrets"
)

func TestMain(m *testing.M) {
	documents.Serve()
	m.Run()
}

// A fixture is a folder that holds the store which indexes it.
type fixture struct {
	*testing.T
	Indexer
	dir string
}

func newFixture(t *testing.T, o cortext.Options) *fixture {
	t.Helper()
	f := &fixture{T: t}
	f.dir, _ = Resolve(t.TempDir())
	f.Store = f.dir + "/memory.db"
	var err error
	f.Engine, err = cortext.Open(t.Context(), f.Store, o)
	f.must(err)
	t.Cleanup(func() {
		if problems, err := f.Engine.Check(context.WithoutCancel(t.Context())); len(problems) > 0 || err != nil {
			t.Errorf("check at teardown: %q, error %v", problems, err)
		}
		f.must(f.Engine.Close())
	})
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.dir+"/"+name), 0o700))
	f.must(os.WriteFile(f.dir+"/"+name, []byte(text), 0o600))
}

func (f *fixture) move(from, to string) { f.must(os.Rename(f.dir+"/"+from, f.dir+"/"+to)) }

func (f *fixture) index(sub string) Report {
	f.Helper()
	report, err := f.Indexer.Run(f.Context(), f.dir+"/"+sub)
	f.must(err)
	return report
}

// passages returns the IDs of all memories, by "location text".
func (f *fixture) passages() map[string]int64 {
	all := map[string]int64{}
	var export bytes.Buffer
	f.must(f.Engine.Export(f.Context(), cortext.Filter{}, &export))
	for line := range bytes.Lines(export.Bytes()) {
		var m cortext.Memory
		f.must(json.Unmarshal(line, &m))
		key := strings.TrimPrefix(m.Location(), f.dir+"/") + " " + m.Text
		if all[key] != 0 {
			f.Errorf("%q is there twice", key)
		}
		all[key] = m.ID
	}
	return all
}

func (f *fixture) expect(want ...string) {
	f.Helper()
	if got := slices.Sorted(maps.Keys(f.passages())); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		f.Fatalf("got %q, want %q", got, want)
	}
}

func (f *fixture) expectNoTraceOf(text string) {
	f.Helper()
	for _, name := range []string{f.Store, f.Store + "-wal"} {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte(text)) {
			f.Errorf("%s holds %q", name, text)
		}
	}
}

func TestAnEditKeepsWhatDidNotChange(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.md", "# A\nquokka\n# B\nbeta\n")
	f.index("")
	kept := f.passages()["a.md:4 B\nbeta"]
	f.write("a.md", "# A\nnew\nlines\n# B\nbeta\n")
	if r := f.index(""); r.Added != 1 || r.Kept != 1 || r.Removed != 1 || f.passages()["a.md:5 B\nbeta"] != kept {
		t.Errorf("got %+v and %v", r, f.passages())
	}
	f.expectNoTraceOf("quokka")
	f.write("a.md", "# A\nquokka\n")
	f.index("")
	f.expect("a.md:2 A\nquokka")
}

func TestARerunReadsOnlyWhatMayHaveChanged(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.txt", "one")
	info, err := os.Stat(f.dir + "/a.txt")
	f.must(err)
	for f.index("").Unchanged == 0 { // until the file has settled
		time.Sleep(fineTick)
	}
	f.write("a.txt", "two")
	f.must(os.Chtimes(f.dir+"/a.txt", info.ModTime(), info.ModTime()))
	f.index("")
	f.expect("a.txt:1 two")

	changed := time.Unix(100, 1234)
	if s := (state{changed: changed}); s.settled(changed.Add(time.Millisecond)) || !s.settled(changed.Add(time.Second)) {
		t.Error("a fine clock is misjudged")
	}
	if s := (state{changed: time.Unix(100, 0)}); s.settled(changed.Add(time.Second)) {
		t.Error("a coarse clock is misjudged")
	}
}

func TestWhatWasForgottenStaysOut(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.md", "# A\nquokka\n# B\nbeta\n")
	f.write("wombat.txt", "numbat")
	f.index("")
	all := f.passages()
	_, err := f.Engine.Forget(t.Context(), cortext.Filter{}, all["a.md:2 A\nquokka"], all["wombat.txt:1 numbat"])
	f.must(err)

	f.move("a.md", "b.md")
	if r := f.index(""); r.Withheld != 1 {
		t.Errorf("got %+v", r)
	}
	f.expect("b.md:4 B\nbeta")

	f.move("b.md", "a.md")
	f.write("a.md", "# A\nquokka\n\nmore\n# B\nbeta\n")
	f.write("wombat.txt", "numbat, edited")
	if r := f.index(""); r.Forgotten != 1 {
		t.Errorf("got %+v", r)
	}
	f.expect("a.md:2 more", "a.md:6 B\nbeta")
	for _, text := range []string{"quokka", "wombat", "numbat"} {
		f.expectNoTraceOf(text)
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	f, outside := newFixture(t, cortext.Options{}), newFixture(t, cortext.Options{})
	outside.write("o.txt", "outside")
	f.must(errors.Join(os.Symlink(outside.dir, f.dir+"/link"), os.Symlink(outside.dir+"/o.txt", f.dir+"/link.txt")))
	for _, name := range []string{"a.txt", "diary/b.txt", "c.log", "build/d.txt", ".hidden", "node_modules/e.js", "server.key", "f.png", "secrets.yaml"} {
		f.write(name, "text")
	}
	f.write(".gitignore", "*.log\nbuild/\n")
	f.write(".git/HEAD", "")
	f.index("")
	f.expect("a.txt:1 text", "diary/b.txt:1 text")

	f.write("build/g.log", "text")
	f.index("build") // by name, and then the outer folder must leave it alone
	f.Exclusions, _ = secrets.Exclude("diary")
	f.index("")
	f.expect("a.txt:1 text", "build/d.txt:1 text")
}

func TestIgnoreRules(t *testing.T) {
	r := parseRules("\uFEFF*.o\r\n!keep.o\n/top\nout/\na/**/z\nb/**\n\\#x\n# no\n{c,d}\ne \n[", "/r")
	for name, want := range map[string]bool{
		"x/y.o": true, "x/keep.o": false, "top": true, "x/top": false, "out": false, "x/out/": true, "a/z": true, "a/m/n/z": true,
		"x/a/z": false, "b/": false, "b/x": true, "#x": true, "# no": false, "c": false, "{c,d}": true, "e": true,
	} {
		if file, isFolder := strings.CutSuffix(name, "/"); r.ignore("/r/"+file, isFolder) != want {
			t.Errorf("%s: want ignored %t", name, want)
		}
	}
}

func TestAMissingOrEmptyFolderDeletesNothing(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("disk/a.txt", "one")
	f.index("disk")
	f.move("disk", ".away")
	if _, err := f.Indexer.Run(t.Context(), f.dir+"/disk"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing folder gave %v", err)
	}
	f.must(os.Mkdir(f.dir+"/disk", 0o700))
	if _, err := f.Indexer.Run(t.Context(), f.dir+"/disk"); !errors.Is(err, ErrEmpty) {
		t.Errorf("an empty folder gave %v", err)
	}
	f.expect("disk/a.txt:1 one")

	w := walk{unknown: map[string]error{f.dir + "/locked": os.ErrPermission}}
	if !w.missed(f.dir+"/locked/x/a") || w.missed(f.dir+"/a") {
		t.Error("an unreadable folder is misjudged")
	}
}

func TestFilesOfAnotherDiskGoOnlyWhileItIsMounted(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	elsewhere := func(name string) cortext.Document {
		return cortext.Document{
			Path: f.dir + name, Stamp: cortext.Stamp{Folder: f.dir, Version: state{device: 1 << 60}.version(0)},
			Read: func(context.Context) (cortext.Content, error) {
				return cortext.Content{Pieces: []cortext.Piece{{Text: "one"}}}, nil
			},
		}
	}
	_, err := f.Engine.Index(t.Context(), f.Scope, []cortext.Document{elsewhere("/usb/a.txt"), elsewhere("/usb/x/b.txt")})
	f.must(err)
	if r := f.index(""); r.Gone != 0 || len(r.Warnings) != 1 {
		t.Errorf("got %+v", r)
	}
	f.write("usb/a.txt", "one") // it is back, under another number
	f.index("")
	f.expect("usb/a.txt:1 one")
}

func TestAnOuterFolderRemovesWhatItNowIgnoresInAnInnerOne(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("sub/a.txt", "one")
	f.index("sub")
	f.write(".gitignore", "a.txt")
	f.index("")
	f.expect()
}

func TestAForgottenLineStaysOutAfterAnEditAndARename(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	const heading, line = "Notes of the meeting", "The key is under the quokka."
	f.write("a.md", "# "+heading+"\n"+line)
	f.write("b.md", "# "+heading+"\nbeta")
	f.index("")
	_, err := f.Engine.Forget(t.Context(), cortext.Filter{}, f.passages()["a.md:2 "+heading+"\n"+line])
	f.must(err)
	f.write("a.md", "# "+heading+"\nmore\n"+line)
	f.move("a.md", "c.md")
	f.index("")
	f.expect("b.md:2 "+heading+"\nbeta", "c.md:2 "+heading+"\nmore")
}

func TestAnOldExportBringsBackNothingStaleOrForgotten(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.txt", "old")
	f.write("b.txt", "deleted")
	f.write("c.txt", "quokka")
	f.index("")
	var export bytes.Buffer
	f.must(f.Engine.Export(t.Context(), cortext.Filter{}, &export))
	f.write("a.txt", "new")
	f.move("b.txt", ".b")
	f.move("c.txt", "d.txt")
	for f.index("").Files > 0 { // until they have settled
		time.Sleep(fineTick)
	}
	_, err := f.Engine.Forget(t.Context(), cortext.Filter{}, f.passages()["d.txt:1 quokka"])
	f.must(err)
	_, err = f.Engine.Import(t.Context(), &export, func(_ int, err error) { t.Error(err) })
	f.must(err)
	f.expectNoTraceOf("quokka")
	f.index("")
	f.expect("a.txt:1 new")
}

func TestARenamedRecordingIsStillWanted(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.wav", "sound")
	s, err := stat(f.dir + "/a.wav")
	f.must(err)
	f.move("a.wav", "b.wav")
	f.write("c.wav", "another")
	r := run{Indexer: &f.Indexer, Report: Report{Skipped: map[string]int{}}, stamps: map[string]cortext.Stamp{f.dir + "/a.wav": {Version: s.version(0)}}}
	if changes := r.changed(f.walk(t.Context(), f.dir, nil)); len(changes) != 1 || changes[0].Path != f.dir+"/b.wav" {
		t.Errorf("got %+v", changes)
	}
}

func TestWatchTriesAgainWithNoChange(t *testing.T) {
	f, done := newFixture(t, cortext.Options{}), errors.New("done")
	f.write("disk/a.txt", "one")
	f.index("disk")
	f.move("disk/a.txt", "a.txt")
	err := f.Watch(t.Context(), f.dir+"/disk", func(_ Report, err error) error {
		if err == nil {
			return done
		}
		f.write("disk/.keep", "") // which is not watched
		return nil
	})
	if !errors.Is(err, done) {
		t.Fatal(err)
	}
	f.expect()
}

func TestABadFileStopsNoOther(t *testing.T) {
	f := newFixture(t, cortext.Options{})
	f.write("a.pdf", "not one")
	f.write("b.txt", "fine")
	for range 2 {
		if r := f.index(""); len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Error(), "a.pdf: it is damaged") {
			t.Errorf("got %v", r.Errors)
		}
	}
	f.expect("b.txt:1 fine")
}

func TestARerunFinishesAfterAnInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f := newFixture(t, cortext.Options{Progress: func(string, int64, int64) { cancel() }})
	const files = 2100 // more than a batch
	for i := range files {
		f.write(fmt.Sprintf("%d.txt", i), "a")
	}
	first, err := f.Indexer.Run(ctx, f.dir)
	if !errors.Is(err, context.Canceled) || first.Added == 0 || first.Added != len(f.passages()) {
		t.Fatalf("got %+v, error %v", first, err)
	}
	if second := f.index(""); first.Added+second.Added != files || len(f.passages()) != files {
		t.Errorf("got %+v", second)
	}
}

// Whichever of some nested folders are indexed between random changes, the outer one then gives just the files.
func TestTheStoreFollowsRandomChanges(t *testing.T) {
	f, random := newFixture(t, cortext.Options{}), rand.New(rand.NewPCG(1, 2))
	folders, files := []string{"", "a/", "a/b/", "ab/"}, map[string][]int{}
	for _, folder := range folders {
		f.write(folder+".keep", "")
	}
	anyName := func() string { return fmt.Sprint(folders[random.IntN(len(folders))], random.IntN(2), ".md") }
	for range 120 {
		switch name, other := anyName(), anyName(); {
		case files[name] == nil || random.IntN(2) == 0:
			text := ""
			files[name] = nil
			for range 1 + random.IntN(4) {
				n := random.IntN(4)
				files[name], text = append(files[name], n), text+fmt.Sprintf("# H\nword%d\n", n)
			}
			f.write(name, text)
		case name == other:
			f.must(os.Remove(f.dir + "/" + name))
			delete(files, name)
		default:
			f.move(name, other)
			files[other] = files[name]
			delete(files, name)
		}
		folder := folders[random.IntN(len(folders))]
		if f.index(folder); folder == "" {
			var want []string
			for name, words := range files {
				for i, n := range words {
					want = append(want, fmt.Sprintf("%s:%d H\nword%d", name, 2*i+2, n))
				}
			}
			f.expect(want...)
		}
	}
}

func TestWatchFollowsChanges(t *testing.T) {
	f, done := newFixture(t, cortext.Options{}), errors.New("done")
	f.write("a.txt", "one")
	err := f.Watch(t.Context(), f.dir, func(r Report, err error) error {
		if f.must(err); r.Gone == 1 {
			return done
		}
		f.move("a.txt", "b.txt")
		return nil
	})
	if !errors.Is(err, done) {
		t.Fatal(err)
	}
	f.expect("b.txt:1 one")
}

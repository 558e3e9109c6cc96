package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A disk is a folder in which a test lays out what git would.
type disk struct {
	*testing.T
	root string
}

func (d disk) path(name string) string  { return filepath.Join(d.root, name) }
func (d disk) scope(name string) string { return Scope(d.path(name)).String() }

func (d disk) write(name, text string) {
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
		d.Fatal(err)
	}
	if err := os.WriteFile(d.path(name), []byte(text+"\n"), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d disk) repository(git string) {
	d.write(git+"/HEAD", "ref: refs/heads/main")
	d.write(git+"/objects/info/packs", "")
}

func (d disk) worktree(dir, git string) {
	own := git + "/worktrees/" + filepath.Base(dir)
	d.write(own+"/HEAD", "ref: refs/heads/side")
	d.write(own+"/commondir", "../..")
	d.write(dir+"/.git", "gitdir: "+d.path(own))
}

func TestFoldersOfOneProjectShareAScope(t *testing.T) {
	d := disk{t, t.TempDir()}
	t.Setenv("HOME", d.path("home"))
	d.repository("a/app/.git")
	d.write("a/app/src/deep/main.go", "")
	d.worktree("side", "a/app/.git")
	d.write("pruned/.git", "gitdir: "+d.path("a/app/.git/worktrees/pruned"))
	d.repository("a/app/.git/modules/lib")
	d.write("a/app/lib/.git", "gitdir: ../.git/modules/lib")
	d.repository("a/app/.git/worktrees/side/modules/lib")
	d.write("side/lib/.git", "gitdir: ../../a/app/.git/worktrees/side/modules/lib")
	if err := os.Symlink(d.path("a/app/src"), d.path("link")); err != nil {
		t.Fatal(err)
	}
	d.repository("b/app/.git")
	d.repository("a/app/modules/clone/.git")
	d.repository("a/app.git")
	d.worktree("of-bare", "a/app.git")
	d.repository("hub/.bare")
	d.write("hub/.git", "gitdir: ./.bare")
	d.worktree("hub/main", "hub/.bare")
	d.repository("home/.git")

	seen := map[string]string{}
	for _, folders := range []string{
		"a/app a/app/ a/app/src/deep a/app/.git/objects a/app/deleted/long/ago side side/src pruned a/app/lib side/lib link link/gone",
		"b/app", "a/app/modules/clone", "a/app.git a/app.git/objects of-bare", "hub hub/main", "home", "home/notes", "gone/app", "gone/app/src",
	} {
		want := d.scope(strings.Fields(folders)[0])
		for folder := range strings.FieldsSeq(folders) {
			if got := d.scope(folder); got != want {
				t.Errorf("%s has the scope %s, want %s", folder, got, want)
			}
		}
		if seen[want] != "" {
			t.Errorf("%q and %q share %s", seen[want], folders, want)
		}
		seen[want] = folders
	}
}

func TestAScopeOutlastsChanges(t *testing.T) {
	d := disk{t, t.TempDir()}
	before := d.scope("My App")
	d.repository("My App/.git")
	d.write("My App/.git/config", "[remote \"origin\"]\n\turl = https://example.com/other.git")
	if got := d.scope("My App"); got != before || !strings.HasPrefix(got, "code/my-app-") {
		t.Errorf("%s became %s", before, got)
	}
	d.repository("moved/.git")
	d.write("moved/.git/"+pinFile, before)
	if got := d.scope("moved"); got != before {
		t.Errorf("pinned to %s, got %s", before, got)
	}
}

func TestAMovedRepositoryKeepsItsScopeAndACopyDoesNot(t *testing.T) {
	d, app := disk{t, t.TempDir()}, strings.Repeat("app ", 20)+"x"
	d.repository(app + "/.git")
	d.worktree("side", app+"/.git")
	want := d.scope(app)
	for _, move := range [][2]string{{app, "second"}, {"second", "third"}} {
		Settle(d.path(move[0]))
		if err := os.Rename(d.path(move[0]), d.path(move[1])); err != nil || d.scope(move[1]+"/src") != want || d.scope("side") != want {
			t.Fatalf("%s became %s, error %v", want, d.scope(move[1]), err)
		}
	}
	Settle(d.path("third"))
	if err := os.CopyFS(d.path("copy"), os.DirFS(d.path("third"))); err != nil {
		t.Fatal(err)
	}
	own := Settle(d.path("copy")).String()
	if err := os.RemoveAll(d.path("third")); err != nil || own == want || d.scope("copy") != own {
		t.Errorf("the copy had %s and has %s, error %v", own, d.scope("copy"), err)
	}
}

func FuzzAnyFolderHasOneSegment(f *testing.F) {
	for _, dir := range []string{"/", "", "..", `C:\Users\ann\app`, "/a/\xff\n", "/<private>", "/проект", "/" + strings.Repeat("é", 2000)} {
		f.Add(dir)
	}
	f.Fuzz(func(t *testing.T, dir string) {
		if s := Scope(dir); s.Validate() != nil || strings.Count(s.String(), "/") != 1 || !strings.HasPrefix(s.String(), "code/") {
			t.Errorf("%q has the scope %q", dir, s)
		}
	})
}

func BenchmarkHere(b *testing.B) {
	for b.Loop() {
		if _, err := Here(); err != nil {
			b.Fatal(err)
		}
	}
}

package secrets

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestExclusions(t *testing.T) {
	x, err := Exclude("private/", "/srv/*.db", "~/notes/**/diary.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		".env": true, "/app/.env.local": true, "/app/PROD.ENV": true, "/app/tls/server.key": true, `C:\Users\ann\.ssh\config`: true,
		"/home/ann/.aws/credentials": true, "/app/config/secrets.yml": true, "/app/src/../.env": true,
		"/app/private/a/b.txt": true, "/srv/shop.db": true, "/home/ann/notes/2026/diary.md": true,
		`C:\srv\shop.db`: runtime.GOOS == "windows",

		"/app/env.go": false, "/app/keyboard.ts": false, "/app/secrets/redact.go": false, "/app/srv/shop.db": false, "/private.md": false,
	} {
		if got := x.Match(name); got != want {
			t.Errorf("Match(%q) = %t", name, got)
		}
	}
	for command, want := range map[string]bool{"echo A=b>>.env": true, `cat "$HOME/.ssh/id_rsa"`: true, "run --env-file=.env.prod": true, "go test ./...": false} {
		if got := x.MatchCommand(command); got != want {
			t.Errorf("MatchCommand(%q) = %t", command, got)
		}
	}
	for _, bad := range []string{"", "[a", "!keep.env"} {
		if _, err := Exclude(bad); err == nil {
			t.Errorf("the pattern %q was accepted", bad)
		}
	}
}

func TestALinkToAnExcludedFileIsExcluded(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), ".env"), filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(target, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if !(Exclusions{}).Match(link) {
		t.Error("the link was not excluded")
	}
}

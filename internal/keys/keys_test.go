package keys

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

func TestKeys(t *testing.T) {
	f := Beside(filepath.Join(t.TempDir(), "memory.db"))
	key := Key{Name: "shop", Scope: memory.ScopeOf("customers")}
	secret, err := f.Add(key)
	if found, findErr := f.Find(IDOf(secret)); err != nil || findErr != nil || found != key {
		t.Fatalf("found %+v, errors %v and %v", found, err, findErr)
	}
	paths, _ := filepath.Glob(filepath.Join(string(f), "*"))
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 || strings.Contains(path+string(content), secret) {
			t.Errorf("%s has mode %v, or holds the secret", path, info.Mode())
		}
	}
	for _, bad := range []Key{key, {Name: Owner, Scope: key.Scope}, {Name: "a\nb", Scope: key.Scope}, {Name: "a"}, {Name: "a", Scope: key.Scope, Companion: true}} {
		if _, err := f.Add(bad); err == nil {
			t.Errorf("added %+v", bad)
		}
	}

	// A damaged key allows nothing, and does not keep another from being revoked.
	if err := os.WriteFile(f.keyFile(IDOf("torn")), []byte(`{"name": "torn"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Find(IDOf("torn")); err == nil {
		t.Error("a key with no scope was found")
	}
	if err := f.Revoke("shop"); err != nil || f.Revoke("shop") == nil {
		t.Errorf("revoking gave %v, or works twice", err)
	}
	if _, err := f.Find(IDOf(secret)); !errors.Is(err, ErrUnknown) {
		t.Errorf("a revoked key gives %v", err)
	}
}

func TestToken(t *testing.T) {
	f := Folder(t.TempDir())
	tokens := make(chan string)
	for range 8 {
		go func() {
			token, _ := f.MakeToken()
			tokens <- token
		}()
	}
	for range 8 {
		if key, err := f.Find(IDOf(<-tokens)); err != nil || key.Name != Owner {
			t.Errorf("found %+v, error %v", key, err)
		}
	}
	if err := os.WriteFile(f.TokenFile(), []byte("\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Find(IDOf("")); !errors.Is(err, ErrUnknown) {
		t.Errorf("an empty token gives %v", err)
	}
	if err := os.Chmod(f.TokenFile(), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := f.MakeToken(); err == nil || !strings.Contains(err.Error(), "0600") {
		t.Errorf("a token that others can read gives %v", err)
	}
}

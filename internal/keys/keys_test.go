package keys

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shared returns the rings of two machines with one database.
func shared(t *testing.T) (a, b *Ring) {
	c, err := cortext.OpenCredentials(t.Context(), filepath.Join(t.TempDir(), "memory.db"))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return Shared(Folder(t.TempDir()), c), Shared(Folder(t.TempDir()), c)
}

// eachWay runs a test on two rings that must agree: one and the same, and those of two machines.
func eachWay(t *testing.T, test func(t *testing.T, a, b *Ring)) {
	t.Run("local", func(t *testing.T) {
		r := Local(Folder(t.TempDir()))
		test(t, r, r)
	})
	t.Run("shared", func(t *testing.T) {
		a, b := shared(t)
		test(t, a, b)
	})
}

func TestKeys(t *testing.T) {
	eachWay(t, func(t *testing.T, a, b *Ring) {
		ctx, key := t.Context(), Key{Name: "shop", Scope: memory.ScopeOf("customers")}
		secret, err := a.Add(ctx, key)
		if found, findErr := b.Find(ctx, IDOf(secret)); err != nil || findErr != nil || found != key {
			t.Fatalf("found %+v, errors %v and %v", found, err, findErr)
		}
		paths, _ := filepath.Glob(filepath.Join(string(a.Folder), "*"))
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 || strings.Contains(path+string(content), secret) {
				t.Errorf("%s has mode %v, or holds the secret", path, info.Mode())
			}
		}
		for _, bad := range []Key{key, {Name: Owner, Scope: key.Scope}, {Name: "a\nb", Scope: key.Scope}, {Name: "a"}, {Name: "a", Scope: key.Scope, Companion: true}} {
			if _, err := b.Add(ctx, bad); err == nil {
				t.Errorf("added %+v", bad)
			}
		}

		// A damaged key allows nothing, and does not keep another from being revoked.
		must(t, a.keys.Add(ctx, keyKind, string(IDOf("torn")), `{"name": "torn"}`))
		if _, err := b.Find(ctx, IDOf("torn")); err == nil {
			t.Error("a key with no scope was found")
		}
		if err := b.Revoke(ctx, "shop"); err != nil || a.Revoke(ctx, "shop") == nil {
			t.Errorf("revoking gave %v, or works twice", err)
		}
		if _, err := a.Find(ctx, IDOf(secret)); !errors.Is(err, ErrUnknown) {
			t.Errorf("a revoked key gives %v", err)
		}
	})
}

func TestRacersAgreeOnTheToken(t *testing.T) {
	eachWay(t, func(t *testing.T, a, b *Ring) {
		ctx, tokens := t.Context(), make([]ID, 8)
		var racers sync.WaitGroup
		for i := range tokens {
			racers.Go(func() { tokens[i], _ = []*Ring{a, b}[i%2].MakeToken(ctx) })
		}
		racers.Wait()
		for _, token := range tokens {
			if key, err := b.Find(ctx, token); err != nil || key.Name != Owner || !a.Holds(token) && !b.Holds(token) {
				t.Errorf("found %+v, error %v, or no file has it", key, err)
			}
		}
		must(t, b.Revoke(ctx, Owner))
		for _, r := range []*Ring{a, b} {
			_, err := r.MakeToken(ctx)
			if _, findErr := r.Find(ctx, tokens[0]); err != nil || !errors.Is(findErr, ErrUnknown) {
				t.Errorf("a new token gives %v, and the revoked one %v", err, findErr)
			}
		}
	})
}

func TestASharedTokenThatCannotBeKeptIsWithdrawn(t *testing.T) {
	a, b := shared(t)
	a.Folder = Folder(os.DevNull)
	if _, err := a.MakeToken(t.Context()); err == nil {
		t.Error("it was kept")
	}
	if token, err := b.MakeToken(t.Context()); err != nil || !b.Holds(token) {
		t.Errorf("the next machine does not have it: error %v", err)
	}
}

func TestABadTokenFile(t *testing.T) {
	r := Local(Folder(t.TempDir()))
	must(t, os.WriteFile(r.TokenFile(), []byte("\n"), 0o600))
	for _, id := range []ID{IDOf(""), ""} {
		if _, err := r.Find(t.Context(), id); !errors.Is(err, ErrUnknown) {
			t.Errorf("an empty token gives %v", err)
		}
	}
	must(t, os.Chmod(r.TokenFile(), 0o644))
	if _, err := r.MakeToken(t.Context()); err == nil || !strings.Contains(err.Error(), "0600") {
		t.Errorf("a token that others can read gives %v", err)
	}
}

func TestACodeIsSpentOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, a, b *Ring) {
		ctx, key := t.Context(), IDOf("a key")
		code, err := a.Code(ctx, key)
		if id, _ := b.Resolve(ctx, code); err != nil || id == key {
			t.Fatalf("a code serves as a cookie, or error %v", err)
		}
		var racers sync.WaitGroup
		var winners atomic.Int64
		for i := range 8 {
			racers.Go(func() {
				if id, _ := []*Ring{a, b}[i%2].Redeem(ctx, code); id == key {
					winners.Add(1)
				}
			})
		}
		if racers.Wait(); winners.Load() != 1 {
			t.Errorf("it was redeemed %d times", winners.Load())
		}
	})
}

func TestSessionsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, r, key := t.Context(), Local(Folder(t.TempDir())), IDOf("a key")
		start := func(key ID) string {
			time.Sleep(time.Second)
			secret, err := r.StartSession(ctx, key)
			must(t, err)
			return secret
		}
		lives := func(secret string) bool {
			id, err := r.Resolve(ctx, secret)
			must(t, err)
			return id != IDOf(secret)
		}
		other, first, second := start(IDOf("another")), start(key), start(key)
		for range maxSessions - 1 {
			start(key)
		}
		if !lives(other) || lives(first) || !lives(second) {
			t.Error("more or less than the key's oldest was pushed out")
		}
		if time.Sleep(SessionLife); lives(second) {
			t.Error("one has outlived its day")
		}
		start(key)
		if all, _ := r.sessions.All(ctx, sessionKind); len(all) != 1 {
			t.Errorf("%d are kept", len(all))
		}
	})
}

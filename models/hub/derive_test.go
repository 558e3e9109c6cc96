package hub

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// mustDerive makes a file that holds its own name.
func mustDerive(t *testing.T, c Cache, name string) {
	t.Helper()
	path, err := c.Derive(t.Context(), name, func(w io.Writer) error {
		_, err := io.WriteString(w, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); string(got) != name {
		t.Errorf("%s holds %q, %v", path, got, err)
	}
}

func forbidden(t *testing.T) func(io.Writer) error {
	return func(io.Writer) error {
		t.Error("write was called")
		return nil
	}
}

func TestDeriveWritesOnce(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	mustDerive(t, c, "packed")
	if _, err := c.Derive(t.Context(), "packed", forbidden(t)); err != nil {
		t.Error(err)
	}
	wantContents(t, c, "packed")
}

func TestDeriveShowsNothingUntilDone(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := c.Derive(ctx, "packed", func(w io.Writer) error {
		if _, err := io.WriteString(w, "half"); err != nil || present(filepath.Join(c.Dir, "packed")) {
			t.Errorf("half of the file is visible, or %v", err)
		}
		waiter, stop := context.WithTimeout(t.Context(), 2*lockPoll)
		defer stop()
		if _, err := c.Derive(waiter, "packed", forbidden(t)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second caller got %v, want to wait until its deadline", err)
		}
		cancel()
		_, err := io.WriteString(w, "the rest")
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v, want cancellation", err)
	}
	wantContents(t, c)
	mustDerive(t, c, "packed")
}

func TestDeriveRefuses(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	for _, name := range []string{"", ".", "..", "../up", "in/side", workDir} {
		_, err := c.Derive(t.Context(), name, forbidden(t))
		wantError(t, err, "is not a plain file name")
	}
	_, err := Cache{}.Derive(t.Context(), "packed", forbidden(t))
	wantError(t, err, "the cache has no folder")

	mustDerive(t, c, "file")
	_, err = Cache{Dir: filepath.Join(c.Dir, "file")}.Derive(t.Context(), "packed", forbidden(t))
	wantError(t, err, "make packed: mkdir")
}

package cortext

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"
)

// open returns an engine on a new store, which must be sound when the test ends.
func open(t *testing.T, o Options) *Engine {
	t.Helper()
	return openAt(t, newAddress(t), o)
}

// newAddress is for the tests that hold on any back end. The flag -postgres replaces it.
var newAddress = newPath

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "memory.db") }

// openAt is open for a given file. The test may close the engine itself.
func openAt(t *testing.T, path string, o Options) *Engine {
	t.Helper()
	e, err := Open(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// The test's own context is cancelled by now.
		problems, err := e.Check(context.WithoutCancel(t.Context()))
		if len(problems) > 0 || err != nil && !errors.Is(err, ErrClosed) {
			t.Errorf("check at teardown: %q, error %v", problems, err)
		}
		if err := e.Close(); err != nil {
			t.Errorf("close: %v", err)
		}
	})
	return e
}

// remember stores a note that must be accepted.
func remember(t *testing.T, e *Engine, n Note) Receipt {
	t.Helper()
	receipt, err := e.Remember(t.Context(), n)
	if err != nil {
		t.Fatalf("remember %.80q: %v", n.Text, err)
	}
	return receipt
}

// rememberAll stores notes that must all be accepted.
func rememberAll(t *testing.T, e *Engine, notes []Note) []Receipt {
	t.Helper()
	receipts, err := e.RememberAll(t.Context(), notes)
	if err != nil {
		t.Fatal(err)
	}
	return receipts
}

func requireSound(t *testing.T, e *Engine) {
	t.Helper()
	if problems, err := e.Check(t.Context()); len(problems) > 0 || err != nil {
		t.Fatalf("check: %q, error %v", problems, err)
	}
}

// hasMerged reports whether a store of [tiny] sizes has a segment larger than
// one write makes, so that a test can tell that it got as far as merging.
func hasMerged(t *testing.T, path string) (merged bool) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	if err == nil {
		err = db.QueryRowContext(t.Context(), "SELECT count(*) > 0 FROM segments WHERE passages >= 16").Scan(&merged)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return merged
}

func exportOf(t *testing.T, e *Engine) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := e.Export(t.Context(), Filter{}, &out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

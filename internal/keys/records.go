package keys

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cortext/cortext/internal/private"
)

// Records are small texts, by kind and ID. They never hold a secret.
type Records interface {
	// Get returns a record, or "" if there is none.
	Get(ctx context.Context, kind, id string) (string, error)
	// All returns the records of a kind by ID: with an error, those that it could read.
	All(ctx context.Context, kind string) (map[string]string, error)
	// Add stores a record, and leaves alone one that is there.
	Add(ctx context.Context, kind, id, value string) error
	// Remove deletes a record. Of several callers, at most one is told that it was there.
	Remove(ctx context.Context, kind, id string) (found bool, err error)
}

// The kinds of record. The token's has no ID, and holds its hash.
const (
	tokenKind   = "token"
	keyKind     = "key"
	sessionKind = "session"
	codeKind    = "code"
)

// files are the records in a folder. That of the token is read off the token's own file.
type files Folder

func (f files) path(kind, id string) string {
	if kind == tokenKind {
		return Folder(f).TokenFile()
	}
	return filepath.Join(string(f), id+"."+kind)
}

func (f files) Get(_ context.Context, kind, id string) (string, error) {
	if kind == tokenKind {
		return Folder(f).tokenID(), nil
	}
	content, err := os.ReadFile(f.path(kind, id))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err == nil && len(content) == 0 {
		err = fmt.Errorf("%s is empty: delete it", f.path(kind, id))
	}
	return string(content), err
}

func (f files) All(ctx context.Context, kind string) (map[string]string, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	all := map[string]string{}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), "."+kind); ok {
			value, readErr := f.Get(ctx, kind, id)
			if err = errors.Join(err, readErr); value != "" { // or it was removed meanwhile
				all[id] = value
			}
		}
	}
	return all, err
}

func (f files) Add(_ context.Context, kind, id, value string) error {
	_, err := private.Ensure(f.path(kind, id), func() ([]byte, error) { return []byte(value), nil })
	return err
}

func (f files) Remove(_ context.Context, kind, id string) (bool, error) {
	err := private.Remove(f.path(kind, id))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// transient records end with the process.
type transient struct{ values sync.Map }

type recordName struct{ kind, id string }

func (t *transient) Get(_ context.Context, kind, id string) (string, error) {
	value, _ := t.values.Load(recordName{kind, id})
	text, _ := value.(string)
	return text, nil
}

func (t *transient) All(_ context.Context, kind string) (map[string]string, error) {
	all := map[string]string{}
	for name, value := range t.values.Range {
		if name := name.(recordName); name.kind == kind {
			all[name.id] = value.(string)
		}
	}
	return all, nil
}

func (t *transient) Add(_ context.Context, kind, id, value string) error {
	t.values.LoadOrStore(recordName{kind, id}, value)
	return nil
}

func (t *transient) Remove(_ context.Context, kind, id string) (bool, error) {
	_, found := t.values.LoadAndDelete(recordName{kind, id})
	return found, nil
}

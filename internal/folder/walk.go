package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// A walk lists the files of a folder that are wanted, as far as their names tell.
type walk struct {
	*Indexer
	// familiar are the folders with indexed files in them. Matching exclusions is
	// slow, so there it is left until a file is about to be read.
	familiar map[string]bool

	store string // the engine's file, resolved

	files []string
	// entries counts those of each folder that was read, and unknown has why others could not be.
	entries map[string]int
	unknown map[string]error
}

func (ix *Indexer) walk(ctx context.Context, root string, familiar map[string]bool) *walk {
	w := &walk{Indexer: ix, familiar: familiar, entries: map[string]int{}, unknown: map[string]error{}}
	w.store, _ = Resolve(ix.Store) // one that is not there matches nothing
	if inherited, err := rulesAbove(root); err != nil {
		w.unknown[root] = err
	} else {
		w.folder(ctx, root, inherited)
	}
	return w
}

func (w *walk) folder(ctx context.Context, folder string, r rules) {
	entries, err := os.ReadDir(folder)
	if err == nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ignoreFile }) {
		r, err = r.with(folder, ignoreFile)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		w.unknown[folder] = err
		return
	}
	w.entries[folder] = len(entries)
	for _, entry := range entries {
		name := strings.TrimSuffix(folder, "/") + "/" + entry.Name()
		switch {
		case isClutter(entry.Name()), w.isStore(name), r.ignore(name, entry.IsDir()):
		case entry.Type().IsRegular():
			w.files = append(w.files, name)
		case entry.IsDir() && (w.familiar[name] || !w.Exclusions.Match(name)):
			w.folder(ctx, name, r)
		}
	}
}

// isClutter reports whether a name is hidden, an editor's, or that of a package manager's folder.
func isClutter(name string) bool {
	return name[0] == '.' || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		name == "node_modules" || name == "__pycache__" || name == "site-packages"
}

func (w *walk) isStore(name string) bool {
	rest, ok := strings.CutPrefix(name, w.store)
	return ok && w.Store != "" && slices.Contains([]string{"", "-wal", "-wal_sealed", "-shm", "-journal", "-spool"}, rest)
}

// missed reports whether a file is under a folder that could not be read.
func (w *walk) missed(name string) bool {
	for folder := path.Dir(name); folder != name; name, folder = folder, path.Dir(folder) {
		if w.unknown[folder] != nil {
			return true
		}
	}
	return false
}

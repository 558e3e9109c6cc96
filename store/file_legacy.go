package store

import (
	"context"
	"database/sql"
	"errors"
)

var errLegacy = errors.New("the file is a database of Cortext 1.x, which this version cannot read: " +
	"it is unchanged, so keep it and name a new file")

// whose returns why a database without our mark is refused. Cortext 1.x sets no mark,
// but makes the first of these tables on opening a file, and the second on migrating it.
func (tx *Tx) whose() error {
	var legacy bool
	err := tx.row("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name IN ('objstore_rowidx', 'cortext_schema_migrations'))").Scan(&legacy)
	if err == nil && legacy {
		return errLegacy
	}
	return errNotAStore
}

// closeRefused closes a file that could not be opened as a store. The last connection
// to close copies the log into the file, which would change one that its owner left
// with a log. So a read-only one, which cannot do that, stays until the end.
func (f *file) closeRefused() error {
	if f.path != InMemory && f.hasLog() {
		last := sql.OpenDB(connector{f.path, "ro", f.key})
		defer last.Close()
		_, _ = last.ExecContext(context.Background(), "SELECT count(*) FROM sqlite_schema") // takes its lock, if it can
	}
	return f.db.Close()
}

package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// migrations are applied in the order of their names. The file's user_version
// counts those that it has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

// applicationID marks the file's header: "CTXT".
const applicationID = 0x43545854

var errNotAStore = errors.New("the file is not a Cortext store")

func (s *Store) migrate(ctx context.Context) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return s.connected(ctx, func(tx *Tx) error {
		// Other processes may be doing the same, and changing the journal
		// mode fails at once rather than waiting for them.
		return whileBusy(ctx, func() error {
			version, err := tx.version(len(names))
			if err != nil {
				return err
			}
			// A copy made by VACUUM INTO has the tables but not the mode.
			if err := tx.exec("PRAGMA journal_mode = WAL"); err != nil || version == len(names) {
				return err
			}
			if err := tx.exec("BEGIN IMMEDIATE"); err != nil {
				return err
			}
			if err := tx.apply(names); err != nil {
				_, _ = tx.conn.ExecContext(tx.running, "ROLLBACK")
				return err
			}
			return nil
		})
	})
}

// apply runs the migrations that the file lacks, and commits.
func (tx *Tx) apply(names []string) error {
	version, err := tx.version(len(names)) // again, now that nobody else can change it
	if err != nil {
		return err
	}
	for _, name := range names[version:] {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if err := tx.exec(string(script)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return tx.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", applicationID, len(names)))
}

// version returns the file's format version, which is 0 for an empty file.
func (tx *Tx) version(known int) (int, error) {
	var application, version, tables int
	err := tx.row(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return 0, err
	case application == 0 && version == 0 && tables == 0:
		return 0, nil
	case application == 0:
		return 0, tx.whose()
	case application != applicationID || version < 1:
		return 0, errNotAStore
	case version > known:
		return 0, fmt.Errorf("the store has format %d, from a newer Cortext; this one reads up to %d", version, known)
	}
	return version, nil
}

package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/private"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store/vault"
)

// Rekeying writes a copy and renames it over the file, so after a crash the store is
// whole under one key or the other. No write can be lost between the two:
//
//  1. It takes SQLite's exclusive lock, which it gets only if no other connection exists.
//  2. It locks the gate, a file beside the store, until the end. SQLite's lock cannot
//     serve, since it is on the old file, and Windows renames over no file that is open.
//  3. A new connection takes its shared lock first, and then gives way if the
//     gate is locked or the path has come to name another file: see [isReplaced].
const (
	copySuffix = "-rekey"
	gateSuffix = "-rekey-lock"

	// RekeyPatience is how long [Rekey] is meant to wait for others to close the store.
	RekeyPatience = 5 * time.Second
)

// ErrInUse means that [Rekey] found the store open elsewhere.
var ErrInUse = errors.New("the store is open elsewhere")

// A Rekeying is the work of [Rekey].
type Rekeying struct {
	// From and To are the keys. Nil is plain.
	From, To *seal.Key
	// Outside holds the originals that are not in the file, if there are any.
	Outside Objects
	// Patience is how long to wait for others to close the store.
	Patience time.Duration
	// Ready is called once [IsRekeying] holds, and may call the work off.
	Ready func() error
}

// Rekey encrypts, rekeys or decrypts the file of a store, and overwrites the old one.
func Rekey(ctx context.Context, path string, r Rekeying) error {
	if path == InMemory || addr.IsURL(path) {
		return errNoPages
	}
	path = addr.Resolved(path)
	if _, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	}
	s, err := openAlone(ctx, path, r.From, r.Patience)
	if err != nil {
		return err
	}
	defer s.Close() // early, below, if all goes well
	s.KeepOutside(r.Outside)

	gate := flock.New(path + gateSuffix)
	if err := gate.Lock(); err != nil {
		return err
	}
	defer removeGate(gate)
	defer discardCopy(path)

	if err := r.Ready(); err != nil {
		return err
	}
	if r.From == nil && r.To != nil {
		if err := s.sealOutside(ctx); err != nil {
			return err
		}
	}
	next := connector{path + copySuffix, "rw", r.To}
	if err := cmp.Or(s.copyTo(ctx, next), s.Close()); err != nil {
		return err
	}
	if err := finishCopy(ctx, next); err != nil {
		return fmt.Errorf("check the copy: %w", err)
	}
	return replace(path, next.path)
}

// openAlone opens a store on one connection, which holds the exclusive lock until it is closed.
func openAlone(ctx context.Context, path string, key *seal.Key, patience time.Duration) (*Store, error) {
	// Closing between attempts lets others finish, among them a second Rekey.
	for deadline := time.Now().Add(patience); ; time.Sleep(lockPoll) {
		s, err := openFile(ctx, path, key, Sizes{})
		if err != nil {
			return nil, err
		}
		s.db.SetMaxOpenConns(1)
		if _, err = s.db.ExecContext(ctx, "PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; COMMIT"); err == nil {
			return s, nil
		}
		switch s.Close(); {
		case codeOf(err) != sqlite3.ErrBusy:
			return nil, explain(err)
		case time.Now().After(deadline):
			return nil, ErrInUse
		}
	}
}

// copyTo empties the log, which must not outlive its file, and copies the rows to a new one.
func (s *Store) copyTo(ctx context.Context, next connector) error {
	if err := create(next.path); err != nil {
		return err
	}
	uri, release := next.uri()
	defer release()
	return s.connected(ctx, func(tx *Tx) error {
		if err := tx.exec("PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
			return err
		}
		return tx.slow().exec("VACUUM INTO ?", uri)
	})
}

// finishCopy puts a copy in WAL mode, by way of no journal since an encrypted file can have none, and reads it all back.
func finishCopy(ctx context.Context, next connector) error {
	db := sql.OpenDB(next)
	db.SetMaxOpenConns(1)
	var verdict string
	_, err := db.ExecContext(ctx, "PRAGMA journal_mode = OFF; PRAGMA journal_mode = WAL")
	if err == nil {
		err = db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	}
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", memory.ErrDamaged, verdict)
	}
	return cmp.Or(explain(err), db.Close())
}

// replace renames a copy over a file, whose mode and owner it takes, and shreds that.
func replace(path, next string) error {
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(next, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	if err := errors.Join(takeOwner(f, old), f.Sync(), f.Close()); err != nil {
		return err
	}
	return shredAfter(path, func() error { return private.Replace(next, path) })
}

// discardCopy removes what a Rekey that failed or was killed has left, which may be plain.
// The caller must hold the gate, or a connection to the store.
func discardCopy(path string) {
	next := path + copySuffix
	if _, err := os.Lstat(next); err != nil {
		return
	}
	for _, suffix := range []string{"-journal", "-wal", vault.LogSuffix, "-shm"} {
		_ = os.Remove(next + suffix)
	}
	_ = shredAfter(next, func() error { return os.Remove(next) }) // or else the next opening does
}

// removeGate removes it while it is locked, lest it be the next Rekey's by then. Windows refuses
// that, but also to remove one that the next has open. A gate that stays, unlocked, does no harm.
func removeGate(gate *flock.Flock) {
	err := os.Remove(gate.Path())
	if gate.Close(); err != nil {
		_ = os.Remove(gate.Path())
	}
}

// IsRekeying reports whether [Rekey] is at work on the file at path.
func IsRekeying(path string) bool {
	gate := flock.New(addr.Resolved(path)+gateSuffix, flock.SetFlag(os.O_RDONLY))
	defer gate.Close()
	open, err := gate.TryRLock()
	return !open && err == nil
}

// isReplaced looks at the gate first, so that no Rekey can end unseen between the two looks.
func isReplaced(path string, before fs.FileInfo) bool {
	if IsRekeying(path) {
		return true
	}
	now, err := os.Stat(path)
	return err == nil && !os.SameFile(before, now)
}

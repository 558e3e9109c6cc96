package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// RestoreOptions configure [Restore].
type RestoreOptions struct {
	// Options are those that the store is opened with.
	Options
	// Scope, if given, takes only that scope and those below it from the backup.
	Scope Scope
	// Force allows memories to be replaced, and a damaged file to be set aside.
	Force bool
	// BackupKey opens an encrypted backup. Nil means the store's Key.
	BackupKey *Key
}

// Restored reports on a restore.
type Restored struct {
	Backup BackupInfo `json:"backup"`
	// Scope is what was replaced, and Memories is how many it now holds.
	Scope    Scope `json:"scope"`
	Memories int   `json:"memories"`
	// Forgotten memories were in the backup, and were left out because they have been forgotten since.
	Forgotten int `json:"forgotten"`
	// Dropped memories were in the store, and not in the backup.
	Dropped int `json:"dropped"`
	// SetAside is the new name of a file that was too damaged to restore into.
	SetAside string `json:"set_aside,omitempty"`
	// TombstonesLost says that it could not tell what was forgotten after the backup, which is therefore back.
	TombstonesLost bool `json:"tombstones_lost,omitempty"`
}

// Restore makes the backup's scope, in the store at path, what it was when
// [Engine.Backup] copied it, less what that store has forgotten since. It
// creates the store if need be, touches no other scope, and needs no model.
//
// It first verifies all of the backup, and then restores it whole or not at all.
// Others may have the store open: readers see the old state until they see the
// new, and writers wait. As with [Engine.Forget], the report is true if the error is [ErrNotErased].
func Restore(ctx context.Context, path string, r io.Reader, o RestoreOptions) (Restored, error) {
	if path == "" || path == InMemory {
		return Restored{}, memory.Invalid("a restore needs a store that outlasts it")
	}
	if err := o.Scope.Validate(); err != nil {
		return Restored{}, err
	}
	v, err := verify(ctx, r, cmp.Or(o.BackupKey, o.Key), SpoolOf(path))
	if err != nil {
		return Restored{}, err
	}
	defer v.close()
	if o.Scope.IsZero() || o.Scope.Covers(v.Scope) {
		o.Scope = v.Scope
	} else if v.count(o.Scope) == 0 {
		return Restored{}, memory.Invalid("the backup has no memory in scope %s", o.Scope)
	}
	o.Model = "" // the backup has its own
	report, err := v.restoreAt(ctx, path, o)
	if store.IsRuined(err) {
		return v.replaceDamaged(ctx, path, o, err)
	}
	return report, err
}

func (v *verified) restoreAt(ctx context.Context, path string, o RestoreOptions) (Restored, error) {
	e, err := Open(ctx, path, o.Options)
	if err != nil {
		return Restored{}, err
	}
	report, err := v.restoreInto(ctx, e, o)
	return report, errors.Join(err, e.Close())
}

func (v *verified) restoreInto(ctx context.Context, e *Engine, o RestoreOptions) (Restored, error) {
	r := &restorer{verified: v, report: Restored{Backup: v.BackupInfo, Scope: o.Scope}, families: map[int64]int64{}}
	total := int64(v.count(o.Scope))
	r.progress = func() { e.options.Progress("restoring", int64(r.report.Memories+len(r.shells)), total) }
	if err := e.store.Update(ctx, func(tx *store.Tx) error { return r.run(ctx, tx, o.Force) }); err != nil {
		return Restored{}, err
	}
	return r.report, e.store.Erase(ctx, cmp.Or(o.erasePatience, store.ErasePatience))
}

// A restorer replaces one scope, within one transaction.
type restorer struct {
	*verified
	tx       *store.Tx
	progress func()
	report   Restored

	fresh     bool             // the store has never held a memory, and so takes the backup's IDs
	anyGone   bool             // it has tombstones
	anyBuried bool             // some are for keys or files
	held      map[string]int64 // the IDs that the scope had, by UID, less those that the backup has shown so far
	previous  int64            // the ID of the memory restored last
	families  map[int64]int64  // the first member of each
	shells    []int64
}

func (r *restorer) run(ctx context.Context, tx *store.Tx, force bool) error {
	s := Filter{Scope: r.report.Scope}.Selection()
	var freshErr, buriedErr, heldErr error
	r.tx = tx
	r.fresh, freshErr = tx.IsNew()
	r.anyBuried, buriedErr = tx.HasTombstones()
	r.held, heldErr = tx.IDsByUID(s)
	gone, goneErr := tx.Tombstones("", 1)
	if err := cmp.Or(freshErr, buriedErr, heldErr, goneErr); err != nil {
		return err
	}
	r.anyGone = len(gone) > 0
	if len(r.held) > 0 && !force {
		return fmt.Errorf("%w: the store has memories in scope %s", ErrOccupied, r.report.Scope)
	}
	return tx.Refill(s, func() ([]int64, error) {
		if err := r.pin(); err != nil {
			return nil, err
		}
		_, err := r.read(ctx, r.restoreLine)
		r.report.Forgotten, r.report.Dropped = len(r.shells), len(r.held)
		return r.shells, err
	})
}

func (r *restorer) pin() error {
	switch pinned := r.tx.Model(); {
	case r.Memories == 0:
		return nil
	case pinned.Fingerprint == "":
		return r.tx.Pin(r.Model)
	case pinned.Fingerprint == r.Fingerprint && pinned.Dimensions != r.Dimensions:
		return badBackup("its vectors do not fit their model")
	default:
		return pinned.Accept(r.Model)
	}
}

func (r *restorer) covers(scope string) bool { return r.report.Scope.Covers(ScopeOf(scope)) }

func (r *restorer) restoreLine(b *backupReader, line *backupLine) error {
	switch f := line.File; {
	case line.Original != "":
		return r.restoreOriginal(line.Original, &originalReader{from: b})
	case f != nil && r.covers(f.Scope):
		return r.tx.SetStamp(f.Scope, f.Path, store.Stamp{Folder: f.Folder, Version: f.Version})
	case line.Memory != nil && r.covers(line.Memory.Scope):
		defer r.progress()
		return r.restoreMemory(line.Memory)
	case line.Loop != nil && r.covers(line.Loop.Scope) && r.fresh: // it names memories by their IDs
		return r.tx.SetLoop(line.Loop.Scope, line.Loop.State)
	}
	return adoptTombstones(r.tx, line.Tombstones)
}

// adoptTombstones passes over those of stored memories, which lie in other scopes and are not a restore's to delete.
func adoptTombstones(tx *store.Tx, tombstones []store.Tombstone) error {
	for _, t := range tombstones {
		id, err := tx.IDOf(t.UID)
		if err == nil && id == 0 {
			err = tx.AddTombstone(t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// restoreOriginal keeps one that a restored memory will have.
func (r *restorer) restoreOriginal(hash string, content io.Reader) (err error) {
	var scopes []string
	o := r.originals[hash]
	for _, m := range o.holders {
		if o.end == endForgotten || !r.covers(m.Scope) {
			continue
		}
		if forgotten, err := r.wasForgotten(m); err != nil {
			return err
		} else if !forgotten {
			scopes = append(scopes, m.Scope)
		}
	}
	if o.end == endLost {
		err = r.tx.Lack(scopes, hash)
	} else {
		err = r.tx.KeepAgain(scopes, hash, content)
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content)
	return err
}

// wasForgotten reports whether somebody had a memory forgotten after the backup, here or while
// the backup was being written. It must not yet see the backup's own tombstones.
func (r *restorer) wasForgotten(m *backedUp) (bool, error) {
	if m.Media.Kept() && r.originals[m.Media.SHA256].end == endForgotten {
		return true, nil
	}
	if r.held[m.UID] != 0 || !r.anyGone {
		return false, nil
	}
	if t, err := r.tx.Tombstone(m.UID); t != nil || err != nil || m.Outlives || !r.anyBuried {
		return t.Forgotten(), err
	}
	return nameIsBuried(r.tx, &m.Memory)
}

func (r *restorer) restoreMemory(m *backedUp) error {
	forgotten, err := r.wasForgotten(m)
	if err != nil {
		return err
	}
	if forgotten {
		return r.restoreShell(m)
	}
	d := &draft{Record: m.Record}
	if r.anyGone {
		err = r.tx.Exhume(m.UID)
	}
	if err := cmp.Or(err, keepMedia(r.tx, d)); err != nil {
		return err
	}
	if err := r.insert(&d.Record, m.Vectors.passages()); err != nil {
		return err
	}
	r.previous = d.ID
	r.report.Memories++
	if m.Retrieved != 0 || m.Raised != 0 {
		err = r.tx.Appear(store.Appearances{Retrieved: m.Retrieved, Raised: m.Raised}, d.ID)
	}
	if first := r.families[m.Family]; first != 0 && err == nil {
		_, err = r.tx.Adopt(first, d.ID)
	} else if m.Family != 0 {
		r.families[m.Family] = d.ID
	}
	return cmp.Or(err, tie(r.tx, d.ID, m.Links), r.link(m))
}

// insert gives a memory the ID that it had in this store, as long as IDs still follow the order of writing.
func (r *restorer) insert(record *store.Record, passages []memory.Passage) error {
	id, wasHeld := r.held[record.UID]
	delete(r.held, record.UID)
	switch {
	case r.fresh:
		return r.tx.Insert(record, passages)
	case id > r.previous:
		record.ID = id
		return r.tx.Reinsert(record, passages)
	case !wasHeld:
		if other, err := r.tx.IDOf(record.UID); other != 0 || err != nil {
			return cmp.Or(err, memory.Invalid("memory %d lies outside scope %s, and has the uid of one in the backup", other, r.report.Scope))
		}
	}
	record.ID = 0
	return r.tx.Insert(record, passages)
}

// restoreShell stands in for a forgotten memory until all edges are there. Deleting
// it then passes what it superseded on to its successors, as forgetting it did.
func (r *restorer) restoreShell(m *backedUp) error {
	if m.IsPassage() { // the next Index is to bring back what is left of it
		if err := r.tx.Doubt(m.Scope, m.Path()); err != nil {
			return err
		}
	}
	shell := m.shell()
	if err := r.insert(&shell.Record, nil); err != nil {
		return err
	}
	r.shells = append(r.shells, shell.ID)
	return r.link(shell)
}

// link has no loose edge to report, since the backup is verified.
func (r *restorer) link(m *backedUp) error {
	_, err := link(r.tx, m.Edges)
	return err
}

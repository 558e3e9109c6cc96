package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// BackupOptions configure [Engine.Backup]. The zero value copies the whole store.
type BackupOptions struct {
	// Scope, if given, limits the backup to that scope and those below it.
	Scope Scope
	// Key encrypts the backup. Nil means [Options.Key], so an encrypted store has no plain backup.
	Key *Key
}

// Backup writes to w a compressed, checksummed copy of the store as it is at one
// moment, for [Restore]. It needs no model, and writers go on meanwhile. The
// snapshot goes to a temporary file first, so a slow w delays nobody.
// It goes on without an original that is missing or damaged: see [BackupInfo.Lacking].
func (e *Engine) Backup(ctx context.Context, w io.Writer, o BackupOptions) (BackupInfo, error) {
	f := wholeByDefault(Filter{Scope: o.Scope})
	b := &backup{Engine: e, originals: map[string][]int64{}}
	key := cmp.Or(o.Key, e.options.Key)
	b.header.Format, b.header.Scope, b.header.Encrypted = backupFormat, f.Scope, key != nil
	err := e.use(ctx, f, func(s memory.Selection) error {
		rows, err := newScratch(e.spool, func(w io.Writer) error {
			return compressed(w, func(put func(any) error) error {
				return e.store.View(ctx, func(tx *store.Tx) error { return b.snapshot(tx, s, put) })
			})
		})
		if err != nil {
			return err
		}
		defer rows.close()
		return sealed(key, w, func(w io.Writer) error {
			return checksummed(w, func(w io.Writer) error { return b.assemble(ctx, w, rows) })
		})
	})
	if err != nil {
		return BackupInfo{}, err
	}
	slices.Sort(b.header.Lacking)
	return b.header.BackupInfo, nil
}

type backup struct {
	*Engine
	header    backupHeader
	originals map[string][]int64 // the memories that have each
}

// snapshot writes all but the header and the originals.
func (b *backup) snapshot(tx *store.Tx, s memory.Selection, put func(any) error) error {
	ids, err := tx.IDs(s)
	if err != nil {
		return err
	}
	b.header.Time, b.header.Model, b.header.Memories = b.options.Now().UTC(), tx.Model(), len(ids)
	if err := tx.Files(s, func(f store.File) error { return put(backupLine{File: &f}) }); err != nil {
		return err
	}
	done := 0
	for page := range slices.Chunk(ids, pageOfRows) {
		if err := b.putMemories(tx, page, put); err != nil {
			return err
		}
		done += len(page)
		b.options.Progress("backing up", int64(done), int64(len(ids)))
	}
	if err := putLoops(tx, s, put); err != nil {
		return err
	}
	// Those of every scope go along, since a tombstone does not tell its own.
	return eachPageOfTombstones(tx, func(page []store.Tombstone) error { return put(backupLine{Tombstones: page}) })
}

func (b *backup) putMemories(tx *store.Tx, ids []int64, put func(any) error) error {
	page, pageErr := exportPage(tx, ids)
	traces, tracesErr := tx.Traces(ids)
	appearances, appearancesErr := tx.Appearances(ids)
	anyBuried, buriedErr := tx.HasTombstones()
	if err := cmp.Or(pageErr, tracesErr, appearancesErr, buriedErr); err != nil {
		return err
	}
	for _, x := range page {
		m := backedUp{exported: x, Family: traces[x.ID].Family, Retrieved: appearances[x.ID].Retrieved, Raised: appearances[x.ID].Raised}
		err := m.addVectors(tx)
		if err == nil && anyBuried {
			m.Outlives, err = nameIsBuried(tx, &x.Memory)
		}
		if err != nil {
			return err
		}
		// Better to fail today than to write what a restore will refuse.
		if err := m.validate(&b.header); err != nil {
			return fmt.Errorf("%w: memory %d: %v", ErrDamaged, x.ID, err) //nolint:errorlint // it is not the caller's input that is invalid
		}
		if x.Media.Kept() {
			b.originals[x.Media.SHA256] = append(b.originals[x.Media.SHA256], x.ID)
		}
		if err := put(backupLine{Memory: &m}); err != nil {
			return err
		}
	}
	return nil
}

// nameIsBuried reports whether there is a tombstone for a memory's key, or for the words of a file's passage.
func nameIsBuried(tx *store.Tx, m *Memory) (bool, error) {
	if buried, err := tx.Withholds(m); buried || err != nil || m.Key == "" {
		return buried, err
	}
	return tx.WasForgotten(&Memory{Scope: m.Scope, Key: m.Key})
}

func putLoops(tx *store.Tx, s memory.Selection, put func(any) error) error {
	scopes, err := tx.Scopes(s)
	for i := 0; err == nil && i < len(scopes); i++ {
		loop := scopedLoop{Scope: scopes[i]}
		if err = tx.Loop(loop.Scope, &loop.State); err == nil && loop.State.Last != 0 {
			err = put(backupLine{Loop: &loop})
		}
	}
	return err
}

func eachPageOfTombstones(tx *store.Tx, fn func([]store.Tombstone) error) error {
	const pageOfTombstones = 1024
	for after := ""; ; {
		page, err := tx.Tombstones(after, pageOfTombstones)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := fn(page); err != nil {
			return err
		}
		after = page[len(page)-1].UID
	}
}

// assemble writes the header and the originals, and then the snapshot. Originals
// never change, and may lie across a network, so they are read once it has ended.
func (b *backup) assemble(ctx context.Context, w io.Writer, snapshot *scratch) error {
	b.header.Originals = len(b.originals)
	err := compressed(w, func(put func(any) error) error {
		err := put(b.header)
		for i, hash := range slices.Sorted(maps.Keys(b.originals)) {
			if err != nil {
				return err
			}
			err = b.putOriginal(ctx, hash, put)
			b.options.Progress("copying originals", int64(i+1), int64(len(b.originals)))
		}
		return err
	})
	if err != nil {
		return err
	}
	rows, err := snapshot.open()
	if err == nil {
		_, err = io.Copy(w, rows)
	}
	return err
}

func (b *backup) putOriginal(ctx context.Context, hash string, put func(any) error) error {
	if err := put(backupLine{Original: hash}); err != nil {
		return err
	}
	copyErr := b.store.Copy(ctx, dataLines(put), hash)
	if copyErr == nil {
		return put(backupLine{End: endWhole})
	}
	var holders []int64
	err := b.store.View(ctx, func(tx *store.Tx) (err error) {
		holders, err = tx.Present(memory.Selection{}, b.originals[hash]...)
		return err
	})
	switch {
	case err != nil:
		return err
	case len(holders) == 0:
		return put(backupLine{End: endForgotten})
	case !isLost(copyErr):
		return fmt.Errorf("memory %d: %w", holders[0], copyErr)
	}
	b.header.Lacking = append(b.header.Lacking, b.originals[hash]...)
	return put(backupLine{End: endLost})
}

// isLost reports whether an original is missing or damaged, as opposed to its place failing.
func isLost(err error) bool { return errors.Is(err, ErrDamaged) || errors.Is(err, fs.ErrNotExist) }

// dataLines writes the content of an original.
type dataLines func(any) error

func (put dataLines) Write(p []byte) (int, error) {
	const lineBytes = 1 << 20
	for data := range slices.Chunk(p, lineBytes) {
		if err := put(backupLine{Data: data}); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

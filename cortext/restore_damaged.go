package cortext

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// replaceDamaged restores into a new file, which then takes the place of one that could not be written.
func (v *verified) replaceDamaged(ctx context.Context, path string, o RestoreOptions, damage error) (report Restored, err error) {
	switch {
	case addr.IsURL(path):
		return Restored{}, damage
	case o.Scope.String() != memory.Root:
		return Restored{}, fmt.Errorf("only a whole backup can replace this store, or its other scopes would be lost: %w", damage)
	case !o.Force:
		return Restored{}, fmt.Errorf("%w: %w", ErrOccupied, damage)
	}
	if path, err = filepath.Abs(path); err != nil {
		return Restored{}, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return Restored{}, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Restored{}, damage
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), filepath.Base(path)+"-restoring-")
	if err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(folder)
	replacement := filepath.Join(folder, "store")
	salvaged := salvageTombstones(ctx, path, replacement, o.Options) == nil
	if report, err = v.restoreAt(ctx, replacement, o); err != nil {
		return Restored{}, err
	}
	report.SetAside, report.TombstonesLost = path+"-damaged-"+time.Now().UTC().Format("20060102T150405.000Z"), !salvaged
	if err := store.Supplant(path, o.Key, report.SetAside, replacement); err != nil {
		return Restored{}, fmt.Errorf("replace the damaged %s: %w", path, err)
	}
	return report, nil
}

// salvageTombstones copies those that can still be read into another store.
func salvageTombstones(ctx context.Context, from, to string, o Options) (err error) {
	damaged, err := Open(ctx, from, o)
	if err != nil {
		return err
	}
	defer damaged.Close()
	sound, err := Open(ctx, to, o)
	if err != nil {
		return err
	}
	err = damaged.store.View(ctx, func(tx *store.Tx) error {
		return eachPageOfTombstones(tx, func(page []store.Tombstone) error {
			return sound.store.Update(ctx, func(tx *store.Tx) error { return adoptTombstones(tx, page) })
		})
	})
	return errors.Join(err, sound.Close())
}

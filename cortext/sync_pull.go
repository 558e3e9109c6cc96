package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/cortext/cortext/store"
)

// arrivalPatience is how long an object may stay unreadable before it is taken to be damaged and is
// deleted. Every store that has what it held then sends that again.
const arrivalPatience = 7 * 24 * time.Hour

// pull takes in the packs that are new. It reports whether one went after it was
// listed, in which case another has taken its place.
func (s *syncing) pull(ctx context.Context) (missed bool, err error) {
	packs, err := s.survey(ctx)
	if err != nil {
		return false, err
	}
	s.Waiting = 0
	for _, o := range packs {
		switch err := s.takeIn(ctx, o); {
		case errors.Is(err, errGone):
			missed = true
		case err != nil:
			return false, fmt.Errorf("%s: %w", o.Name, err)
		}
		s.options.Progress("receiving", int64(s.Received), -1)
	}
	return missed, nil
}

var (
	errGone       = errors.New("it is no longer there")
	errRemoteGone = errors.New("the folder has gone since the last sync: connect its disk, or make the folder again to fill it anew")
)

// survey lists the remote, notes what has gone and which originals have come, and returns the packs to read.
func (s *syncing) survey(ctx context.Context) (packs []store.Object, err error) {
	known, err := s.known(ctx) // before the listing, or what another sync of this store sends would seem gone
	if err != nil {
		return nil, err
	}
	names, err := s.remote.list(ctx)
	switch unmade := errors.Is(err, fs.ErrNotExist); {
	case unmade && len(known) > 0: // filling it would leave a copy under a mount point, where no forget reaches
		return nil, errRemoteGone
	case !unmade && err != nil:
		return nil, err
	}
	s.WasEmpty = len(names) == 0
	gone := make(map[string]store.Object, len(known))
	for _, o := range known {
		gone[o.Name] = o
	}
	var originals []string
	for _, name := range names {
		o, seen := gone[name]
		delete(gone, name)
		switch o.Name = name; {
		case seen && o.Stuck == 0:
		case s.remote.isPack(name):
			packs = append(packs, o)
		default:
			originals = append(originals, name)
		}
	}
	if len(gone)+len(originals) == 0 {
		return packs, nil
	}
	return packs, s.store.Tidy(ctx, func(tx *store.Tx) (err error) {
		for name := range gone {
			err = cmp.Or(err, s.noteGone(tx, name))
		}
		for _, name := range originals {
			err = cmp.Or(err, tx.AddObject(s.id, store.Object{Name: name}, nil), tx.Enqueue(s.id, s.remote.uidOf(name)))
		}
		return err
	})
}

// takeIn merges a pack, and only then notes that it has, so that an interruption leaves it to be read again.
func (s *syncing) takeIn(ctx context.Context, o store.Object) error {
	lines, err := s.remote.readPack(ctx, o.Name)
	var entries []*entry
	if err == nil {
		entries, err = readEntries(lines)
	}
	now := s.options.Now()
	since := cmp.Or(o.Stuck, now.UnixMicro())
	in := &intake{syncing: s, overdue: now.Sub(time.UnixMicro(since)) > arrivalPatience}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errGone
	case errors.Is(err, errUnreadable) && in.overdue:
		return s.discard(ctx, o.Name)
	case errors.Is(err, errUnreadable):
		in.wait(o.Name, err)
	case err != nil:
		return err
	}
	o.Bytes, o.Stuck = 0, 0
	holdings := make([]store.Holding, len(entries))
	for i, n := range entries {
		holdings[i], o.Bytes = n.holding(), o.Bytes+len(lines[i])
	}
	if err := in.merge(ctx, entries); err != nil {
		return err
	}
	if in.stuck {
		o.Stuck = since
		s.Waiting++
	}
	return s.store.Tidy(ctx, func(tx *store.Tx) error { return s.notePack(tx, o, holdings) })
}

// notePack records a pack, and has the next push decide which of its lines are needed.
func (s *syncing) notePack(tx *store.Tx, o store.Object, holdings []store.Holding) error {
	return cmp.Or(tx.DropObject(s.id, o.Name), tx.AddObject(s.id, o, holdings), tx.EnqueueObject(s.id, o.Name))
}

// discard deletes an object from the remote.
func (s *syncing) discard(ctx context.Context, name string) error {
	if err := s.remote.Delete(ctx, name); err != nil {
		return err
	}
	return s.store.Tidy(ctx, func(tx *store.Tx) error { return s.noteGone(tx, name) })
}

// noteGone has the next push see whether the remote still needs what an object held.
func (s *syncing) noteGone(tx *store.Tx, name string) error {
	if uid := s.remote.uidOf(name); uid != "" {
		if err := tx.Enqueue(s.id, uid); err != nil {
			return err
		}
	}
	return tx.DropObject(s.id, name)
}

package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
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

var errGone = errors.New("it is no longer there")

// survey lists the remote, notes what has gone and which originals have come, and returns the packs to read.
func (s *syncing) survey(ctx context.Context) (packs []store.Object, err error) {
	known, err := s.known(ctx) // before the listing, or what another sync of this store sends would seem gone
	if err != nil {
		return nil, err
	}
	names, err := s.remote.list(ctx)
	if err != nil {
		return nil, err
	}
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

// An intake is the merging of one pack.
type intake struct {
	*syncing
	// stuck says that something has to wait, and overdue that it has for too long.
	stuck, overdue bool
}

func (in *intake) wait(what string, why error) {
	in.stuck = true
	in.warn(fmt.Sprintf("%q has to wait: %v", what, why))
}

// merge applies tombstones last, so that a correction can pass through a memory on its way out.
func (in *intake) merge(ctx context.Context, entries []*entry) error {
	var news []*draft
	var buried []store.Tombstone
	var absorbing [][]string
	err := in.store.View(ctx, func(tx *store.Tx) error {
		for _, n := range entries {
			forgotten, err := anyForgotten(tx, n.names())
			switch {
			case err != nil:
				return err
			case n.Tombstone != nil:
				buried = append(buried, *n.Tombstone)
			case forgotten:
				for _, uid := range n.names() {
					buried = append(buried, store.Tombstone{UID: uid})
				}
			case !in.covers(&n.Memory.Memory):
			case n.refusal != nil:
				in.wait("memory "+n.uid(), n.refusal)
			default:
				if n.Absorbed != nil {
					absorbing = append(absorbing, n.names())
				}
				if news, err = appendIfNews(news, tx, n); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := in.receive(ctx, news); err != nil {
		return err
	}
	if err := in.unite(ctx, absorbing); err != nil {
		return err
	}
	if err := in.bury(ctx, buried); err != nil {
		return err
	}
	return in.compare(ctx, entries)
}

func anyForgotten(tx *store.Tx, uids []string) (bool, error) {
	for _, uid := range uids {
		if living, err := tx.Living(uid); living == "" || err != nil {
			return true, err
		}
	}
	return false, nil
}

// appendIfNews adds the draft of an entry, unless the store has just that.
func appendIfNews(news []*draft, tx *store.Tx, n *entry) ([]*draft, error) {
	x := n.Memory
	m, err := byUID(tx, x.UID)
	if m != nil {
		var held *entry
		if held, err = entryOf(tx, m); err == nil && standsFor(held.holding(), n.holding()) {
			return news, nil
		}
	}
	return append(news, &draft{Record: x.Record, edges: x.Edges, links: x.Links, vectors: x.Vectors, receipt: new(Receipt)}), err
}

// heldOriginalBytes is how much of originals is downloaded before their memories are stored.
const heldOriginalBytes = 32 << 20

// receive stores drafts, with the originals that they need.
func (in *intake) receive(ctx context.Context, drafts []*draft) error {
	for len(drafts) > 0 {
		n := 0
		for start := in.remote.downloaded; n < len(drafts) && in.remote.downloaded-start < heldOriginalBytes; n++ {
			if err := in.fetchOriginal(ctx, drafts[n]); err != nil {
				return err
			}
		}
		if err := in.write(ctx, drafts[:n], in.mergeMemory, in.count); err != nil {
			return err
		}
		drafts = drafts[n:]
	}
	return nil
}

// clockSlack is how far ahead another device's clock may be without a word.
const clockSlack = 10 * time.Minute

func (in *intake) count(batch []*draft) {
	for _, d := range batch {
		if d.receipt.ID != 0 {
			in.Received++
		}
		if d.receipt.ID != 0 && d.Time.Sub(in.options.Now()) > clockSlack {
			in.warn("some memories are dated in the future: this device's clock or another's is wrong")
		}
	}
}

// fetchOriginal gives a draft its original, if it needs one and that has arrived.
func (in *intake) fetchOriginal(ctx context.Context, d *draft) error {
	if !d.Media.Kept() || d.Media.Bytes > MaxMediaBytes {
		return nil
	}
	var needless bool
	err := in.store.View(ctx, func(tx *store.Tx) (err error) {
		if needless, err = staysEvicted(tx, d); err == nil && !needless {
			needless, err = tx.HasOriginal(d.Media.SHA256)
		}
		return err
	})
	if err != nil || needless {
		return err
	}
	name, x := in.remote.originalName(d.UID), exported{Record: d.Record}
	if x.Payload, err = in.remote.read(ctx, name, d.Media.Bytes); err == nil && x.validatePayload() != nil {
		err = errUnreadable
	}
	switch {
	case err == nil:
		d.original = originalOf(x.Payload, d.Media.MIME)
	case !isAbsent(err):
		return err
	case in.overdue && errors.Is(err, errUnreadable):
		return in.discard(ctx, name)
	}
	return nil
}

// compare shows the judge the memories of a pack beside those that were here, which their writer had not seen.
// Those that their writer had left for [Engine.Consolidate] are left for it here too.
func (in *intake) compare(ctx context.Context, entries []*entry) error {
	var ids []int64
	err := in.store.View(ctx, func(tx *store.Tx) error {
		for _, n := range entries {
			if n.Memory == nil || n.Memory.Unrevised || !in.covers(&n.Memory.Memory) {
				continue
			}
			id, err := tx.UnrevisedID(n.uid())
			if err != nil {
				return err
			} else if id != 0 {
				ids = append(ids, id)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(ids)
	for step := range slices.Chunk(slices.Compact(ids), stepMemories) {
		edges, err := in.revise(ctx, in.store, step)
		if in.Edges = append(in.Edges, edges...); err != nil {
			in.warn(fmt.Sprintf("received, but not checked for corrections until consolidate runs: %v", err))
			break
		}
	}
	return ctx.Err()
}

package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// An errand is what the remote needs for one change.
type errand struct {
	store.Change
	// line is the UID's entry, if no pack has that, and state describes it.
	line  []byte
	state store.Holding
	// fates are the UID's lines whose fate changes once the remote has its entry.
	fates []store.Holding
	// holder is the memory, if the remote should have its original. Gone says that it should have none.
	holder *Memory
	gone   bool
	// noted says that the store knows of an original there, which another sync may have sent after the listing.
	noted bool
}

// maxErrands bounds those that are settled in one transaction when there is nothing to send.
const maxErrands = 4096

// push empties the outbox. Originals go before their entries, and a change leaves the outbox only after both.
func (s *syncing) push(ctx context.Context) error {
	var page, done []*errand
	p := new(pack)
	s.overtaken = false
	flush := func() error {
		err := s.send(ctx, p, done)
		p, done = new(pack), nil
		return err
	}
	err := s.eachChange(ctx, func(tx *store.Tx, c store.Change) error {
		e, err := s.errandFor(tx, c)
		page = append(page, e)
		return err
	}, func() error {
		defer func() { page = nil }()
		for _, e := range page {
			switch err := s.settleOriginal(ctx, e); {
			case errors.Is(err, ErrNotFound): // forgotten meanwhile, which is a further change
				continue
			case e.holder != nil && isLost(err): // it must not hold up the rest
				s.warn(fmt.Sprintf("memory %d was not sent: %v", e.holder.ID, err))
				continue
			case err != nil:
				return err
			}
			if done = append(done, e); e.line != nil {
				p.add(e.line, e.state)
				e.line = nil
			}
			if p.content.Len() >= s.packBytes || p.holdings == nil && len(done) >= maxErrands {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || done == nil {
		return err
	}
	return flush()
}

// errandFor compares the state of a UID with the lines that the remote has of it.
// This store has merged them all, so its state says whatever any of them does.
func (s *syncing) errandFor(tx *store.Tx, c store.Change) (*errand, error) {
	e := &errand{Change: c}
	holdings, holdingsErr := tx.HoldingsOf(s.id, c.UID)
	t, err := tx.Tombstone(c.UID)
	if err := cmp.Or(holdingsErr, err); err != nil {
		return nil, err
	}
	n := &entry{Tombstone: t}
	if t != nil {
		if e.noted, err = tx.HasObject(s.id, s.remote.originalName(c.UID)); err != nil {
			return nil, err
		}
	}
	if e.gone = t.Forgotten(); e.gone {
		// A tombstone has no scope. Another scope's is nobody's business here, unless the remote has had its UID.
		if s.scope.String() != memory.Root && !c.Held && len(holdings) == 0 {
			return e, nil
		}
	} else {
		m, err := byUID(tx, cmp.Or(cmp.Or(t, new(store.Tombstone)).Heir, c.UID))
		if !s.covers(m) { // its lines are other stores' to judge
			return e, err
		}
		if e.gone = m.UID != c.UID; e.gone { // its heir has a lower UID, and so is sent first
			e.fates = fatesOf(holdings, nil, true)
			return e, nil
		}
		if m.Media.Kept() {
			e.holder = m
		}
		if n, err = entryOf(tx, m); err != nil {
			return nil, err
		}
	}
	e.state = n.holding()
	best := bestOf(holdings, e.state)
	if e.fates = fatesOf(holdings, best, e.gone); best == nil {
		e.line, err = n.line(tx)
	}
	return e, err
}

// bestOf returns the line to keep of those that stand for a state, or nil. All stores
// pick the same one, so no two drop a line each for the sake of the other's.
func bestOf(holdings []store.Holding, state store.Holding) *store.Holding {
	fit := slices.DeleteFunc(slices.Clone(holdings), func(h store.Holding) bool { return !standsFor(h, state) })
	if len(fit) == 0 {
		return nil
	}
	return new(slices.MaxFunc(fit, func(a, b store.Holding) int {
		return cmp.Or(cmp.Compare(a.Digest, b.Digest), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Line, b.Line))
	}))
}

// fatesOf returns the lines whose fate changes.
func fatesOf(holdings []store.Holding, best *store.Holding, gone bool) (changed []store.Holding) {
	for _, h := range holdings {
		fate := store.Spare
		switch {
		case best != nil && h == *best, h.Buried && best == nil: // only a tombstone on the remote replaces one
			fate = store.Needed
		case gone && !h.Buried:
			fate = store.Condemned
		}
		if h.Fate != fate {
			h.Fate = fate
			changed = append(changed, h)
		}
	}
	return changed
}

// settleOriginal uploads or deletes that of an errand.
func (s *syncing) settleOriginal(ctx context.Context, e *errand) error {
	copies, name := s.remote.originals[e.UID], s.remote.originalName(e.UID)
	if e.gone {
		if e.noted && !slices.Contains(copies, name) {
			copies = append(copies, name)
		}
		for _, name := range copies {
			if err := s.remote.Delete(ctx, name); err != nil {
				return err
			}
		}
		delete(s.remote.originals, e.UID)
	}
	if e.holder == nil || slices.Contains(copies, name) {
		return nil
	}
	if err := s.remote.write(ctx, name, func(w io.Writer) error { return s.store.Copy(ctx, w, e.holder.Media.SHA256) }); err != nil {
		return err
	}
	s.remote.originals[e.UID] = append(copies, name)
	return s.store.Tidy(ctx, func(tx *store.Tx) error { return tx.AddObject(s.id, store.Object{Name: name}, nil) })
}

// send uploads a pack, unless it is empty, and takes the changes that it settles out of the outbox.
func (s *syncing) send(ctx context.Context, p *pack, done []*errand) error {
	o := store.Object{Bytes: p.content.Len()}
	if p.holdings != nil {
		o.Name = s.remote.newPackName()
		if err := s.remote.write(ctx, o.Name, p.writeTo); err != nil {
			return err
		}
		s.Sent += len(p.holdings)
		s.options.Progress("sending", int64(s.Sent), -1)
	}
	return s.store.Tidy(ctx, func(tx *store.Tx) (err error) {
		if p.holdings != nil {
			err = tx.AddObject(s.id, o, p.holdings)
		}
		for i := 0; err == nil && i < len(done); i++ {
			err = s.finish(tx, done[i])
		}
		return err
	})
}

// finish takes a change out of the outbox. If it was overtaken, what has been sent may be
// forgotten by now, and another sync may have dealt with that too soon. So it goes back in.
func (s *syncing) finish(tx *store.Tx, e *errand) error {
	unchanged, err := tx.Dequeue(s.id, e.Change)
	if err == nil && !unchanged {
		s.overtaken = true
		return tx.Enqueue(s.id, e.UID)
	}
	for i := 0; err == nil && i < len(e.fates); i++ {
		err = tx.SetFate(s.id, e.fates[i])
	}
	return err
}

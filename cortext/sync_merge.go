package cortext

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Each part of an entry has an order in which the greater value prevails, and that no
// local change goes against. So stores that have merged the same entries agree.

// mergeMemory stores a memory from another store, or adds to it what that store knows.
// Its time is kept even if it lies in the future: every store must order it alike.
func (in *intake) mergeMemory(tx *store.Tx, d *draft) error {
	uid, err := tx.Living(d.UID)
	if uid == "" || err != nil {
		return err
	}
	m, err := byUID(tx, uid)
	switch {
	case err != nil:
		return err
	case m == nil && uid == d.UID:
		err = in.arrive(tx, d)
		if d.receipt.ID == 0 {
			return err
		}
	case m == nil || m.Scope != d.Scope:
		return nil
	default:
		err = update(tx, m, d)
	}
	for i := 0; err == nil && i < len(d.edges); i++ {
		err = tx.MergeEdge(store.SharedEdge(d.edges[i]))
	}
	return err
}

// staysEvicted reports whether a draft was evicted here, and has not become part of a correction since.
func staysEvicted(tx *store.Tx, d *draft) (bool, error) {
	t, err := tx.Tombstone(d.UID)
	return t != nil && t.Evicted && !slices.ContainsFunc(d.edges, func(e exportedEdge) bool { return !e.Undone }), err
}

func (in *intake) arrive(tx *store.Tx, d *draft) error {
	if stays, err := staysEvicted(tx, d); stays || err != nil {
		return err
	}
	if d.Media.Kept() && d.original == nil {
		if has, err := tx.HasOriginal(d.Scope, d.Media.SHA256); !has {
			in.wait(in.remote.originalName(d.UID), errors.New("it is missing, incomplete or damaged"))
			return err
		}
	}
	d.Unrevised = d.Unrevised || !in.fresh
	if err := cmp.Or(tx.Exhume(d.UID), place(tx, d)); err != nil {
		return err
	}
	return cmp.Or(tie(tx, d.ID, d.links), tx.Tighten(d.UID))
}

// update merges a draft with the stored memory m.
func update(tx *store.Tx, m *Memory, d *draft) error {
	if d.UID == m.UID && d.Time.Before(m.Time) { // an import has brought a time in the future back
		if err := tx.Redate(m, &d.Record); err != nil {
			return err
		}
	}
	if err := mergeUse(tx, m.ID, d.Use); err != nil {
		return err
	}
	if m.Media == nil || hashOf(d.Media) != m.Media.SHA256 || d.Media.Bytes != m.Media.Bytes || d.Modality != m.Modality {
		return nil
	}
	fits, err := tx.Fits(m.Modality, d.Percept)
	// Two models may have written different transcripts. Any rule will do that picks the same one everywhere.
	if better := d.Spoken() && (!m.Spoken() || d.Text > m.Text) || m.Media.Pending && fits; err != nil || !better {
		return err
	}
	r := store.Record{Memory: *m}
	if r.Text, r.Media = d.Text, d.Media; fits {
		r.Percept = d.Percept
	}
	if err := tx.Amend(&r, d.passages); err != nil {
		return err
	}
	return tx.AddMentions(mentionsOf(tx, r.Memory))
}

// mergeUse keeps the later feedback.
func mergeUse(tx *store.Tx, id int64, u memory.Use) error {
	traces, err := tx.Traces([]int64{id})
	if held := traces[id].Use; err != nil || cmp.Or(cmp.Compare(u.Time, held.Time), cmp.Compare(u.Count, held.Count), cmp.Compare(u.Strength, held.Strength)) <= 0 {
		return err
	}
	return tx.SetUse(id, u)
}

// reinstateAll looks for keys that were said again here after a version that has now come.
// It waits until every pack is in, so as not to copy a memory that a later one forgets.
func (s *syncing) reinstateAll(ctx context.Context) error {
	var between []string
	err := s.eachChange(ctx, func(tx *store.Tx, c store.Change) error {
		if !c.Held {
			return nil
		}
		m, err := byUID(tx, c.UID)
		if !s.covers(m) {
			return err
		}
		earlier, err := saidAgain(tx, m)
		if earlier != nil {
			between = append(between, c.UID)
		}
		return err
	}, nil)
	if err != nil || between == nil {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error {
		for _, uid := range between {
			m, err := byUID(tx, uid)
			if m != nil {
				err = reinstate(tx, &draft{Record: store.Record{Memory: *m}, receipt: new(Receipt)})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// bury forgets here what was forgotten elsewhere. It goes by UID alone, since the other versions of a key may be wanted.
func (s *syncing) bury(ctx context.Context, tombstones []store.Tombstone) error {
	if len(tombstones) == 0 {
		return nil
	}
	report, err := s.forget(ctx, wholeByDefault(Filter{}), nil, func(tx *store.Tx, _ memory.Selection) (ids []int64, err error) {
		for _, t := range tombstones {
			uid, livingErr := tx.Living(t.UID)
			m, err := byUID(tx, cmp.Or(uid, t.UID))
			switch err = cmp.Or(livingErr, err); {
			case err != nil:
			case m == nil:
				t.UID = cmp.Or(uid, t.UID)
				err = cmp.Or(tx.AddTombstone(t), tx.Tighten(t.UID))
			case s.scope.Covers(ScopeOf(m.Scope)):
				ids = append(ids, m.ID)
			}
			if err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
	s.Forgotten += len(report.IDs)
	return s.unlessHeld(err)
}

// unlessHeld turns [ErrNotErased] into a warning. A reader here must not keep the remote from being erased.
func (s *syncing) unlessHeld(err error) error {
	if errors.Is(err, ErrNotErased) {
		s.warn(err.Error())
		return nil
	}
	return err
}

package cortext

import (
	"cmp"
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A record that would be a replay in one store becomes one memory when it was written in two.
// Only a store that has yet to send its copy decides that. Once a copy is out, somebody may have
// forgotten it and written the record again, and joining the two would forget that as well.

// uniteTwins joins the memories that are about to be sent with identical ones that have come.
func (s *syncing) uniteTwins(ctx context.Context) error {
	var groups [][]string
	err := s.eachChange(ctx, func(tx *store.Tx, c store.Change) error {
		if c.Held || !store.IsSingular(c.UID) {
			return nil
		}
		uids, err := s.twinsOfUnsent(tx, c.UID)
		if len(uids) > 1 {
			groups = append(groups, uids)
		}
		return err
	}, nil)
	for batch := range slices.Chunk(groups, batchMemories) {
		if err == nil {
			err = s.unite(ctx, batch)
		}
	}
	return err
}

func (s *syncing) twinsOfUnsent(tx *store.Tx, uid string) (uids []string, err error) {
	if holdings, err := tx.HoldingsOf(s.id, uid); len(holdings) > 0 || err != nil {
		return nil, err
	}
	m, err := byUID(tx, uid)
	if !s.covers(m) {
		return nil, err
	}
	twins, err := tx.SaidAt(m, m.Time.UnixMicro())
	for _, twin := range twins {
		if store.IsSingular(twin.UID) && twin.Time.Equal(m.Time) && (&draft{Record: store.Record{Memory: *m}}).sameContent(twin) {
			uids = append(uids, twin.UID)
		}
	}
	return uids, err
}

// unite leaves one memory of each group of UIDs: that with the lowest.
func (s *syncing) unite(ctx context.Context, groups [][]string) error {
	if len(groups) == 0 {
		return nil
	}
	_, err := s.erase(ctx, memory.Selection{}, func(tx *store.Tx) (ids []int64, err error) {
		for _, uids := range groups {
			absorbed, err := s.uniteGroup(tx, uids)
			if ids = append(ids, absorbed...); err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
	return s.unlessHeld(err)
}

// uniteGroup returns the IDs of the memories that it has made needless.
func (s *syncing) uniteGroup(tx *store.Tx, uids []string) (ids []int64, err error) {
	living := make([]string, len(uids))
	for i, uid := range uids {
		if living[i], err = tx.Living(uid); living[i] == "" || err != nil {
			return nil, err
		}
	}
	slices.Sort(living)
	heir, err := byUID(tx, living[0])
	if !s.covers(heir) {
		return nil, err
	}
	for _, uid := range slices.Compact(living)[1:] {
		m, err := byUID(tx, uid)
		if m != nil && m.Scope != heir.Scope {
			continue
		}
		if m != nil {
			r, recordErr := tx.Record(*m)
			ids, err = append(ids, m.ID), cmp.Or(recordErr, mergeUse(tx, heir.ID, r.Use))
			if !r.Restated.IsZero() {
				err = cmp.Or(err, tx.Restate(heir.ID, r.Restated))
			}
		}
		if err := cmp.Or(err, tx.Absorb(heir, uid)); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

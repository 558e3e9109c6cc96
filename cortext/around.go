package cortext

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// surround gives each hit the neighbours that the query asks for.
func (r *recall) surround(tx *store.Tx, hits []Hit) (err error) {
	for i := 0; r.Around > 0 && err == nil && i < len(hits); i++ {
		h, neighbours := &hits[i], r.turnsAround
		if h.IsPassage() {
			neighbours = r.partsAround
		}
		h.Before, h.After, err = neighbours(tx, &h.Memory)
	}
	return err
}

// partsAround returns the passages on each side of one in its file.
func (r *recall) partsAround(tx *store.Tx, m *Memory) (before, after []Memory, err error) {
	parts, err := tx.Parts(m.Scope, m.Path(), m.Part()-r.Around, m.Part()+r.Around)
	for _, part := range parts {
		switch {
		case !r.known.Holds(&part):
		case part.Part() < m.Part():
			before = append(before, part)
		case part.Part() > m.Part():
			after = append(after, part)
		}
	}
	return before, after, err
}

// turnsAround returns what was said just before and after a memory: in its session, or else in its scope.
func (r *recall) turnsAround(tx *store.Tx, m *Memory) (before, after []Memory, err error) {
	s := tx.Stated(memory.Exactly(m.Scope))
	if s.Until = r.known.Until; m.Session != "" {
		s = s.With(memory.Facet{Field: memory.OfSession, Value: m.Session})
	}
	return flanking(tx, s, m, r.Around)
}

// flanking returns up to n selected memories on each side of one in time, the oldest first.
func flanking(tx *store.Tx, s memory.Selection, m *Memory, n int) (before, after []Memory, err error) {
	if before, err = tx.Beyond(s, store.MomentOf(*m), store.Earlier, n); err != nil {
		return nil, nil, err
	}
	slices.Reverse(before)
	after, err = tx.Beyond(s, store.MomentOf(*m), store.Later, n)
	return before, after, err
}

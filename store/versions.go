package store

import (
	"github.com/cortext/cortext/internal/memory"
)

// The versions of a key are its memories in one scope, in chronological order.
// Each has an edge to its heir: the next version, or for a person's the next
// that is also a person's. Those edges therefore follow from the versions
// alone, in whatever order they were written, imported or forgotten.

// Version returns the version of m's key that is nearest to a moment on one side, or nil.
func (tx *Tx) Version(m *memory.Memory, from Moment, d Direction) (*memory.Memory, error) {
	return tx.nearestVersion(m, from, d, false)
}

func (tx *Tx) nearestVersion(m *memory.Memory, from Moment, d Direction, ofPerson bool) (*memory.Memory, error) {
	if m.Key == "" {
		return nil, nil
	}
	found, err := collect(tx, scanMemory, selectMemory+`FROM memories m INDEXED BY memories_by_key
		WHERE m.scope = ? AND m.key = ? AND m.key <> '' AND NOT (? AND m.speaker `+isAssistant+")"+d.beyond(),
		m.Scope, m.Key, ofPerson, from.Micros, from.ID, 1)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// edgeToHeir returns the edge from a version to its heir, if it has one.
func (tx *Tx) edgeToHeir(m *memory.Memory) (e memory.Edge, found bool, err error) {
	heir, err := tx.nearestVersion(m, MomentOf(*m), Later, !m.ByAssistant())
	if heir == nil {
		return e, false, err
	}
	return memory.Edge{Old: m.ID, New: heir.ID, Origin: memory.ByKey, Confidence: 1}, true, err
}

// forebears returns the versions whose heir m is, the later first.
func (tx *Tx) forebears(m *memory.Memory) ([]*memory.Memory, error) {
	before, err := tx.Version(m, MomentOf(*m), Earlier)
	switch {
	case before == nil || m.ByAssistant() && !before.ByAssistant():
		return nil, err
	case m.ByAssistant() || !before.ByAssistant():
		return []*memory.Memory{before}, err
	}
	person, err := tx.nearestVersion(m, MomentOf(*before), Earlier, true)
	if person == nil {
		return []*memory.Memory{before}, err
	}
	return []*memory.Memory{before, person}, err
}

// Chain links a memory that was just inserted in among the versions of its key,
// and returns the edges that it made.
func (tx *Tx) Chain(m *memory.Memory) (made []memory.Edge, err error) {
	forebears, err := tx.forebears(m)
	if err != nil {
		return nil, err
	}
	for _, version := range append(forebears, m) {
		edge, found, err := tx.edgeToHeir(version)
		if err == nil && found {
			err = tx.exec("DELETE FROM edges WHERE old = ? AND origin = 'key' AND NOT undone", version.ID)
		}
		if err == nil && found {
			_, err = tx.Link(edge)
			made = append(made, edge)
		}
		if err != nil {
			return nil, err
		}
	}
	return made, nil
}

// unchain runs remove, which deletes m, and closes the gap among the versions
// of its key. Where m was unlinked on either side, the new edge is undone too.
func (tx *Tx) unchain(m *memory.Memory, remove func() error) error {
	forebears, err := tx.forebears(m)
	if err != nil {
		return err
	}
	edges, err := tx.Edges(m.ID)
	if err != nil {
		return err
	}
	unlinked := map[int64]bool{}
	for _, e := range edges {
		unlinked[e.Old+e.New-m.ID] = e.Undone
	}
	if err := remove(); err != nil {
		return err
	}
	for _, version := range forebears {
		edge, found, err := tx.edgeToHeir(version)
		if err == nil && found {
			err = tx.exec("INSERT OR IGNORE INTO edges VALUES (?, ?, 'key', 1, ?)", edge.Old, edge.New, unlinked[edge.Old] || unlinked[edge.New])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package store

import (
	"cmp"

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
		WHERE m.scope = ? AND m.key = ? AND m.key <> '' AND NOT (? AND lower(m.speaker) = `+assistant+")"+d.nextVersion(),
		m.Scope, m.Key, ofPerson, from.Micros, from.ID, []byte{})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// nextVersion is like beyond, for one memory, but breaks ties by UID. Its
// arguments are the moment, and the UID that stands in if that has no memory.
func (d Direction) nextVersion() string {
	const moment = " (?, coalesce((SELECT uid FROM memories WHERE id = ?), ?)) "
	if d == Later {
		return " AND (m.time, m.uid) >" + moment + "ORDER BY m.time, m.uid LIMIT 1"
	}
	return " AND (m.time, m.uid) <" + moment + "ORDER BY m.time DESC, m.uid DESC LIMIT 1"
}

// heirs is a table of each version, as old, with its heir, as new.
const heirs = `(SELECT o.shard, o.id AS old, (SELECT n.id FROM memories n INDEXED BY memories_by_key
	WHERE n.key = o.key AND n.key <> '' AND ` + joinable + ` ORDER BY n.time, n.uid LIMIT 1) AS new FROM memories o WHERE o.key <> '') `

// unchained is the rows of heirs whose edge is missing.
const unchained = "FROM " + heirs + "h WHERE new IS NOT NULL AND NOT EXISTS (SELECT 1 FROM edges e WHERE e.old = h.old AND e.new = h.new)"

// chainAll adds those edges.
const chainAll = insertEdge + "SELECT h.old, h.new, h.shard, 'key', 1, false " + unchained

// edgeToHeir returns the edge from a version to its heir, which is 0 if it has none.
func (tx *Tx) edgeToHeir(m *memory.Memory) (memory.Edge, error) {
	e := memory.Edge{Old: m.ID, Origin: memory.ByKey, Confidence: 1}
	err := tx.row("SELECT coalesce(new, 0) FROM "+heirs+"h WHERE old = ?", m.ID).Scan(&e.New)
	return e, err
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
	if m.Key == "" {
		return nil, nil
	}
	forebears, err := tx.forebears(m)
	if err != nil {
		return nil, err
	}
	for _, version := range append(forebears, m) {
		edge, err := tx.edgeToHeir(version)
		if err != nil {
			return nil, err
		}
		if err := tx.exec("DELETE FROM edges WHERE old = ? AND origin = 'key' AND NOT undone", edge.Old); err != nil {
			return nil, err
		}
		if added, err := tx.Link(edge); err != nil {
			return nil, err
		} else if added {
			made = append(made, edge)
		}
	}
	return made, nil
}

// unchain runs remove, which deletes m, and closes the gap among the versions
// of its key. Where m was unlinked on either side, the new edge is undone too.
func (tx *Tx) unchain(m *memory.Memory, remove func() error) error {
	forebears, err := tx.forebears(m)
	if len(forebears) == 0 || err != nil {
		return cmp.Or(err, remove())
	}
	edges, err := tx.Edges(m.ID)
	if err != nil {
		return err
	}
	unlinked := map[int64]bool{} // by the other end
	for _, e := range edges {
		unlinked[e.Old+e.New-m.ID] = e.Undone
	}
	if err := remove(); err != nil {
		return err
	}
	for _, version := range forebears {
		edge, err := tx.edgeToHeir(version)
		if err == nil && edge.New != 0 {
			err = tx.exec(insertEdge+"VALUES (?, ?, ?, 'key', 1, ?) ON CONFLICT DO NOTHING",
				edge.Old, edge.New, tx.shardOf(m.Scope), unlinked[edge.Old] || unlinked[edge.New])
		}
		if err := cmp.Or(err, tx.touch(edge.Old, edge.New)); err != nil {
			return err
		}
	}
	return nil
}

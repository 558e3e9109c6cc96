package cortext

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// The vectors only suggest where to look for a restatement. The words decide.
const (
	restatedNeighbours = 12
	restatedCosine     = 0.8
)

// restating returns the memories of m's scope, written before an ID, in which
// its speaker says the same. Of identical copies it returns the last.
func restating(tx *store.Tx, m *Memory, before int64) ([]Memory, error) {
	if m.Text == "" {
		return nil, nil
	}
	vectors, err := tx.Openings([]int64{m.ID})
	if err != nil {
		return nil, err
	}
	earlier, heard, err := byStanding(tx, writtenBefore(m.Scope, before))
	if err != nil {
		return nil, err
	}
	if m.Overheard && heard != nil {
		earlier = *heard
	}
	nearest, err := tx.Nearest(earlier, vectors[m.ID], restatedNeighbours)
	var near []int64
	for _, n := range nearest {
		if n.Cosine >= restatedCosine {
			near = append(near, n.ID)
		}
	}
	if err != nil || near == nil {
		return nil, err
	}
	others, err := tx.Memories(earlier, near...)
	return slices.DeleteFunc(others, func(o Memory) bool {
		return o.Speaker != m.Speaker || o.Standing() != m.Standing() || !prose.Restates(o.Text, m.Text)
	}), err
}

// writtenBefore selects what was written to exactly one scope before an ID.
func writtenBefore(scope string, id int64) memory.Selection {
	s := memory.Exactly(scope)
	s.BeforeID = id
	return s
}

// kinships links each of the memories to an earlier one that says the same, if there is one.
func kinships(tx *store.Tx, ids []int64) (links []Link, err error) {
	memories, err := tx.Memories(memory.Selection{}, ids...)
	for i := 0; err == nil && i < len(memories); i++ {
		var same []Memory
		if same, err = restating(tx, &memories[i], memories[i].ID); len(same) > 0 {
			links = append(links, Link{From: same[0].ID, To: memories[i].ID, Kind: memory.Consolidation})
		}
	}
	return links, err
}

// withRestatements extends a correction to every wording of what it corrects.
// The judge reads only a few, and the rest would go on looking current.
func withRestatements(tx *store.Tx, edges []Edge) ([]Edge, error) {
	all := slices.Clip(edges)
	for _, edge := range edges {
		ends, err := tx.Memories(memory.Selection{}, edge.Old, edge.New)
		if err != nil {
			return nil, err
		}
		if len(ends) < 2 || edge.New < edge.Old { // forgotten meanwhile, or the correction was there first
			continue
		}
		same, err := restating(tx, &ends[0], edge.New)
		if err != nil {
			return nil, err
		}
		for _, other := range same {
			if other.Text == ends[0].Text {
				continue
			}
			twins, err := tx.Twins(writtenBefore(other.Scope, edge.New), &other, 0)
			if err != nil {
				return nil, err
			}
			more, _ := operations.Spanning(twins, &ends[1])
			for _, e := range more {
				e.Confidence = edge.Confidence
				all = append(all, e)
			}
		}
	}
	return all, nil
}

package cortext

import (
	"cmp"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

const (
	// revisedNeighbours is how many of the nearest memories a new one is compared with.
	revisedNeighbours = 3
	// revisedPassages is how many of a long memory's passages look for neighbours.
	revisedPassages = 8
	// maxDisputes bounds the passes of the judge for one memory, among notes and again among what was overheard.
	maxDisputes = 3
)

// A dispute is a pair of statements for the judge, and the edges that follow if
// the newer outdates the older. There are several when a text has copies.
type dispute struct {
	statements [2]string
	threshold  float32 // of the judge's probability
	edges      []Edge
}

// disputesOf returns what the judge should read about one memory, those with
// the latest other memory first: that is the edge that extends a chain.
func disputesOf(tx *store.Tx, id int64) ([]dispute, error) {
	found, err := tx.Memories(memory.Selection{}, id)
	if len(found) == 0 || found[0].Text == "" { // forgotten meanwhile, or it states nothing
		return nil, err
	}
	m := &found[0]
	notes, heard, err := byStanding(tx, writtenBefore(m.Scope, m.ID))
	if err != nil {
		return nil, err
	}
	disputes, err := disputesAmong(tx, notes, m)
	if err == nil && heard != nil {
		var more []dispute
		more, err = disputesAmong(tx, *heard, m)
		disputes = append(disputes, more...)
	}
	slices.SortStableFunc(disputes, func(a, b dispute) int { return cmp.Compare(b.edges[0].Old, a.edges[0].Old) })
	return disputes, err
}

// byStanding splits from a selection what was overheard, if anything was. The
// two are searched apart, so that talk of a change cannot crowd out the note that it outdates.
func byStanding(tx *store.Tx, s memory.Selection) (notes memory.Selection, heard *memory.Selection, err error) {
	heard = new(s.With(memory.Facet{Field: memory.WasOverheard}))
	if n, err := tx.Count(*heard); n == 0 {
		return s, nil, err
	}
	return s.With(memory.Facet{Field: memory.Vouched}), heard, nil
}

// disputesAmong returns the disputes between m and some of the memories written before it.
func disputesAmong(tx *store.Tx, earlier memory.Selection, m *Memory) ([]dispute, error) {
	neighbours, err := neighboursOf(tx, earlier, m)
	if err != nil {
		return nil, err
	}
	aliases, err := tx.Aliases(memory.Exactly(m.Scope))
	if err != nil {
		return nil, err
	}
	var disputes []dispute
	for _, n := range neighbours {
		other, err := one(tx, earlier, n.ID)
		if err != nil {
			return nil, err
		}
		if other.Key != "" && other.Key == m.Key {
			continue // the key has put them in order
		}
		read, cosine := operations.Renamed(aliases, other, m, n.Cosine)
		resemblance := operations.Resemblance(read, m, cosine)
		corrects, corrected := operations.Disputes(read, m, resemblance), operations.Disputes(m, read, resemblance)
		if len(corrects)+len(corrected) == 0 {
			continue // without reading its copies, which may be thousands
		}
		twins, err := tx.Twins(earlier, other, 0)
		if err != nil {
			return nil, err
		}
		add := func(pairs [][2]string, edges []Edge) {
			for _, pair := range pairs {
				threshold := max(operations.RevisionThreshold(resemblance, neighbours[0].Cosine), operations.Doubt(read, m, pair[0], pair[1]))
				if len(edges) > 0 && threshold <= 1 {
					disputes = append(disputes, dispute{pair, threshold, edges})
				}
			}
		}
		from, to := operations.Spanning(twins, m)
		add(corrects, from)
		add(corrected, to)
	}
	return disputes[:min(len(disputes), maxDisputes)], nil
}

// subjectOf returns the ID of the selected memory to which a follow-up announces a change, or 0.
func subjectOf(tx *store.Tx, s memory.Selection, m *Memory) (int64, error) {
	if m.Unit == 0 || !operations.Amends(m) {
		return 0, nil
	}
	links, err := tx.Ties(s, m.ID, 1)
	if len(links) == 0 || links[0].Kind != memory.Anchor || links[0].To != m.ID {
		return 0, err
	}
	return links[0].From, err
}

// resembling returns selected memories that resemble m, the nearest first. For a
// follow-up that announces a change, that is its subject, whatever the words.
func resembling(tx *store.Tx, s memory.Selection, m *Memory) ([]index.Neighbour, error) {
	if subject, err := subjectOf(tx, s, m); err != nil || subject != 0 {
		return []index.Neighbour{{ID: subject, Cosine: operations.AnchorResemblance}}, err
	}
	passages, err := tx.Passages(m.ID)
	if err != nil {
		return nil, err
	}
	var all []index.Neighbour
	for _, p := range passages[:min(len(passages), revisedPassages)] {
		nearest, err := tx.Nearest(s, p.Vector, revisedNeighbours)
		if err != nil {
			return nil, err
		}
		all = append(all, nearest...)
	}
	slices.SortStableFunc(all, func(a, b index.Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
	return all, nil
}

// neighboursOf returns the few selected memories that m may correct or be corrected by.
func neighboursOf(tx *store.Tx, s memory.Selection, m *Memory) ([]index.Neighbour, error) {
	all, err := resembling(tx, s, m)
	if err != nil {
		return nil, err
	}
	var kept []index.Neighbour
	keep := func(id int64, cosine float32) {
		if !slices.ContainsFunc(kept, func(n index.Neighbour) bool { return n.ID == id }) {
			kept = append(kept, index.Neighbour{ID: id, Cosine: cosine})
		}
	}
	for _, n := range all {
		if len(kept) >= revisedNeighbours || n.Cosine < operations.MinCosine(m) {
			break
		}
		// Where a fact has changed since, m is about its latest form, whatever its words.
		later, err := tx.Successors(s, n.ID)
		if err != nil {
			return nil, err
		}
		if len(later) > 0 {
			keep(later[0].ID, n.Cosine)
		}
		keep(n.ID, n.Cosine)
	}
	return kept, nil
}

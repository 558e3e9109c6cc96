package index

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// Verify reads every block of s and compares it with fresh, which was built
// from the same rows. Of the cells it compares only the passages that they
// hold between them, since another processor may round its way to other cells.
func (s *Segment) Verify(src Source, fresh *Segment) (err error) {
	defer catch(&err)
	same := fresh != nil && s.summary == fresh.summary &&
		slices.Equal(s.firstIDs, fresh.firstIDs) && slices.Equal(s.fences, fresh.fences) &&
		slices.Equal(s.owners(src), fresh.owners(src))
	equal := func(n, freshN int) bool {
		return slices.EqualFunc(s.block(src, n), fresh.block(src, freshN), bytes.Equal)
	}
	for n := 1; same && n <= len(s.firstIDs); n++ {
		same = equal(n, n)
	}
	for n := 1; same && n <= len(s.fences); n++ {
		same = equal(len(s.blocks)-n, len(fresh.blocks)-n)
	}
	if !same {
		return fmt.Errorf("%w: index segment %d does not match its memories", memory.ErrDamaged, s.id)
	}
	return nil
}

// owners returns the doc of every passage, in order.
func (s *Segment) owners(src Source) []uint16 {
	var docs []uint16
	for n := range s.scales {
		docs = append(docs, s.cell(src, n).docs...)
	}
	slices.Sort(docs)
	return docs
}

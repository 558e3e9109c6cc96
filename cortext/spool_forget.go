package cortext

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// selected returns the notes that wait and that a selection would hold.
func (s Spool) selected(ctx context.Context, selection memory.Selection) (notes []*spooled, err error) {
	err = s.locked(ctx, func(entries []fs.DirEntry) error {
		notes, err = s.readAll(entries)
		return err
	})
	return slices.DeleteFunc(notes, func(n *spooled) bool { return !selection.Holds(n.memory()) }), err
}

func (s Spool) readAll(entries []fs.DirEntry) (notes []*spooled, err error) {
	for _, entry := range entries {
		if n, err := s.read(entry); n != nil {
			notes = append(notes, n)
		} else if err != nil && !errors.Is(err, errTorn) {
			return nil, err
		}
	}
	return notes, nil
}

func (n *spooled) memory() *Memory { return &newDraft(n.Note, new(Receipt)).Memory }

// storedAs returns the memories that notes have become, if they were drained after they were read.
func storedAs(tx *store.Tx, notes []*spooled) (ids []int64, err error) {
	for _, n := range notes {
		twins, err := tx.SaidAt(n.memory(), n.Time.UnixMicro())
		if err != nil {
			return nil, err
		}
		for _, m := range twins {
			ids = append(ids, m.ID)
		}
	}
	return ids, nil
}

// unspool removes the notes that are doomed, and those that would bring back
// the key or the text of a memory that is about to be deleted. It leaves their
// tombstones, and returns their number.
func (s Spool) unspool(tx *store.Tx, entries []fs.DirEntry, doomed []*spooled, ids []int64) (count int, err error) {
	notes, err := s.readAll(entries)
	if len(notes) == 0 {
		return 0, err
	}
	type mark struct{ scope, key, text, path string }
	marked := map[mark]bool{}
	for _, n := range doomed {
		marked[mark{path: n.path}] = true
	}
	for page := range slices.Chunk(ids, pageOfRows) {
		memories, err := tx.Memories(memory.Selection{}, page...)
		if err != nil {
			return 0, err
		}
		for _, m := range memories {
			marked[mark{scope: m.Scope, text: m.Text}] = m.Text != ""
			marked[mark{scope: m.Scope, key: m.Key}] = m.Key != ""
		}
	}
	for _, n := range notes {
		m := n.memory()
		if marked[mark{path: n.path}] || marked[mark{scope: m.Scope, text: m.Text}] || marked[mark{scope: m.Scope, key: m.Key}] {
			if err := errors.Join(tx.Bury(m), n.remove()); err != nil {
				return 0, err
			}
			count++
		}
	}
	return count, nil
}

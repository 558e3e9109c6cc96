package cortext

import (
	"errors"
	"reflect"
	"slices"

	"github.com/cortext/cortext/store"
)

// A replacement brings the passages of a batch of files up to date.
type replacement struct {
	Indexed
	indexing *indexing
	moved    map[int64]Meta
	gone     []int64
}

// replace adds the passages that a file has gained, and notes those that have moved or gone.
func (r *replacement) replace(tx *store.Tx, m *mirror) (err error) {
	scope := r.indexing.scope.String()
	if len(m.drafts) > 0 && m.drafts[0].receipt.Err != nil { // its media could not be perceived
		m.drafts[0].release()
		m.drafts, m.err = nil, m.drafts[0].receipt.Err
	}
	if m.err != nil && !errors.Is(m.err, ErrInvalid) {
		return nil
	}
	// Something may have been forgotten since the file was read.
	if m.forgotten, err = tx.FileWasForgotten(scope, m.Path); err != nil {
		return err
	} else if m.forgotten {
		r.Forgotten++
		return nil
	}
	held, err := tx.Document(scope, m.Path)
	if err != nil {
		return err
	}
	drafts, err := unforgotten(tx, m.drafts, held)
	if err != nil {
		return err
	}
	unmatched := byContent(held)
	for _, d := range drafts {
		if err := r.place(tx, d, unmatched); err != nil {
			return err
		}
	}
	for _, left := range unmatched {
		for _, old := range left {
			r.gone = append(r.gone, old.ID)
		}
	}
	switch {
	case m.Read == nil:
		r.Gone++
	case m.err == nil:
		r.Files, r.Withheld = r.Files+1, r.Withheld+m.pieces-len(drafts)
		return tx.SetStamp(scope, m.Path, m.Stamp)
	}
	return tx.Unstamp(scope, m.Path)
}

// place takes from unmatched the passage that a draft repeats, or else adds the draft.
func (r *replacement) place(tx *store.Tx, d *draft, unmatched map[string][]Memory) error {
	content := contentOf(&d.Memory)
	if same := unmatched[content]; len(same) > 0 {
		if unmatched[content] = same[1:]; !reflect.DeepEqual(same[0].Meta, d.Meta) {
			r.moved[same[0].ID] = d.Meta
		}
		r.Kept++
		return nil
	}
	if d.passages == nil { // part of it was forgotten after it was encoded
		return nil
	}
	r.Added++
	r.indexing.date(&d.Record)
	return insert(tx, d)
}

func contentOf(m *Memory) string { return m.Text + hashOf(m.Media) }

func byContent(memories []Memory) map[string][]Memory {
	grouped := make(map[string][]Memory, len(memories))
	for _, m := range memories {
		grouped[contentOf(&m)] = append(grouped[contentOf(&m)], m)
	}
	return grouped
}

// unforgotten returns a file's drafts less what was forgotten. One that loses
// lines loses its vectors too. What the file still has in the store is left alone.
func unforgotten(tx *store.Tx, drafts []*draft, held []Memory) (_ []*draft, err error) {
	if has, err := tx.HasTombstones(); !has {
		return drafts, err
	}
	stored := byContent(held)
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool {
		if err != nil || stored[contentOf(&d.Memory)] != nil {
			return false
		}
		var text string
		var left bool
		if text, left, err = tx.Unforgotten(&d.Memory); text != d.Text {
			d.Text, d.passages = text, nil
		}
		return !left
	})
	return drafts, err
}

package cortext

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

const defaultPage = 50

// Get returns memories by ID, in the order asked for. One that the filter does
// not select is [ErrNotFound], exactly as if it did not exist.
func (e *Engine) Get(ctx context.Context, f Filter, ids ...int64) (memories []Memory, err error) {
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		if err := require(tx, s, ids...); err != nil {
			return err
		}
		memories, err = tx.Memories(s, ids...)
		return err
	})
	return memories, err
}

func notFound(id int64) error { return fmt.Errorf("memory %d: %w", id, ErrNotFound) }

// require fails unless all the IDs are selected.
func require(tx *store.Tx, s memory.Selection, ids ...int64) error {
	present, err := tx.Present(s, ids...)
	for i, id := range ids {
		if err == nil && (i == len(present) || present[i] != id) {
			return notFound(id)
		}
	}
	return err
}

// one returns a selected memory.
func one(tx *store.Tx, s memory.Selection, id int64) (*Memory, error) {
	found, err := tx.Memories(s, id)
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, notFound(id))
	}
	return &found[0], nil
}

// A Page is part of a list.
type Page struct {
	Memories []Memory `json:"memories"`
	// Next is the cursor of the following page, or empty on the last.
	Next string `json:"next,omitempty"`
}

const cursorFormat = "%d_%d"

// List returns up to limit memories, the newest first: 50 if limit is zero, and
// at most 1,000. The cursor is empty or from the page before. Paging misses and
// repeats nothing, whatever is written or forgotten meanwhile.
func (e *Engine) List(ctx context.Context, f Filter, cursor string, limit int) (Page, error) {
	page, from := Page{Memories: []Memory{}}, endOfTime
	if err := admitLimit(limit); err != nil {
		return page, err
	}
	if cursor != "" {
		_, err := fmt.Sscanf(cursor, cursorFormat, &from.Micros, &from.ID)
		if err != nil || cursor != fmt.Sprintf(cursorFormat, from.Micros, from.ID) {
			return page, memory.Invalid("%q is not a cursor from a list", cursor)
		}
	}
	limit = cmp.Or(limit, defaultPage)
	err := e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		memories, err := tx.Beyond(s, from, store.Earlier, limit+1)
		page.Memories = append(page.Memories, memories[:min(len(memories), limit)]...)
		if len(memories) > limit {
			last := store.MomentOf(memories[limit-1])
			page.Next = fmt.Sprintf(cursorFormat, last.Micros, last.ID)
		}
		return err
	})
	return page, err
}

func admitLimit(limit int) error {
	if limit < 0 || limit > maxPage {
		return memory.Invalid("the limit is %d, and must be from 1 to %d", limit, maxPage)
	}
	return nil
}

// Timeline returns a memory with up to around selected memories on each side of
// it in time, the oldest first.
func (e *Engine) Timeline(ctx context.Context, f Filter, id int64, around int) (memories []Memory, err error) {
	if around < 0 || around > maxPage {
		return nil, memory.Invalid("the number of neighbours is %d, and must be from 0 to %d", around, maxPage)
	}
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		m, err := one(tx, s, id)
		if err != nil {
			return err
		}
		before, after, err := flanking(tx, s, m, around)
		memories = slices.Concat(before, []Memory{*m}, after)
		return err
	})
	return memories, err
}

// Links returns what joins a memory to others, apart from corrections, which
// [Engine.History] gives.
func (e *Engine) Links(ctx context.Context, f Filter, id int64) (links []Link, err error) {
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		m, err := one(tx, s, id)
		if err == nil {
			links, err = tx.Links(m)
		}
		return err
	})
	return links, err
}

// A Count is a Value of a label, with the Count of the memories that have it.
type Count = store.Count

// Facets counts the selected memories by "scope", "source", "speaker", "session",
// "kind" and "tag", the commonest value first.
func (e *Engine) Facets(ctx context.Context, f Filter) (map[string][]Count, error) {
	facets := map[string][]Count{}
	return facets, e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		for name, field := range map[string]memory.Field{
			"scope": memory.InScope, "source": memory.OfSource, "speaker": memory.OfSpeaker,
			"session": memory.OfSession, "kind": memory.OfKind, "tag": memory.Tagged,
		} {
			counts, err := tx.Counts(s, field)
			if err != nil {
				return err
			}
			facets[name] = append([]Count{}, counts...)
		}
		return nil
	})
}

// Stats sum up some memories.
type Stats struct {
	// Totals count the Memories, their Scopes and TextBytes, and those that are Superseded, or
	// Unrevised or Pending until [Engine.Consolidate] runs. They also have the Earliest and Latest times.
	store.Totals
	// FileBytes is the size of the whole store, and is set only when all of it is selected.
	FileBytes int64  `json:"file_bytes,omitempty"`
	Model     string `json:"model"`
}

// Stats sums up the selected memories. With no scope it covers the whole store.
func (e *Engine) Stats(ctx context.Context, f Filter) (stats Stats, err error) {
	err = e.view(ctx, wholeByDefault(f), func(tx *store.Tx, s memory.Selection) error {
		stats.Model = tx.Model().Name
		stats.Totals, err = tx.Totals(s)
		return err
	})
	if err == nil && wholeByDefault(f).Selection().IsAll() {
		stats.FileBytes = e.store.Size(ctx)
	}
	return stats, err
}

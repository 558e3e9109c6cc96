package cortext

import (
	"cmp"
	"context"
	"io/fs"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Forgotten says what forgetting did.
//
//	IDs      []int64 // the memories that are gone
//	Restored []int64 // those that are current again, since only these had superseded them
//	Copies   []int64 // those that remain in the scope with the same text
//	Spooled  int     // the number of notes that it took out of the spool
type Forgotten = store.Forgotten

// Forget erases memories for good: when it returns with no error, no byte of
// the file or its log holds their text, words or vectors, and no import will
// bring them back. Notes in the [Spool] with their key or text go too. If any of
// the IDs is not selected by the filter, it fails with [ErrNotFound] and forgets none.
//
// If a reader holds an old snapshot for ten seconds, the error is
// [ErrNotErased] and the report is still true.
func (e *Engine) Forget(ctx context.Context, f Filter, ids ...int64) (Forgotten, error) {
	if len(ids) == 0 { // whoever gave only a filter would take its memories for erased
		return Forgotten{}, memory.Invalid("forget needs IDs, and forget_all erases by a filter alone")
	}
	return e.forget(ctx, f, nil, func(tx *store.Tx, s memory.Selection) ([]int64, error) {
		return ids, require(tx, s, ids...)
	})
}

// ForgetAll is [Engine.Forget] for all that a filter selects, stored or spooled. It refuses a
// filter that is empty or selects the whole store. Confirm, unless it is nil, is
// told the count and may decline; what is written after that count is kept.
func (e *Engine) ForgetAll(ctx context.Context, f Filter, confirm func(count int) bool) (Forgotten, error) {
	switch {
	case f.Selection().IsAll():
		return Forgotten{}, memory.Invalid("forgetting the whole store is refused: name a scope or a condition, or delete the store's file")
	case wholeByDefault(f).Selection().IsAll():
		return Forgotten{}, memory.Invalid("the filter is empty: name a scope or a condition to forget by")
	}
	// The spool is read first, so that a note that is stored meanwhile is in one list at least.
	waiting, err := e.spool.selected(ctx, f.Selection())
	if err != nil {
		return Forgotten{}, err
	}
	var ids []int64
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) (err error) {
		ids, err = tx.IDs(s)
		return err
	})
	if err != nil {
		return Forgotten{}, err
	}
	if count := len(ids) + len(waiting); count > 0 && confirm != nil && !confirm(count) {
		ids, waiting = nil, nil
	}
	return e.forget(ctx, f, waiting, func(tx *store.Tx, s memory.Selection) ([]int64, error) {
		since, err := storedAs(tx, waiting)
		if err != nil {
			return nil, err
		}
		return tx.Present(s, append(ids, since...)...)
	})
}

func (e *Engine) forget(ctx context.Context, f Filter, doomed []*spooled, which func(*store.Tx, memory.Selection) ([]int64, error)) (Forgotten, error) {
	var report Forgotten
	err := e.use(ctx, f, func(s memory.Selection) (err error) {
		scope := Filter{Scope: f.Scope, Inherit: f.Inherit}.Selection()
		return e.spool.locked(ctx, func(entries []fs.DirEntry) error {
			var unspooled int
			report, err = e.erase(ctx, scope, func(tx *store.Tx) (ids []int64, err error) {
				if ids, err = which(tx, s); err == nil {
					unspooled, err = e.spool.unspool(tx, entries, doomed, ids)
				}
				return ids, err
			})
			report.Spooled = unspooled
			return err
		})
	})
	for _, list := range []*[]int64{&report.IDs, &report.Restored, &report.Copies} {
		*list = append([]int64{}, *list...) // so that JSON has [] rather than null
	}
	return report, err
}

// erase deletes the memories that which names, looks for their copies in a scope, and wipes their bytes.
func (e *Engine) erase(ctx context.Context, scope memory.Selection, which func(*store.Tx) ([]int64, error)) (report Forgotten, err error) {
	shard := e.store.Holding(scope)
	err = shard.Update(ctx, func(tx *store.Tx) error {
		ids, err := which(tx)
		if err == nil && len(ids) > 0 {
			report, err = tx.Delete(ids, scope)
		}
		return err
	})
	if err != nil {
		return Forgotten{}, err
	}
	return report, shard.Erase(ctx, cmp.Or(e.options.erasePatience, store.ErasePatience))
}

// Unlink undoes the edge by which newer supersedes older, for good: neither the
// judge nor an import will make it again.
func (e *Engine) Unlink(ctx context.Context, f Filter, older, newer int64) error {
	return e.use(ctx, f, func(s memory.Selection) error {
		return e.store.Holding(s).Update(ctx, func(tx *store.Tx) error {
			if err := require(tx, s, older, newer); err != nil {
				return err
			}
			return tx.Unlink(older, newer)
		})
	})
}

package cortext

import (
	"context"
	"errors"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Check verifies the whole file, SQLite's structures and Cortext's invariants
// both, and returns a line for each problem. It changes nothing.
func (e *Engine) Check(ctx context.Context) (problems []string, err error) {
	err = e.view(ctx, Filter{}, func(tx *store.Tx, _ memory.Selection) error {
		problems, err = tx.Check()
		return err
	})
	if errors.Is(err, ErrDamaged) { // too badly even to begin, or to finish
		return append(problems, err.Error()), nil
	}
	return problems, err
}

// Release lets go of what the engine has cached of the search index. Later
// calls read again the parts that they touch, and are slower while they do.
func (e *Engine) Release() {
	if e.store != nil {
		e.store.Release()
	}
}

// Reindex rebuilds what is derived from the memories: the indexes, and any vector
// that is missing. The model is named as in [Options.Model], so that an empty one is
// the store's own; with any other, it converts the store by encoding every memory again.
// It happens whole or not at all. Meanwhile readers go on as before, and other writers wait.
func (e *Engine) Reindex(ctx context.Context, model string) error {
	return e.use(ctx, Filter{}, func(memory.Selection) error {
		if model == "" {
			return e.store.Update(ctx, func(tx *store.Tx) error { return e.repair(ctx, tx) })
		}
		enc, err := e.shelf.encoder(ctx, model)
		if err != nil {
			return err
		}
		return e.store.Update(ctx, func(tx *store.Tx) error {
			ids, err := tx.IDs(memory.Selection{})
			if err != nil {
				return err
			}
			return e.reencode(ctx, tx, enc, ids)
		})
	})
}

func (e *Engine) repair(ctx context.Context, tx *store.Tx) error {
	ids, err := tx.Mend()
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return tx.RebuildIndex() // with no need of the model
	}
	enc, err := e.encoderFor(ctx, tx.Model())
	if err != nil {
		return err
	}
	return e.reencode(ctx, tx, enc, ids)
}

// reencode gives memories new passages, pins their model, and rebuilds the index.
func (e *Engine) reencode(ctx context.Context, tx *store.Tx, enc *encoder, ids []int64) error {
	done := 0
	for page := range slices.Chunk(ids, pageOfRows) {
		memories, err := tx.Memories(memory.Selection{}, page...)
		if err != nil {
			return err
		}
		texts := make([]string, len(memories))
		for i, m := range memories {
			texts[i] = m.Text
		}
		all, err := enc.passages(ctx, texts)
		for i := 0; err == nil && i < len(all); i++ {
			err = tx.SetPassages(&memories[i], all[i])
		}
		if err != nil {
			return err
		}
		done += len(page)
		e.options.Progress("encoding", int64(done), int64(len(ids)))
	}
	if err := tx.Pin(enc.id); err != nil {
		return err
	}
	return tx.RebuildIndex()
}

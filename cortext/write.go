package cortext

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/store"
)

// A batch shares one commit. It takes the encoder a fraction of a second, and
// the store a small part of that, during which other processes cannot write.
const (
	batchMemories = 512
	batchBytes    = 128 << 10
	batchMedia    = 8
)

// nextBatch returns how many of the drafts make the next batch.
func nextBatch(drafts []*draft) (n int) {
	for size := 0; n < min(len(drafts), batchMemories) && size < batchBytes; n++ {
		if size += len(drafts[n].Text); drafts[n].media != nil {
			size += batchBytes / batchMedia
		}
	}
	return n
}

// storeOf returns the part of the store that some drafts go to. One that brings its own ID needs the whole.
func (e *Engine) storeOf(drafts []*draft) *store.Store {
	scopes := make([]string, len(drafts))
	for i, d := range drafts {
		if scopes[i] = d.Scope; d.ID != 0 && !d.committed {
			return e.store
		}
	}
	return e.store.In(scopes...)
}

// write encodes drafts and puts them in the store, a batch at a time, calling
// then after each commit. One batch is encoded while the one before is stored.
func (e *Engine) write(ctx context.Context, drafts []*draft, put func(*store.Tx, *draft) error, then func([]*draft)) error {
	if len(drafts) == 0 {
		return nil
	}
	enc, err := e.likelyEncoder(ctx)
	if err != nil {
		return err
	}
	commit := func(batch []*draft) (err error) {
		defer fault.Catch(&err)
		filledBy := enc
		err = e.storeOf(batch).Update(ctx, func(tx *store.Tx) error {
			current, err := e.encoderFor(ctx, tx.Model())
			if err == nil && current != filledBy { // the store has been converted
				filledBy, err = current, current.fill(ctx, batch)
			}
			if err == nil {
				err = current.pin(tx)
			}
			for i := 0; err == nil && i < len(batch); i++ {
				if batch[i].receipt.Err == nil {
					err = put(tx, batch[i])
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, d := range batch {
			d.committed = true
			d.release()
		}
		then(batch)
		return nil
	}

	previous := make(chan error, 1)
	previous <- nil
	for {
		n := nextBatch(drafts)
		batch := drafts[:n]
		encodeErr := e.beholdAll(ctx, batch)
		if encodeErr == nil {
			encodeErr = enc.fill(ctx, batch)
		}
		if err := <-previous; err != nil {
			return err
		}
		if encodeErr != nil {
			return encodeErr
		}
		if drafts = drafts[n:]; len(drafts) == 0 {
			return commit(batch)
		}
		go func() { previous <- commit(batch) }()
	}
}

// beholdAll fills in the drafts that have media, side by side. Bad media fail only their own draft.
func (e *Engine) beholdAll(ctx context.Context, drafts []*draft) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(e.options.Threads, runtime.GOMAXPROCS(0)))
	for _, d := range drafts {
		if d.media == nil {
			continue
		}
		group.Go(func() (err error) {
			defer fault.Catch(&err)
			if d.specimen, err = e.open(d.media); err == nil {
				_, err = e.behold(ctx, d)
			}
			if errors.Is(err, ErrInvalid) || errors.Is(err, ErrNoModel) {
				d.receipt.Err, d.receipt.Warning, d.Text, err = err, "", "", nil
			}
			return err
		})
	}
	return group.Wait()
}

// fill gives drafts their passages. It encodes those that did not bring this model's vectors along.
func (enc *encoder) fill(ctx context.Context, given []*draft) error {
	var drafts []*draft
	var texts []string
	for _, d := range given {
		if v := d.vectors; v != nil && v.Fingerprint == enc.id.Fingerprint && v.Dimensions == enc.id.Dimensions {
			d.passages = v.passages()
		} else {
			drafts, texts = append(drafts, d), append(texts, d.Text)
		}
	}
	all, err := enc.passages(ctx, texts)
	for i, passages := range all {
		drafts[i].passages = passages
	}
	return err
}

package cortext

import (
	"context"
	"errors"
	"fmt"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// hear turns a query's speech into its text, and returns any other media as the sample to look for.
func (e *Engine) hear(ctx context.Context, q *Query) (*perception, error) {
	if q.Media == nil {
		return nil, nil
	}
	p, err := e.examine(ctx, q.Media, fromCache)
	if err != nil || len(p.Segments) == 0 {
		return &p, err
	}
	text, _ := p.transcript(q.Text)
	q.Text = strs.Prefix(text, maxQueryBytes)
	return nil, nil
}

// withMedia blends into the hits of text the pictures and sounds that are like
// the query's own, or that its words describe or date.
func (r *recall) withMedia(ctx context.Context, tx *store.Tx, hits []operations.Hit) ([]operations.Hit, error) {
	blend := func(others []operations.Hit) { hits = operations.Blend(hits, others, r.top, r.floor) }
	if r.sample != nil {
		alike, err := tx.Alike(r.selection, r.sample.modality, r.sample.percept, r.top)
		blend(operations.Alike(alike, r.sample.modality))
		return hits, err
	}
	if r.Mode == ByWords || r.unprompted {
		return hits, nil
	}
	if r.Modality == Image || r.question.MayDescribe(hits) {
		described, err := r.described(ctx, tx)
		if errors.Is(err, ErrNoModel) {
			r.warning = fault.Warning(ctx, "pictures were searched by their captions alone", err)
		} else if err != nil {
			return nil, err
		}
		r.question.Yield(hits, described)
		blend(described)
	}
	for _, modality := range []string{Image, Audio} {
		for i := 0; r.question.Names(modality) && i < len(r.question.Dates); i++ {
			span := r.question.Dates[i]
			dated, err := tx.Alike(r.selection.Within(span.From, span.To), modality, nil, r.top)
			if err != nil {
				return nil, err
			}
			blend(operations.Dated(dated))
		}
	}
	return hits, nil
}

// described returns the pictures that look most like the query's words. Unless there are some, it loads no model.
func (r *recall) described(ctx context.Context, tx *store.Tx) ([]operations.Hit, error) {
	among, err := tx.Count(r.selection.With(memory.Facet{Field: memory.OfModality, Value: Image}))
	if among == 0 {
		return nil, err
	}
	pinned, err := tx.MediaModel(Image)
	if err != nil {
		return nil, err
	}
	model, err := r.shelf.viewer(ctx, fromCache, pinned)
	if err != nil {
		return nil, err
	}
	vector, err := model.Text(ctx, r.Text)
	if err != nil {
		return nil, err
	}
	// Twice as many, since a caption or a date may lift one from further down.
	alike, err := tx.Alike(r.selection, Image, store.PerceptOf(hub.Pictures, model.Fingerprint(), memory.Quantize(vector)), 2*r.top)
	return r.question.Described(alike, among, model.Logit), err
}

// longText is the size from which a text has several passages, at the least.
const longText = 400

// locate finds the passage that answers in each hit that is a recording of
// several sentences or, if the query asks for it, a long text.
func (r *recall) locate(tx *store.Tx, hits []operations.Hit) error {
	for _, h := range hits {
		m := r.found[h.ID]
		if timed := m.Spoken() && len(m.Media.Cues) > 1; r.vector.Code == nil || !timed && (!r.Passages || len(m.Text) < longText) {
			continue
		}
		passages, err := tx.Passages(m.ID)
		if err != nil {
			return err
		}
		if len(passages) == 0 || passages[len(passages)-1].End != len(m.Text) {
			return fmt.Errorf("%w: the passages of memory %d do not match its text", ErrDamaged, m.ID)
		}
		span := r.question.Locate(m, passages, r.vector)
		r.located[m.ID] = &span
	}
	return nil
}

package wire

import (
	"context"

	"github.com/cortext/cortext/cortext"
)

// Noted is the reply of feedback.
type Noted struct {
	IDs     []int64         `json:"ids"`
	Verdict cortext.Verdict `json:"verdict"`
}

// Feedback is the request of feedback.
type Feedback struct {
	Noted
	Filter
}

func feedback(ctx context.Context, e *cortext.Engine, r *Feedback) (Noted, error) {
	return r.Noted, e.Feedback(ctx, r.Filter.Filter, r.Verdict, r.IDs...)
}

func forget(ctx context.Context, e *cortext.Engine, r *ByIDs) (cortext.Forgotten, error) {
	return e.Forget(ctx, r.Filter.Filter, r.IDs...)
}

func forgetAll(ctx context.Context, e *cortext.Engine, f *Filter) (cortext.Forgotten, error) {
	return e.ForgetAll(ctx, f.Filter, nil)
}

// Unlink is the request of unlink.
type Unlink struct {
	Old int64 `json:"old"`
	New int64 `json:"new"`
	Filter
}

// Unlinked is the reply of unlink.
type Unlinked struct {
	New    int64 `json:"new"`
	Old    int64 `json:"old"`
	Undone bool  `json:"undone"`
}

func unlink(ctx context.Context, e *cortext.Engine, r *Unlink) (Unlinked, error) {
	return Unlinked{Old: r.Old, New: r.New, Undone: true}, e.Unlink(ctx, r.Filter.Filter, r.Old, r.New)
}

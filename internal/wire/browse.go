package wire

import (
	"context"
	"io"

	"github.com/cortext/cortext/cortext"
)

// ByID is a request for one memory, which the filter must select.
type ByID struct {
	ID int64 `json:"id"`
	Filter
}

// ByIDs is a request for some memories, which the filter must select.
type ByIDs struct {
	IDs []int64 `json:"ids"`
	Filter
}

// Memories is the reply of get and timeline.
type Memories struct {
	Memories []cortext.Memory `json:"memories"`
}

func get(ctx context.Context, e *cortext.Engine, r *ByIDs) (Memories, error) {
	found, err := e.Get(ctx, r.Filter.Filter, r.IDs...)
	return Memories{listOf(found)}, err
}

func original(ctx context.Context, e *cortext.Engine, r *ByID) (Stream, error) {
	return func(w io.Writer) error { return e.Original(ctx, r.Filter.Filter, r.ID, w) }, nil
}

// List is the request of list.
type List struct {
	Cursor string `json:"cursor,omitempty"`
	Limit  int    `json:"limit,omitempty"`
	Filter
}

func list(ctx context.Context, e *cortext.Engine, r *List) (cortext.Page, error) {
	return e.List(ctx, r.Filter.Filter, r.Cursor, r.Limit)
}

// DefaultAround is enough of a conversation to follow it.
const DefaultAround = 5

// Timeline is the request of timeline.
type Timeline struct {
	ByID
	Around *int `json:"around,omitempty"`
}

func timeline(ctx context.Context, e *cortext.Engine, r *Timeline) (Memories, error) {
	around := DefaultAround
	if r.Around != nil {
		around = *r.Around
	}
	found, err := e.Timeline(ctx, r.Filter.Filter, r.ID, around)
	return Memories{found}, err
}

func history(ctx context.Context, e *cortext.Engine, r *ByID) (cortext.History, error) {
	return e.History(ctx, r.Filter.Filter, r.ID)
}

func corrections(ctx context.Context, e *cortext.Engine, r *ByIDs) (cortext.History, error) {
	return e.Corrections(ctx, r.Filter.Filter, r.IDs...)
}

// Links is the reply of links.
type Links struct {
	Links []cortext.Link `json:"links"`
}

func links(ctx context.Context, e *cortext.Engine, r *ByID) (Links, error) {
	found, err := e.Links(ctx, r.Filter.Filter, r.ID)
	return Links{listOf(found)}, err
}

func facets(ctx context.Context, e *cortext.Engine, f *Filter) (map[string][]cortext.Count, error) {
	return e.Facets(ctx, f.Filter)
}

func stats(ctx context.Context, e *cortext.Engine, f *Filter) (cortext.Stats, error) {
	return e.Stats(ctx, f.Filter)
}

package main

import (
	"context"
	"io"
	"sync"

	"github.com/cortext/cortext/bucket"
)

// originals are the objects in the place that --originals names. It is opened
// on first use, so that a command that needs no original looks for no credentials.
type originals struct {
	place string

	mu     sync.Mutex
	bucket *bucket.Bucket
}

func (o *originals) use(ctx context.Context, fn func(*bucket.Bucket) error) error {
	o.mu.Lock()
	if o.bucket == nil {
		b, err := bucket.Open(ctx, o.place)
		if err != nil {
			o.mu.Unlock()
			return err
		}
		o.bucket = b
	}
	o.mu.Unlock()
	return fn(o.bucket)
}

func (o *originals) Put(ctx context.Context, name string, r io.Reader) error {
	return o.use(ctx, func(b *bucket.Bucket) error { return b.Put(ctx, name, r) })
}

func (o *originals) Get(ctx context.Context, name string) (r io.ReadCloser, err error) {
	err = o.use(ctx, func(b *bucket.Bucket) (err error) {
		r, err = b.Get(ctx, name)
		return err
	})
	return r, err
}

func (o *originals) Delete(ctx context.Context, name string) error {
	return o.use(ctx, func(b *bucket.Bucket) error { return b.Delete(ctx, name) })
}

package models

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/cortext/cortext/models/hub"
)

// memoised returns the size bytes that compute gives, keeping them in the cache under name if it can.
func memoised(ctx context.Context, cache hub.Cache, name string, size int, compute func() ([]byte, error)) ([]byte, error) {
	compute = sync.OnceValues(compute)
	path, err := derive(ctx, cache, name, compute)
	if err == nil {
		if data, err := os.ReadFile(path); err == nil && len(data) == size {
			return data, nil
		}
		_ = os.Remove(path) // the next process makes it again
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return compute()
}

// derive is [hub.Cache.Derive] for content that is made in memory.
func derive(ctx context.Context, cache hub.Cache, name string, content func() ([]byte, error)) (string, error) {
	return cache.Derive(ctx, name, func(w io.Writer) error {
		data, err := content()
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}

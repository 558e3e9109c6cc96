// Package ctxio lets a context end a long copy.
package ctxio

import (
	"context"
	"io"
)

// Reader returns a reader that fails once ctx has ended. It does not interrupt a read that is waiting.
func Reader(ctx context.Context, r io.Reader) io.Reader { return reader{ctx, r} }

type reader struct {
	ctx context.Context
	r   io.Reader
}

func (c reader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

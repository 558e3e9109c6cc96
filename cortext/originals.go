package cortext

import (
	"context"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Objects is a place for originals outside the store's file, each named STORE/HASH.
// STORE differs from store to store, so that several can share a place. HASH is the SHA-256
// in hexadecimal. An encrypted store seals its originals, and gives each a random HASH.
// One writer at a time calls Put and Delete.
//
//	Put(ctx, name, r) error     // returns once all of r is durable
//	Get(ctx, name) (io.ReadCloser, error)
//	Delete(ctx, name) error     // an object that is not there is no error
type Objects = store.Objects

// Original writes to w the picture or recording that a memory was made from,
// byte for byte.
func (e *Engine) Original(ctx context.Context, f Filter, id int64, w io.Writer) error {
	return e.use(ctx, f, func(s memory.Selection) error {
		var m *Memory
		err := e.store.Holding(s).View(ctx, func(tx *store.Tx) (err error) {
			m, err = one(tx, s, id)
			return err
		})
		if err != nil {
			return err
		}
		if !m.Media.Kept() {
			return memory.Invalid("memory %d has no picture or recording that was kept", id)
		}
		return e.store.In(m.Scope).Copy(ctx, w, m.Media.SHA256)
	})
}

package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
)

// chunkBytes bounds the memory that reading or writing an original takes.
const chunkBytes = 1 << 20

// chunks is the [Objects] in the store's own database. It writes in the transaction
// of the memory, so that neither is ever there without the other.
type chunks struct {
	tx    *Tx
	shard string
	// reading runs each read. Outside a transaction, it holds a connection for no longer than that.
	reading func(func(*Tx) error) error
}

func (c chunks) Put(_ context.Context, hash string, r io.Reader) error {
	for n := 0; ; n++ {
		chunk, err := io.ReadAll(io.LimitReader(r, chunkBytes))
		if err != nil || len(chunk) == 0 {
			return err
		}
		if err := c.tx.exec("INSERT INTO chunks (hash, shard, n, data) VALUES (?, ?, ?, ?)", hash, c.shard, n, chunk); err != nil {
			return err
		}
	}
}

func (c chunks) Delete(_ context.Context, hash string) error {
	return c.tx.exec("DELETE FROM chunks WHERE hash = ? AND shard = ?", hash, c.shard)
}

func (c chunks) Get(_ context.Context, hash string) (io.ReadCloser, error) {
	return io.NopCloser(&chunkReader{chunks: c, hash: hash}), nil
}

type chunkReader struct {
	chunks
	hash   string
	next   int
	unread []byte
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		err := r.reading(func(tx *Tx) error {
			return cmp.Or(tx.ctx.Err(), tx.row("SELECT data FROM chunks WHERE hash = ? AND n = ? AND shard = ?", r.hash, r.next, r.shard).Scan(&r.unread))
		})
		if errors.Is(err, sql.ErrNoRows) {
			return 0, io.EOF
		}
		if r.next++; err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

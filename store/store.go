// Package store keeps memories in a database that any number of processes may
// share: one SQLite file, or another [Backend].
//
// Start with [Open], then [Store.View] and [Store.Update]. Rows are the truth.
// The search index (package index) is derived from them, lives in the same
// database, and is brought up to date in the background; rows that it does not
// cover yet are indexed in memory by whoever searches.
package store

import (
	"context"
	"database/sql"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/seal"
)

// A Store is an open database, or one shard of it: see [Store.In]. It is safe for concurrent use.
type Store struct {
	*database
	shard string // "" for all
}

// A database is what the shards of a store share.
type database struct {
	backend  Backend
	db       *sql.DB
	sql      Dialect
	readOnly bool
	sizes    Sizes
	outside  Objects // nil if new originals are kept in the database

	writers turns
	views   viewCache
	indexer indexer
}

// Open opens the store at an address, which is a path or a URL. It creates the
// store if need be, and migrates it. What is not a store, or is from a newer
// version, is refused untouched. Zero sizes are the defaults. A key, unless
// it is nil, encrypts a new file, and must be that of one that exists.
func Open(ctx context.Context, address string, key *seal.Key, sizes Sizes) (*Store, error) {
	if !addr.IsURL(address) {
		return openFile(ctx, address, key, sizes)
	}
	backend, err := openURL(ctx, address, key, false)
	if err != nil {
		return nil, err
	}
	return newStore(backend, sizes, false), nil
}

// OpenReadOnly opens a store that exists, and never writes to it. It sees what others write.
func OpenReadOnly(ctx context.Context, address string, key *seal.Key, sizes Sizes) (*Store, error) {
	if !addr.IsURL(address) {
		return openFileReadOnly(ctx, address, key, sizes)
	}
	backend, err := openURL(ctx, address, key, true)
	if err != nil {
		return nil, err
	}
	return newStore(backend, sizes, true), nil
}

func newStore(backend Backend, sizes Sizes, readOnly bool) *Store {
	return &Store{database: &database{
		backend: backend, db: backend.DB(), sql: backend.Dialect(),
		readOnly: readOnly, sizes: sizes.orDefault(), writers: newTurns(backend.DB().Stats().MaxOpenConnections),
	}}
}

// Close lets the indexer finish and closes the database. No other call may be running.
func (s *Store) Close() error {
	s.indexer.running.Wait()
	return s.db.Close()
}

// Size returns the number of bytes that the whole store takes up, or 0 if that is unknown.
func (s *Store) Size(ctx context.Context) int64 { return s.backend.Size(ctx) }

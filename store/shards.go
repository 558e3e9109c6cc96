package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// A database that is shared by many keeps each top-level scope as a shard, with
// its own writer, index and counters. No row refers to a row of another shard.
// IDs are unique across shards, but are committed in order only within one.
// A file is a single shard, named "".

// In returns the part of the store that holds some scopes: their shard if they
// share one, and otherwise all. Its writers wait for no other shard's, and its
// searches read no other's index. The caller must keep to those scopes.
func (s *Store) In(scopes ...string) *Store {
	if !s.sql.Sharded {
		return s
	}
	if len(scopes) == 0 || slices.ContainsFunc(scopes, func(scope string) bool { return s.shardOf(scope) != s.shardOf(scopes[0]) }) {
		return &Store{database: s.database}
	}
	return &Store{s.database, s.shardOf(scopes[0])}
}

// Holding is [Store.In] for the scopes of a selection.
func (s *Store) Holding(selection memory.Selection) *Store {
	if len(selection.Clauses) == 0 || selection.Clauses[0][0].Field > memory.UnderScope {
		return s.In()
	}
	return s.In(selection.Clauses[0][0].Value) // any others lie above it
}

// shardOf is "" for the root.
func (d *database) shardOf(scope string) string {
	if !d.sql.Sharded {
		return ""
	}
	top, _, _ := strings.Cut(scope, "/")
	return top
}

// Apart returns scopes that together cover one, and that each lie in one shard.
func (s *Store) Apart(ctx context.Context, scope string) (scopes []string, err error) {
	if !s.sql.Sharded || scope != memory.Root {
		return []string{scope}, nil
	}
	err = s.View(ctx, func(tx *Tx) error {
		scopes, err = collect(tx, column[string], "SELECT shard FROM shards ORDER BY shard")
		return err
	})
	return scopes, err
}

// spansShards reports whether the transaction covers more than one shard.
func (tx *Tx) spansShards() bool { return tx.sql.Sharded && tx.shard == "" }

// own returns a condition that is true of a row in the transaction's shards. Its argument is tx.shard.
func (tx *Tx) own(parameter string) string {
	if tx.spansShards() {
		return parameter + " = ''"
	}
	return "shard = " + parameter
}

// onConflict begins the clause that updates the row with the same primary key.
func (tx *Tx) onConflict(key string) string {
	if tx.sql.Sharded {
		key += ", shard"
	}
	return " ON CONFLICT (" + key + ") DO UPDATE SET "
}

// state is what a transaction reads first: the row of the state table, that of its shard, and what the shard holds.
type state struct {
	Model
	salt, era               string
	layout, epoch, unerased int64
	lastID                  int64
	hasMedia, hasDocuments  bool
	hasAliases, hasRemotes  bool
}

// follows reports whether s has the history of an earlier state. If not, its counters and IDs may have gone back.
func (s *state) follows(earlier state) bool { return s.era == earlier.era && s.salt == earlier.salt }

// stateColumns are those of a state, from the tables state and shards s, given the condition on a row's
// shard. Across shards there are no counters and no last ID, since there is no index.
func (tx *Tx) stateColumns(own string) string {
	return "model, fingerprint, dimensions, salt, " + tx.sql.Era + `, coalesce(s.layout, 0), coalesce(s.epoch, 0), coalesce(s.unerased, 0),
		(SELECT coalesce(max(id), 0) FROM memories WHERE shard = s.shard), EXISTS (SELECT 1 FROM media WHERE ` + own + `),
		EXISTS (SELECT 1 ` + fromPassages + " AND " + own + "), EXISTS (SELECT 1 " + fromAliases + " AND " + own + "), EXISTS (SELECT 1 FROM remotes)"
}

func (s *state) fields() []any {
	return []any{
		&s.Name, &s.Fingerprint, &s.Dimensions, &s.salt, &s.era, &s.layout, &s.epoch, &s.unerased,
		&s.lastID, &s.hasMedia, &s.hasDocuments, &s.hasAliases, &s.hasRemotes,
	}
}

func (tx *Tx) readState() error {
	return tx.row("SELECT "+tx.stateColumns(tx.own("?1"))+" FROM state LEFT JOIN shards s ON s.shard = ?1", tx.shard).Scan(tx.state.fields()...)
}

// shards returns the transaction, narrowed to each of its shards in turn.
func (tx *Tx) shards() ([]*Tx, error) {
	if !tx.spansShards() {
		return []*Tx{tx}, nil
	}
	return collect(tx, func(rows *sql.Rows) (*Tx, error) {
		part := *tx
		return &part, rows.Scan(append(part.state.fields(), &part.shard)...)
	}, "SELECT "+tx.stateColumns("shard = s.shard")+", s.shard FROM state, shards s ORDER BY s.shard")
}

// byShard sorts the IDs of stored memories into their shards, each in order.
func (tx *Tx) byShard(ids []int64) (map[string][]int64, error) {
	if !tx.spansShards() {
		return map[string][]int64{tx.shard: slices.Sorted(slices.Values(ids))}, nil
	}
	parts := map[string][]int64{}
	return parts, tx.each(func(rows *sql.Rows) error {
		var shard string
		var id int64
		err := rows.Scan(&shard, &id)
		parts[shard] = append(parts[shard], id)
		return err
	}, "SELECT m.shard, m.id "+tx.fromIDs()+"ORDER BY m.id", idList(ids))
}

// grow returns the shard of a scope that is about to get a memory, and founds it if need be.
func (tx *Tx) grow(scope string) (shard string, err error) {
	switch shard = tx.shardOf(scope); {
	case shard != cmp.Or(tx.shard, shard):
		return "", fmt.Errorf("scope %q lies outside the transaction's shard", scope)
	case !tx.grown[shard] && (tx.spansShards() || tx.state.lastID == 0):
		err = tx.exec("INSERT INTO shards (shard) VALUES (?) ON CONFLICT DO NOTHING", shard)
	}
	tx.grown[shard] = true
	return shard, err
}

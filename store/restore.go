package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// A File is one that has been indexed.
type File struct {
	Scope   string `json:"scope"`
	Path    string `json:"path"`
	Folder  string `json:"folder"`
	Version string `json:"version"`
}

// Files calls fn, which must not use the transaction, with those of a selection that names only scopes.
func (tx *Tx) Files(s memory.Selection, fn func(File) error) error {
	condition, args := tx.where(s)
	return tx.each(func(rows *sql.Rows) error {
		var f File
		if err := rows.Scan(&f.Scope, &f.Path, &f.Folder, &f.Version); err != nil {
			return err
		}
		return fn(f)
	}, "SELECT m.scope, m.path, m.folder, m.stamp FROM documents m WHERE "+condition+" ORDER BY m.scope, m.path", args...)
}

// IDsByUID returns those of the selected memories.
func (tx *Tx) IDsByUID(s memory.Selection) (map[string]int64, error) {
	condition, args := tx.where(s)
	ids := map[string]int64{}
	return ids, tx.slow().each(func(rows *sql.Rows) error {
		var uid []byte
		var id int64
		err := rows.Scan(&uid, &id)
		ids[hex.EncodeToString(uid)] = id
		return err
	}, "SELECT m.uid, m.id FROM memories m WHERE "+condition, args...)
}

// Refill deletes all of a selection that names only scopes, with no tombstones,
// and calls fill to insert what takes its place. It then forgets the memories that
// fill returns, which need no passages. A store that was emptied is free to take other models.
// The transaction must have the whole store, and leaves the old bytes to [Store.Erase].
func (tx *Tx) Refill(s memory.Selection, fill func() (doomed []int64, err error)) error {
	if s.IsAll() && !tx.sql.Remote {
		if err := tx.requireSoundFile(); err != nil {
			return err
		}
	}
	old, err := tx.IDs(s)
	if err != nil {
		return err
	}
	err = tx.rewrite(old, true, func() error {
		if err := tx.clear(s, old); err != nil {
			return err
		}
		doomed, err := fill()
		for i := 0; err == nil && i < len(doomed); i++ {
			err = tx.deleteOne(doomed[i])
		}
		if err != nil {
			return err
		}
		return cmp.Or(tx.sweep(false), tx.slow().exec(chainAll))
	})
	if err != nil {
		return err
	}
	shards, err := tx.shards()
	for _, shard := range shards {
		if err == nil && tx.grown[shard.shard] {
			err = shard.indexAll(tx.sizes.Tail) // so that no reader has to index them in memory
		}
	}
	return err
}

// requireSoundFile finds damage in pages that replacing every row would not happen to touch.
func (tx *Tx) requireSoundFile() error {
	for _, query := range tx.sql.Checks {
		if faults, err := collect(tx.slow(), column[string], query+" LIMIT 1"); err != nil {
			return err
		} else if len(faults) > 0 {
			return fmt.Errorf("%w: %s", memory.ErrDamaged, faults[0])
		}
	}
	return nil
}

func (tx *Tx) clear(s memory.Selection, ids []int64) error {
	for _, id := range ids {
		if err := tx.deletePassages(id); err != nil {
			return err
		}
		if err := tx.exec("DELETE FROM memories WHERE id = ?", id); err != nil {
			return err
		}
	}
	condition, args := tx.where(s)
	if err := tx.exec("DELETE FROM documents AS m WHERE "+condition, args...); err != nil {
		return err
	}
	// IDs will come back without their mentions, and the next sync is to fetch what has gone.
	if err := cmp.Or(tx.exec("DELETE FROM passes"), tx.ResetSync()); err != nil {
		return err
	}
	var others bool
	if err := tx.row("SELECT EXISTS (SELECT 1 FROM memories)").Scan(&others); others || err != nil {
		return err
	}
	return cmp.Or(tx.exec("DELETE FROM blocks; DELETE FROM segments; DELETE FROM passages; DELETE FROM parts"), tx.Pin(Model{}))
}

// Reinsert is [Tx.Insert] within [Tx.Refill], for a memory that takes back the ID that it had.
func (tx *Tx) Reinsert(r *Record, passages []memory.Passage) error {
	return tx.insert(r, passages, "CAST(?1 AS BIGINT)")
}

// KeepAgain stores a verified original for some scopes. Unlike [Tx.Keep], it
// writes over any copy that the store has, which may be damaged or lost.
func (tx *Tx) KeepAgain(scopes []string, hash string, r io.Reader) error {
	shards := map[string]bool{}
	for _, scope := range scopes {
		shards[tx.shardOf(scope)] = true
	}
	var first string
	for i, shard := range slices.Sorted(maps.Keys(shards)) {
		p, err := tx.claim(hash, shard)
		if err != nil {
			return err
		}
		inside := chunks{tx: tx, shard: shard}
		objects, err := tx.objects(p, inside)
		switch err = cmp.Or(err, inside.Delete(tx.ctx, hash)); {
		case err != nil:
		case i == 0:
			first, err = shard, objects.Put(tx.ctx, hash, r)
		case !p.outside:
			err = tx.exec("INSERT INTO chunks (hash, shard, n, data) SELECT hash, ?, n, data FROM chunks WHERE hash = ? AND shard = ?", shard, hash, first)
		}
		if err != nil {
			return fmt.Errorf("keep the original %.12s: %w", hash, err)
		}
	}
	return nil
}

// Lack lets memories of some scopes have an original whose content is lost. Any copy that the store has stays.
func (tx *Tx) Lack(scopes []string, hash string) (err error) {
	for _, scope := range scopes {
		p := tx.newPayload(hash, tx.shardOf(scope))
		err = cmp.Or(err, tx.exec(insertPayload+" ON CONFLICT DO NOTHING", p.values()...))
	}
	return err
}

// claim returns the row of an original that is about to be written. One that lies
// outside keeps its place, since an object that no row knows of would never be erased.
func (tx *Tx) claim(hash, shard string) (payload, error) {
	p := tx.newPayload(hash, shard)
	err := tx.exec(insertPayload+tx.onConflict("hash")+
		"outside = excluded.outside, secret = excluded.secret WHERE NOT payloads.outside", p.values()...)
	if err != nil {
		return p, err
	}
	err = tx.row("SELECT outside, secret FROM payloads WHERE hash = ? AND shard = ?", hash, shard).Scan(&p.outside, &p.secret)
	return p, err
}

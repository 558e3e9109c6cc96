package store

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cortext/cortext/internal/memory"
)

// Pseudonym returns a number that stands for a name in this store alone.
func (tx *Tx) Pseudonym(name string) int64 {
	return int64(binary.LittleEndian.Uint64(tx.salted(name)))
}

// Loop reads the state of a scope's control loop. It leaves state alone if there is none.
func (tx *Tx) Loop(scope string, state any) error {
	var data []byte
	switch err := tx.row("SELECT state FROM loops WHERE scope = ?", tx.Pseudonym(scope)).Scan(&data); {
	case errors.Is(err, sql.ErrNoRows):
		return nil
	case err != nil:
		return err
	}
	if err := json.Unmarshal(data, state); err != nil {
		return fmt.Errorf("%w: the state of the control loop: %w", memory.ErrDamaged, err)
	}
	return nil
}

// SetLoop replaces the state of a scope's control loop, which must hold no text.
func (tx *Tx) SetLoop(scope string, state any) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return tx.exec("INSERT INTO loops (scope, shard, state) VALUES (?, ?, ?)"+tx.onConflict("scope")+"state = excluded.state",
		tx.Pseudonym(scope), tx.shardOf(scope), string(data))
}

// Grouped returns the ID up to which consolidation has grouped the memories of a scope.
func (tx *Tx) Grouped(scope string) (int64, error) { return tx.passed(scope, "") }

// Ungrouped counts the selected memories, passages of files aside, and those that have come since
// the last pass over a scope. It must not follow a write in one transaction.
func (tx *Tx) Ungrouped(scope string, s memory.Selection) (size, fresh int, err error) {
	shards, err := tx.shards()
	for i := 0; err == nil && i < len(shards); i++ {
		if tx.spansShards() { // a pass over the whole store is one over each shard
			scope = shards[i].shard
		}
		stated := shards[i].Stated(s)
		all, allErr := shards[i].Count(stated)
		last, lastErr := tx.Grouped(scope)
		stated.BeforeID = last + 1
		seen, seenErr := shards[i].Count(stated)
		size, fresh, err = size+all, fresh+all-seen, cmp.Or(allErr, lastErr, seenErr)
	}
	return size, fresh, err
}

// passed returns the ID up to which a stage has been through a scope.
func (tx *Tx) passed(scope, stage string) (id int64, err error) {
	covering := []int64{tx.Pseudonym(memory.Root + stage)}
	for above := range memory.Lineage(scope) {
		covering = append(covering, tx.Pseudonym(above+stage))
	}
	err = tx.row("SELECT coalesce(max(last_id), 0) FROM passes WHERE scope "+tx.inIDs(), idList(covering)).Scan(&id)
	return id, err
}

// SetGrouped notes that a scope and those below it are grouped up to an ID. It must lie in one shard: see [Store.Apart].
func (tx *Tx) SetGrouped(scope string, id int64) error { return tx.setPassed(scope, "", id) }

func (tx *Tx) setPassed(scope, stage string, id int64) error {
	return tx.exec("INSERT INTO passes (scope, shard, last_id) VALUES (?, ?, ?)"+tx.onConflict("scope")+
		"last_id = excluded.last_id WHERE excluded.last_id > passes.last_id", tx.Pseudonym(scope+stage), tx.shardOf(scope), id)
}

// After returns the IDs of the selected memories that were written after one, in order.
func (tx *Tx) After(s memory.Selection, id int64) ([]int64, error) {
	return tx.after(s, id, "true")
}

func (tx *Tx) after(s memory.Selection, id int64, narrowed string) ([]int64, error) {
	condition, args := tx.filter(s, tx.shard, id)
	return collect(tx.slow(), column[int64], "SELECT m.id FROM memories m NOT INDEXED WHERE "+condition+" AND "+tx.own("?")+
		" AND m.id > ? AND "+narrowed+" ORDER BY m.id", args...)
}

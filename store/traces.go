package store

import (
	"cmp"
	"database/sql"

	"github.com/cortext/cortext/internal/memory"
)

// useColumns are the fields of a [memory.Use], from uses u on the right of a left join.
const useColumns = "coalesce(u.strength, 0), coalesce(u.time, 0), coalesce(u.count, 0)"

// Traces returns the traces of those of the IDs that have any.
func (tx *Tx) Traces(ids []int64) (map[int64]memory.Trace, error) {
	const linked = "(EXISTS (SELECT 1 FROM links WHERE older = value) OR EXISTS (SELECT 1 FROM links WHERE newer = value))"
	traces := map[int64]memory.Trace{}
	return traces, tx.each(func(rows *sql.Rows) error {
		var id int64
		var t memory.Trace
		err := rows.Scan(&id, &t.Strength, &t.Time, &t.Count, &t.Family, &t.Linked)
		traces[id] = t
		return err
	}, "SELECT value, "+useColumns+", coalesce(f.family, 0), "+linked+" FROM "+tx.sql.IDs+` LEFT JOIN uses u ON u.id = value
		LEFT JOIN families f ON f.id = value WHERE u.id IS NOT NULL OR f.id IS NOT NULL OR `+linked, idList(ids))
}

// SetUse replaces the feedback on a memory, unless it is gone.
func (tx *Tx) SetUse(id int64, u memory.Use) error {
	err := tx.exec("INSERT INTO uses (id, shard, strength, time, count) SELECT id, shard, ?, ?, ? FROM memories WHERE id = ?"+
		tx.onConflict("id")+"strength = excluded.strength, time = excluded.time, count = excluded.count", u.Strength, u.Time, u.Count, id)
	return cmp.Or(err, tx.touch(id))
}

// Evictable returns the memories of exactly one scope that are natural and at
// neither end of a correction, either those that were overheard or the others,
// in chronological order, with any feedback on them.
func (tx *Tx) Evictable(scope string, overheard bool) (ids []int64, uses map[int64]memory.Use, err error) {
	uses = map[int64]memory.Use{}
	ids, err = collect(tx.slow(), func(rows *sql.Rows) (id int64, err error) {
		var u memory.Use
		if err = rows.Scan(&id, &u.Strength, &u.Time, &u.Count); u != (memory.Use{}) {
			uses[id] = u
		}
		return id, err
	}, `SELECT m.id, `+useColumns+` FROM memories m LEFT JOIN uses u USING (id) WHERE m.scope = ? AND m.gated AND m.overheard = ?
		AND NOT EXISTS (SELECT 1 FROM edges WHERE (old = m.id OR new = m.id) AND NOT undone) ORDER BY m.time, m.id`, scope, overheard)
	return ids, uses, err
}

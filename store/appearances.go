package store

import "database/sql"

// Appearances count the packets that retrieved a memory, and those that raised it in an interrupt.
type Appearances struct{ Retrieved, Raised int }

// Appear adds to the counts of those of the memories that are not gone.
func (tx *Tx) Appear(more Appearances, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	return tx.exec("INSERT INTO appearances (id, shard, retrieved, raised) SELECT m.id, m.shard, count(*) * ?, count(*) * ? "+tx.fromIDs()+"GROUP BY m.id, m.shard"+
		tx.onConflict("id")+"retrieved = appearances.retrieved + excluded.retrieved, raised = appearances.raised + excluded.raised",
		more.Retrieved, more.Raised, idList(ids))
}

// Appearances returns the counts of those of the IDs that have any.
func (tx *Tx) Appearances(ids []int64) (map[int64]Appearances, error) {
	counts := map[int64]Appearances{}
	return counts, tx.each(func(rows *sql.Rows) error {
		var id int64
		var a Appearances
		err := rows.Scan(&id, &a.Retrieved, &a.Raised)
		counts[id] = a
		return err
	}, "SELECT a.id, retrieved, raised FROM "+tx.sql.IDs+" CROSS JOIN appearances a ON a.id = value", idList(ids))
}

package store

import "database/sql"

// Appearances count the packets that retrieved a memory, and those that raised it in an interrupt.
type Appearances struct{ Retrieved, Raised int }

// Appear adds to the counts of those of the memories that are not gone.
func (tx *Tx) Appear(more Appearances, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	return tx.exec(`INSERT INTO appearances SELECT m.id, ?, ? FROM json_each(?) CROSS JOIN memories m WHERE m.id = value
		ON CONFLICT DO UPDATE SET retrieved = retrieved + excluded.retrieved, raised = raised + excluded.raised`,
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
	}, "SELECT a.id, retrieved, raised FROM json_each(?) CROSS JOIN appearances a WHERE a.id = value", idList(ids))
}

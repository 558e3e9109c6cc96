package store

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A Count says how many memories have a value.
type Count struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// Counts returns the values of a field among the selected memories, the
// commonest first. The field is a column, or [memory.Tagged].
func (tx *Tx) Counts(s memory.Selection, field memory.Field) ([]Count, error) {
	value, from := "m."+columnOf[min(field, memory.OfModality)], "memories m"
	if field == memory.Tagged {
		value, from = "tag.value", "memories m, "+fmt.Sprintf(tx.sql.Strings, "m.tags")+" tag"
	}
	condition, args := tx.where(s)
	return collect(tx.slow(), func(rows *sql.Rows) (c Count, err error) {
		err = rows.Scan(&c.Value, &c.Count)
		return c, err
	}, "SELECT "+value+", count(*) FROM "+from+" WHERE "+value+" <> '' AND "+condition+" GROUP BY 1 ORDER BY 2 DESC, 1", args...)
}

// Totals sum up a selection.
type Totals struct {
	Memories   int64 `json:"memories"`
	Superseded int64 `json:"superseded"`
	// Unrevised memories have yet to be seen by the revision judge.
	Unrevised int64 `json:"unrevised"`
	// Pending pictures and recordings have yet to be seen by their model.
	Pending   int64     `json:"pending"`
	Scopes    int64     `json:"scopes"`
	TextBytes int64     `json:"text_bytes"`
	Earliest  time.Time `json:"earliest,omitzero"`
	Latest    time.Time `json:"latest,omitzero"`
}

// Totals sums up the selected memories.
func (tx *Tx) Totals(s memory.Selection) (t Totals, err error) {
	condition, args := tx.where(s)
	var earliest, latest sql.Null[int64]
	err = tx.slow().row(`SELECT count(*),
			count(*) FILTER (WHERE `+isSuperseded+`),
			count(*) FILTER (WHERE `+isUnrevised+`), count(*) FILTER (WHERE `+isPending+`),
			count(DISTINCT m.scope), coalesce(sum(`+tx.sql.TextBytes+`), 0), min(m.time), max(m.time)
		FROM memories m WHERE `+condition, args...,
	).Scan(&t.Memories, &t.Superseded, &t.Unrevised, &t.Pending, &t.Scopes, &t.TextBytes, &earliest, &latest)
	if t.Memories > 0 {
		t.Earliest, t.Latest = timeOf(earliest.V, 0), timeOf(latest.V, 0)
	}
	return t, err
}

package store

import (
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// successor is the ID of the earliest memory that supersedes m, or NULL.
const successor = `(SELECT e.new FROM edges e JOIN memories n ON n.id = e.new
	WHERE e.old = m.id AND NOT e.undone ORDER BY n.time, n.uid LIMIT 1)`

// selectMemory begins a query whose rows scanMemory reads.
const selectMemory = `SELECT m.id, m.uid, m.scope, m.key, m.time, m.zone, m.source, m.speaker, m.session,
	m.kind, m.modality, m.unit, m.gated, m.overheard, m.tags, m.meta, m.media, m.text, coalesce(` + successor + `, 0) `

// fromIDs is the memories m whose IDs are in an idList.
func (tx *Tx) fromIDs() string {
	return "FROM " + tx.sql.IDs + " CROSS JOIN memories m ON m.id = wanted.value "
}

// inIDs is true of a value that is in an idList.
func (tx *Tx) inIDs() string { return "IN (SELECT value FROM " + tx.sql.IDs + ")" }

func scanMemory(rows *sql.Rows) (m memory.Memory, err error) {
	var uid, tags, meta, media []byte
	var micros, zone int64
	err = rows.Scan(&m.ID, &uid, &m.Scope, &m.Key, &micros, &zone, &m.Source, &m.Speaker, &m.Session,
		&m.Kind, &m.Modality, &m.Unit, &m.Natural, &m.Overheard, &tags, &meta, &media, &m.Text, &m.SupersededBy)
	if err != nil {
		return m, err
	}
	m.UID, m.Time = hex.EncodeToString(uid), timeOf(micros, zone)
	if tags != nil {
		err = json.Unmarshal(tags, &m.Tags)
	}
	if meta != nil && err == nil {
		err = json.Unmarshal(meta, &m.Meta)
	}
	if media != nil && err == nil {
		err = json.Unmarshal(media, &m.Media)
	}
	if err != nil {
		return m, fmt.Errorf("%w: the tags, meta or media of memory %d: %w", memory.ErrDamaged, m.ID, err)
	}
	return m, nil
}

func timeOf(micros, zone int64) time.Time {
	if zone == 0 {
		return time.UnixMicro(micros).UTC()
	}
	return time.UnixMicro(micros).In(time.FixedZone("", int(zone)))
}

// Memories returns those of the IDs that are selected, in the order given.
func (tx *Tx) Memories(s memory.Selection, ids ...int64) ([]memory.Memory, error) {
	condition, args := tx.filter(s)
	return collect(tx, scanMemory, selectMemory+tx.fromIDs()+"WHERE "+condition+tx.sql.InOrder, append([]any{idList(ids)}, args...)...)
}

// Present returns those of the IDs that are selected, in the order given.
func (tx *Tx) Present(s memory.Selection, ids ...int64) ([]int64, error) {
	condition, args := tx.filter(s)
	return collect(tx, column[int64], "SELECT m.id "+tx.fromIDs()+"WHERE "+condition+tx.sql.InOrder, append([]any{idList(ids)}, args...)...)
}

// IDs returns the IDs of the selected memories, in order.
func (tx *Tx) IDs(s memory.Selection) ([]int64, error) {
	condition, args := tx.where(s)
	return collect(tx.slow(), column[int64], "SELECT m.id FROM memories m WHERE "+condition+" ORDER BY m.id", args...)
}

// LastSaid returns the time of the latest memory of exactly one scope, or the Unix epoch if it has none.
func (tx *Tx) LastSaid(scope string) (time.Time, error) {
	var micros int64
	err := tx.row("SELECT coalesce(max(time), 0) FROM memories WHERE scope = ?", scope).Scan(&micros)
	return time.UnixMicro(micros), err
}

// A Moment is a place in the chronological order of memories.
type Moment struct{ Micros, ID int64 }

// MomentOf returns the place of m.
func MomentOf(m memory.Memory) Moment { return Moment{m.Time.UnixMicro(), m.ID} }

// A Direction leads through time.
type Direction bool

// The directions.
const (
	Earlier Direction = false
	Later   Direction = true
)

// beyond returns the end of a query for the memories m on one side of a
// moment, the nearest first. Its arguments are the moment and a limit.
func (d Direction) beyond() string {
	if d == Later {
		return " AND (m.time, m.id) > (?, ?) ORDER BY m.time, m.id" + atMost
	}
	return " AND (m.time, m.id) < (?, ?) ORDER BY m.time DESC, m.id DESC" + atMost
}

// Beyond returns up to limit selected memories on one side of a moment, the nearest first.
func (tx *Tx) Beyond(s memory.Selection, from Moment, d Direction, limit int) ([]memory.Memory, error) {
	parts, err := tx.byScope(s)
	if err != nil {
		return nil, err
	}
	// Sorting IDs, and only then reading rows, keeps texts out of the sorter.
	var queries []string
	var args []any
	for _, part := range parts {
		condition, more := tx.where(part, from.Micros, from.ID, limit)
		queries = append(queries, "SELECT * FROM (SELECT m.time, m.id FROM memories m WHERE "+condition+d.beyond()+") part")
		args = append(args, more...)
	}
	ids, err := collect(tx.slow(), column[int64], "SELECT m.id FROM ("+strings.Join(queries, " UNION ALL ")+") m WHERE true"+d.beyond(),
		append(args, from.Micros, from.ID, limit)...)
	if err != nil {
		return nil, err
	}
	return tx.Memories(memory.Selection{}, ids...)
}

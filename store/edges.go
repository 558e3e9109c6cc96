package store

import (
	"cmp"
	"database/sql"
	"fmt"

	"github.com/cortext/cortext/internal/memory"
)

const selectEdge = "SELECT e.old, e.new, e.origin, e.confidence, e.undone "

func scanEdge(rows *sql.Rows) (e memory.Edge, err error) {
	err = rows.Scan(&e.Old, &e.New, &e.Origin, &e.Confidence, &e.Undone)
	return e, err
}

// assistant is the speaker, in lower case, of whom [memory.Memory.ByAssistant] holds.
const assistant = "'" + memory.Assistant + "'"

const insertEdge = "INSERT INTO edges (old, new, shard, origin, confidence, undone) "

// joinable is true when memories o and n may have an edge from o to n.
const joinable = "o.scope = n.scope AND (o.time, o.uid) < (n.time, n.uid) AND o.overheard >= n.overheard" +
	" AND '" + memory.KindPassage + "' NOT IN (o.kind, n.kind)" +
	" AND (lower(o.speaker) = " + assistant + " OR lower(n.speaker) <> " + assistant + ")"

// Link adds an edge and reports whether that changed anything. It adds none
// between memories that are gone, lie in different scopes or are in the wrong
// order, nor from a person's to an assistant's, nor to one that was overheard from
// one that was not. An edge that exists can be undone, or confirmed (a key's by the
// judge, either by a caller), but an undone one never comes back.
func (tx *Tx) Link(e memory.Edge) (bool, error) {
	changed, err := tx.changed(insertEdge+"SELECT o.id, n.id, o.shard, ?, ?, ? FROM memories o, memories n WHERE o.id = ? AND n.id = ? AND "+joinable+
		tx.onConflict("old, new")+`origin = excluded.origin, confidence = excluded.confidence, undone = excluded.undone
		WHERE excluded.undone > edges.undone
			OR (excluded.undone = edges.undone AND edges.origin <> 'caller' AND excluded.origin NOT IN ('key', edges.origin))`,
		string(e.Origin), e.Confidence, e.Undone, e.Old, e.New)
	if changed && (e.Undone || e.Origin != memory.ByKey) {
		err = tx.touch(e.Old, e.New)
	}
	return changed, err
}

// Unlink undoes an edge for good.
func (tx *Tx) Unlink(older, newer int64) error {
	changed, err := tx.changed("UPDATE edges SET undone = true WHERE old = ? AND new = ?", older, newer)
	if err == nil && !changed {
		return fmt.Errorf("edge from memory %d to memory %d: %w", older, newer, memory.ErrNotFound)
	}
	return cmp.Or(err, tx.touch(older, newer))
}

func (tx *Tx) changed(query string, args ...any) (bool, error) {
	result, err := tx.conn.ExecContext(tx.running, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// Edges returns the edges from and to a memory, undone ones included.
func (tx *Tx) Edges(id int64) ([]memory.Edge, error) {
	return collect(tx, scanEdge, selectEdge+"FROM edges e WHERE e.old = ?1 OR e.new = ?1 ORDER BY e.old, e.new", id)
}

// Successors returns the selected memories that supersede one, directly or
// through others, the latest first.
func (tx *Tx) Successors(s memory.Selection, id int64) ([]memory.Stub, error) {
	condition, args := tx.filter(s)
	return collect(tx, scanStub, `
		WITH RECURSIVE later (id) AS (
			SELECT new FROM edges WHERE old = ? AND NOT undone
			UNION SELECT new FROM later JOIN edges ON old = id AND NOT undone)
		`+selectStub+`FROM later CROSS JOIN memories m USING (id) WHERE `+condition+` ORDER BY m.time DESC, m.uid DESC`,
		append([]any{id}, args...)...)
}

// Lineage returns the edges that lead to a memory and from it, however far.
func (tx *Tx) Lineage(id int64) ([]memory.Edge, error) {
	return collect(tx, scanEdge, `
		WITH RECURSIVE
			later (id) AS (SELECT CAST(?1 AS BIGINT) UNION SELECT new FROM later JOIN edges ON old = id AND NOT undone),
			earlier (id) AS (SELECT CAST(?1 AS BIGINT) UNION SELECT old FROM earlier JOIN edges ON new = id AND NOT undone)
		`+selectEdge+`FROM later CROSS JOIN edges e ON e.old = id AND NOT e.undone
		UNION `+selectEdge+`FROM earlier CROSS JOIN edges e ON e.new = id AND NOT e.undone ORDER BY 1, 2`, id)
}

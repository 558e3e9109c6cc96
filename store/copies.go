package store

import (
	"database/sql"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/memory"
)

// digest finds identical memories through an index. Its upper half depends on the
// content alone and its lower half on who said it where. Equal digests are only a
// hint: every query also compares the columns themselves.
func digest(m *memory.Memory) int64 {
	return int64(xxhash.Sum64String(m.Text+m.Exhibit())<<32 | xxhash.Sum64String(m.Scope+"\x00"+m.Speaker)>>32)
}

// exhibit is [memory.Memory.Exhibit] of m.
const exhibit = "CASE WHEN m.media IS NULL OR m.modality = 'text' OR m.media -> 'cues' IS NOT NULL THEN '' ELSE m.media ->> 'sha256' END"

// wordedAs is true of the memories m that have the content, speaker and scope of one. See also [Tx.filter].
const wordedAs = "m.digest = ? AND (m.scope = ?) IS TRUE AND m.speaker = ? AND m.text = ? AND " + exhibit + " = ?"

func wordingArgs(m *memory.Memory) []any {
	return []any{digest(m), m.Scope, m.Speaker, m.Text, m.Exhibit()}
}

// twinOf is true of those that also have its [memory.Memory.Standing]. For the casts, see atMost.
const twinOf = wordedAs + " AND m.overheard = CAST(? AS BOOLEAN) AND (m.kind = '" + memory.KindPassage + "') = CAST(? AS BOOLEAN)" +
	" AND CASE WHEN m.kind = '" + memory.KindPassage + "' AND m.meta -> 'symbols' IS NOT NULL THEN m.meta ->> 'path' ELSE '' END = ?"

func twinArgs(m *memory.Memory, more ...any) []any {
	return slices.Concat(wordingArgs(m), []any{m.Overheard, m.IsPassage(), m.Home()}, more)
}

// Repeated returns those of the IDs whose memories may have twins.
func (tx *Tx) Repeated(ids []int64) ([]int64, error) {
	return collect(tx, column[int64], "SELECT m.id "+tx.fromIDs()+
		"WHERE EXISTS (SELECT 1 FROM memories t WHERE t.digest = m.digest AND t.id <> m.id)"+tx.sql.InOrder, idList(ids))
}

// Twins returns the selected memories that are twins of m, m among
// them, and those of a family unless it is 0, in chronological order.
func (tx *Tx) Twins(s memory.Selection, m *memory.Memory, family int64) ([]memory.Stub, error) {
	condition, args := tx.filter(s)
	return collect(tx, scanStub, selectStub+`FROM (
			SELECT m.id FROM memories m INDEXED BY memories_by_digest WHERE `+twinOf+`
			UNION SELECT id FROM families WHERE family = CAST(? AS BIGINT)) twins
		CROSS JOIN memories m USING (id) WHERE `+condition+" ORDER BY m.time, m.id", twinArgs(m, append([]any{family}, args...)...)...)
}

// SaidAt returns the twins of m, and with its key, whose writer gave this time.
// If m has an original, that stands for its text.
func (tx *Tx) SaidAt(m *memory.Memory, micros int64) ([]memory.Memory, error) {
	from, args := "FROM memories m INDEXED BY memories_by_digest WHERE "+twinOf, twinArgs(m)
	if m.Media.Kept() {
		from = "FROM media a CROSS JOIN memories m USING (id) WHERE a.payload = ? AND m.scope = ? AND m.speaker = ? AND m.overheard = ?"
		args = []any{m.Media.SHA256, m.Scope, m.Speaker, m.Overheard}
	}
	return collect(tx, scanMemory, selectMemory+from+" AND coalesce(m.claimed, m.time) = ? AND m.key = ? AND m.session = ? ORDER BY m.id",
		append(args, micros, m.Key, m.Session)...)
}

// copiesOf returns the selected memories outside ids that have the content of one inside.
func (tx *Tx) copiesOf(s memory.Selection, ids []int64) ([]int64, error) {
	condition, args := tx.filter(s)
	return collect(tx.slow(), column[int64], `
		WITH gone AS MATERIALIZED (SELECT DISTINCT m.digest >> 32 << 32 AS low, m.text, `+exhibit+` AS exhibit `+tx.fromIDs()+`)
		SELECT m.id FROM gone
		CROSS JOIN memories m INDEXED BY memories_by_digest ON m.digest BETWEEN low AND low | 4294967295
		WHERE m.id NOT `+tx.inIDs()+` AND m.text = gone.text AND `+exhibit+` = gone.exhibit
			AND `+condition+` ORDER BY m.id`,
		append([]any{idList(ids), idList(ids)}, args...)...)
}

// selectStub begins a query whose rows scanStub reads.
const selectStub = `SELECT m.id, m.time, (SELECT min(n.time) FROM edges e JOIN memories n ON n.id = e.new
	WHERE e.old = m.id AND NOT e.undone) `

func scanStub(rows *sql.Rows) (s memory.Stub, err error) {
	var until sql.Null[int64]
	err = rows.Scan(&s.ID, &s.Time, &until)
	s.Until = math.MaxInt64
	if until.Valid {
		s.Until = until.V
	}
	return s, err
}

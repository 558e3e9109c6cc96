package store

import (
	"database/sql"
	"math"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// Tie adds an anchor or a reinforcement, whichever of its ends was written
// first. It adds none between memories that are gone or lie in different scopes.
func (tx *Tx) Tie(l memory.Link) error {
	return tx.exec(`INSERT INTO links (older, newer, shard, kind) SELECT o.id, n.id, o.shard, ? FROM memories o, memories n
		WHERE o.id = ? AND n.id = ? AND o.scope = n.scope ON CONFLICT DO NOTHING`, string(l.Kind), min(l.From, l.To), max(l.From, l.To))
}

func scanLink(rows *sql.Rows) (l memory.Link, err error) {
	err = rows.Scan(&l.From, &l.To, &l.Kind)
	return l, err
}

// Untie removes a memory's links of one kind.
func (tx *Tx) Untie(id int64, kind memory.LinkKind) error {
	return tx.exec("DELETE FROM links WHERE (older = ?1 OR newer = ?1) AND kind = ?2", id, string(kind))
}

// Ties returns the anchors and then the reinforcements between a memory and
// selected others, those with the last written first and with what was overheard
// last. A negative limit is none.
func (tx *Tx) Ties(s memory.Selection, id int64, limit int) ([]memory.Link, error) {
	if limit < 0 {
		limit = math.MaxInt
	}
	condition, args := tx.filter(s, limit)
	return collect(tx, scanLink, `SELECT older, newer, l.kind FROM links l CROSS JOIN memories m ON m.id = older + newer - ?1
		WHERE (older = ?1 OR newer = ?1) AND `+condition+" ORDER BY l.kind, m.overheard, m.id DESC"+atMost, append([]any{id}, args...)...)
}

// unitReach is further apart in time than two neighbours in a unit ever are.
const unitReach = 24 * time.Hour

// Links returns every link of a memory: its ties, its neighbours in its unit,
// and the rest of its family.
func (tx *Tx) Links(m *memory.Memory) ([]memory.Link, error) {
	return collect(tx.slow(), scanLink, `
		WITH unit AS MATERIALIZED (SELECT id FROM memories WHERE unit = ?2 AND ?2 <> 0 AND scope = ?3 AND time BETWEEN ?4 AND ?5),
			family AS (SELECT id FROM families WHERE family = (SELECT family FROM families WHERE id = ?1))
		SELECT * FROM (
			SELECT older, newer, kind FROM links WHERE older = ?1 OR newer = ?1
			UNION ALL SELECT max(id), ?1, 'sequence' FROM unit WHERE id < ?1
			UNION ALL SELECT ?1, min(id), 'sequence' FROM unit WHERE id > ?1
			UNION ALL SELECT id, ?1, 'consolidation' FROM family WHERE id < ?1
			UNION ALL SELECT ?1, id, 'consolidation' FROM family WHERE id > ?1) l
		WHERE older IS NOT NULL AND newer IS NOT NULL ORDER BY older, newer, kind`,
		m.ID, m.Unit, m.Scope, m.Time.Add(-unitReach).UnixMicro(), m.Time.Add(unitReach).UnixMicro())
}

// Adopt puts a memory in the family of an older one, founding it if need be. It
// reports false if that was so already, or if either is gone.
func (tx *Tx) Adopt(older, newer int64) (bool, error) {
	const insert = "INSERT INTO families (id, shard, family) "
	err := tx.exec(insert+"SELECT o.id, o.shard, o.id FROM memories o, memories n WHERE o.id = ? AND n.id = ? ON CONFLICT DO NOTHING", older, newer)
	if err != nil {
		return false, err
	}
	return tx.changed(insert+"SELECT n.id, n.shard, f.family FROM families f, memories n WHERE f.id = ? AND n.id = ? ON CONFLICT DO NOTHING", older, newer)
}

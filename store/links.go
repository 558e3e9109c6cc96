package store

import (
	"database/sql"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// Tie adds an anchor or a reinforcement, whichever of its ends was written
// first. It adds none between memories that are gone or lie in different scopes.
func (tx *Tx) Tie(l memory.Link) error {
	return tx.exec(`INSERT OR IGNORE INTO links SELECT o.id, n.id, ? FROM memories o, memories n
		WHERE o.id = ? AND n.id = ? AND o.scope = n.scope`, string(l.Kind), min(l.From, l.To), max(l.From, l.To))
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
	condition, args := where(s, limit)
	return collect(tx, scanLink, `SELECT older, newer, l.kind FROM links l CROSS JOIN memories m ON m.id = older + newer - ?1
		WHERE (older = ?1 OR newer = ?1) AND `+condition+" ORDER BY l.kind, m.overheard, m.id DESC LIMIT ?", append([]any{id}, args...)...)
}

// unitReach is further apart in time than two neighbours in a unit ever are.
const unitReach = 24 * time.Hour

// Links returns every link of a memory: its ties, its neighbours in its unit,
// and the rest of its family.
func (tx *Tx) Links(m *memory.Memory) ([]memory.Link, error) {
	return collect(tx.slow(), scanLink, `
		WITH unit AS MATERIALIZED (SELECT id FROM memories WHERE ?2 <> 0 AND scope = ?3 AND time BETWEEN ?4 - ?5 AND ?4 + ?5 AND unit = ?2)
		SELECT * FROM (
			SELECT older, newer, kind FROM links WHERE older = ?1 OR newer = ?1
			UNION ALL SELECT max(id), ?1, 'sequence' FROM unit WHERE id < ?1
			UNION ALL SELECT ?1, min(id), 'sequence' FROM unit WHERE id > ?1
			UNION ALL SELECT min(id, ?1), max(id, ?1), 'consolidation' FROM families
				WHERE id <> ?1 AND family = (SELECT family FROM families WHERE id = ?1))
		WHERE older AND newer ORDER BY older, newer, kind`, m.ID, m.Unit, m.Scope, m.Time.UnixMicro(), unitReach.Microseconds())
}

// Adopt puts a memory in the family of an older one, founding it if need be. It
// reports false if that was so already, or if either is gone.
func (tx *Tx) Adopt(older, newer int64) (bool, error) {
	err := tx.exec("INSERT OR IGNORE INTO families SELECT o.id, o.id FROM memories o, memories n WHERE o.id = ? AND n.id = ?", older, newer)
	if err != nil {
		return false, err
	}
	return tx.changed("INSERT OR IGNORE INTO families SELECT n.id, f.family FROM families f, memories n WHERE f.id = ? AND n.id = ?", older, newer)
}

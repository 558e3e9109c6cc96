package store

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

// A digest must not read all of a large scope to find its few standing notes.
func TestNotesAndKindsAreReadByTheirOwnIndexes(t *testing.T) {
	all := memory.Filter{Scope: memory.ScopeOf("code/app"), Inherit: true}.Selection()
	err := open(t, newPath(t), Sizes{}).View(t.Context(), func(tx *Tx) error {
		for index, s := range map[string]memory.Selection{
			"memories_by_time": all,
			"memories_by_kind": all.With(memory.Facet{Field: memory.OfKind, Value: "rule"}),
			"memories_turns":   all.With(memory.Facet{Field: memory.OfSession, Value: "monday"}),
			"memories_notes":   all.With(memory.Facet{Field: memory.OfSession}).With(memory.Facet{Field: memory.Stated}),
		} {
			parts, err := tx.byScope(s)
			if err != nil {
				return err
			}
			condition, args := tx.where(parts[0], 0, 0, 1)
			plan, err := collect(tx, func(rows *sql.Rows) (step string, err error) {
				err = rows.Scan(new(int), new(int), new(int), &step)
				return step, err
			}, "EXPLAIN QUERY PLAN SELECT m.id FROM memories m WHERE "+condition+Earlier.beyond(), args...)
			if len(plan) != 1 || !strings.Contains(plan[0], index) || err != nil {
				t.Errorf("want %s alone, got %q, error %v", index, plan, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

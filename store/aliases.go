package store

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// fromAliases is the memories m that are aliases.
const fromAliases = "FROM memories m INDEXED BY memories_aliases WHERE m.kind = '" + memory.KindAlias + "'"

// Aliases returns those of a selection's scopes, the oldest first. It reads no other
// scope's, and in a store that has none it costs nothing.
func (tx *Tx) Aliases(s memory.Selection) (all []memory.Alias, err error) {
	if !tx.state.hasAliases {
		return nil, nil
	}
	s = s.Scopes()
	condition, args := tx.where(s)
	read := func(narrowed string, more ...any) error {
		return tx.each(func(rows *sql.Rows) error {
			var a memory.Alias
			err := rows.Scan(&a.ID, &a.Scope, &a.Name, &a.Other)
			all = append(all, a)
			return err
		}, "SELECT m.id, m.scope, m.meta ->> 'name', m.meta ->> 'other' "+fromAliases+
			" AND m.meta ->> 'name' <> '' AND m.meta ->> 'other' <> '' AND "+condition+narrowed, slices.Concat(args, more)...)
	}
	if len(s.Clauses) == 0 {
		err = read("")
	} else {
		for _, f := range s.Clauses[0] { // one at a time, since SQLite would scan the index for an OR
			if f.Field == memory.InScope {
				err = cmp.Or(err, read(" AND m.scope = ?", f.Value))
			} else {
				err = cmp.Or(err, read(" AND m.scope >= ? AND m.scope < ? || '0'", f.Value, f.Value))
			}
		}
	}
	slices.SortFunc(all, func(a, b memory.Alias) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(all), err
}

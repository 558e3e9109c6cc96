package store

import (
	"database/sql"

	"github.com/cortext/cortext/internal/memory"
)

// fromAliases is the memories m that are aliases.
const fromAliases = "FROM memories m INDEXED BY memories_aliases WHERE m.kind = '" + memory.KindAlias + "'"

// Aliases returns the aliases of a selection's scopes, the oldest first. In a store that has none it costs nothing.
func (tx *Tx) Aliases(s memory.Selection) ([]memory.Alias, error) {
	if !tx.state.hasAliases {
		return nil, nil
	}
	condition, args := where(s.Scopes())
	return collect(tx, func(rows *sql.Rows) (a memory.Alias, err error) {
		err = rows.Scan(&a.ID, &a.Scope, &a.Name, &a.Other)
		return a, err
	}, `SELECT m.id, m.scope, m.meta ->> 'name' AS name, m.meta ->> 'other' AS other `+fromAliases+
		" AND name <> '' AND other <> '' AND "+condition+" ORDER BY m.id", args...)
}

package store

import (
	"database/sql"
	"errors"

	"github.com/cortext/cortext/internal/memory"
)

// NthVersion returns the ID of the nth memory, from 1, with m's scope and key, or 0.
func (tx *Tx) NthVersion(m *memory.Memory, n int) (int64, error) {
	return tx.firstID(`SELECT id FROM memories INDEXED BY memories_by_key
		WHERE scope = ? AND key = ? AND key <> '' ORDER BY time, id LIMIT 1 OFFSET ?`, m.Scope, m.Key, n-1)
}

// SaidElsewhere returns the ID of a memory with m's content, scope, speaker and time in another session, or 0.
func (tx *Tx) SaidElsewhere(m *memory.Memory) (int64, error) {
	return tx.firstID("SELECT m.id FROM memories m INDEXED BY memories_by_digest WHERE "+twinOf+
		" AND coalesce(m.claimed, m.time) = ? AND m.session <> ? LIMIT 1", twinArgs(m, m.Time.UnixMicro(), m.Session)...)
}

func (tx *Tx) firstID(query string, args ...any) (id int64, err error) {
	if err = tx.row(query, args...).Scan(&id); errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

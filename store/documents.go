package store

import (
	"cmp"
	"database/sql"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
)

// A Stamp records the state in which a file was indexed.
type Stamp struct {
	// Folder is the one that was being indexed.
	Folder string
	// Version changes whenever the file does, and tells nothing of its content.
	// It is empty once passages have come from elsewhere, as by an import.
	Version string
}

// fromPassages is the memories m that mirror parts of files.
const fromPassages = "FROM memories m INDEXED BY memories_by_path WHERE m.kind = '" + memory.KindPassage + "'"

// HasDocuments reports whether any memory is a file's passage.
func (tx *Tx) HasDocuments() bool { return tx.state.hasDocuments }

// Stated returns a selection without the passages of files.
func (tx *Tx) Stated(s memory.Selection) memory.Selection {
	if !tx.HasDocuments() {
		return s
	}
	return s.With(memory.Facet{Field: memory.Stated})
}

// Stamps returns, by path, those of the files in a folder and below it.
func (tx *Tx) Stamps(scope, folder string) (map[string]Stamp, error) {
	stamps, folder := map[string]Stamp{}, strings.TrimSuffix(folder, "/")
	return stamps, tx.each(func(rows *sql.Rows) error {
		var path string
		var s Stamp
		err := rows.Scan(&path, &s.Folder, &s.Version)
		stamps[path] = s
		return err
	}, "SELECT path, folder, stamp FROM documents WHERE scope = ?1 AND path > ?2 || '/' AND path < ?2 || '0'", scope, folder)
}

const insertDocument = "INSERT INTO documents (scope, path, shard, folder, stamp) VALUES (?, ?, ?, ?, ?)"

// SetStamp records a file's stamp.
func (tx *Tx) SetStamp(scope, path string, s Stamp) error {
	return tx.exec(insertDocument+tx.onConflict("scope, path")+"folder = excluded.folder, stamp = excluded.stamp",
		scope, path, tx.shardOf(scope), s.Folder, s.Version)
}

// Doubt empties the version in a file's stamp, so that it is looked at again.
func (tx *Tx) Doubt(scope, path string) error {
	return tx.exec(insertDocument+tx.onConflict("scope, path")+"stamp = ''", scope, path, tx.shardOf(scope), "", "")
}

// Unstamp removes a file's stamp.
func (tx *Tx) Unstamp(scope, path string) error {
	return tx.exec("DELETE FROM documents WHERE scope = ? AND path = ?", scope, path)
}

// Document returns the passages of a file, in its order.
func (tx *Tx) Document(scope, path string) ([]memory.Memory, error) {
	return tx.Parts(scope, path, 0, math.MaxInt)
}

// Parts returns the passages of a file from one part number to another, in order.
func (tx *Tx) Parts(scope, path string, first, last int) ([]memory.Memory, error) {
	return collect(tx, scanMemory, selectMemory+fromPassages+" AND m.scope = ? AND m.meta ->> 'path' = ? AND "+
		tx.sql.Part+" BETWEEN ? AND ? ORDER BY "+tx.sql.Part+", m.id", scope, path, first, last)
}

// Encoding returns the passages of a stored memory that is worded as m, or nil if there is none.
func (tx *Tx) Encoding(m *memory.Memory) ([]memory.Passage, error) {
	id, err := tx.firstID("SELECT m.id FROM memories m INDEXED BY memories_by_digest WHERE "+wordedAs+" LIMIT 1", wordingArgs(m)...)
	if id == 0 {
		return nil, err
	}
	return tx.Passages(id)
}

// Relocate gives passages that have moved within their files the meta in moved,
// and deletes those that are gone, with no tombstones. It rebuilds their index
// segments, so it is best called once for many files.
func (tx *Tx) Relocate(moved map[int64]memory.Meta, gone []int64) error {
	ids := slices.AppendSeq(slices.Clone(gone), maps.Keys(moved))
	if len(ids) == 0 {
		return nil
	}
	return tx.rewrite(ids, len(gone) > 0, func() error {
		for id, meta := range moved {
			encoded, err := jsonOrNull(meta, true)
			if err := cmp.Or(err, tx.exec("UPDATE memories SET meta = ? WHERE id = ?", encoded, id)); err != nil {
				return err
			}
		}
		for _, id := range gone {
			if err := tx.deleteRows(id); err != nil {
				return err
			}
		}
		return tx.sweep(false)
	})
}

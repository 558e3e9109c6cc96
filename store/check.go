package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// maxProblems is how many problems of one kind are worth listing.
const maxProblems = 20

// unembedded is true of a memory m whose passages do not cover its text, or are not all usable.
func unembedded() string {
	return `(SELECT total(p.end - p.start) <> octet_length(m.text) OR max(length(p.vector) <> (SELECT dimensions FROM state))
		FROM passages p WHERE ` + passagesOf("m.id") + ")"
}

// Conditions on rows that should not exist.
const (
	badMedia = `m.media NOT NULL AND NOT EXISTS (SELECT 1 FROM media a LEFT JOIN parts p ON p.modality = m.modality WHERE a.id = m.id
		AND a.payload IS iif(m.media ->> 'bytes', m.media ->> 'sha256', NULL) AND (a.vector IS NULL OR length(a.vector) = p.dimensions))`
	strayPassage = "p.id >> 20 NOT IN (SELECT id FROM memories)"
	strayLink    = "NOT EXISTS (SELECT 1 FROM memories o, memories n WHERE o.id = l.older AND n.id = l.newer AND o.scope = n.scope)"
	strayEdge    = "NOT EXISTS (SELECT 1 FROM memories o, memories n WHERE o.id = e.old AND n.id = e.new AND " + joinable + ")"
)

// Check returns a line for each broken invariant, of SQLite's and of ours.
func (tx *Tx) Check() (problems []string, err error) {
	tx = tx.slow()
	note := func(err error) error {
		if err = explain(err); errors.Is(err, memory.ErrDamaged) {
			problems, err = append(problems, err.Error()), nil
		}
		return err
	}
	for _, query := range []string{
		"SELECT 'SQLite: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
		"SELECT 'a row of ' || \"table\" || ' refers to no memory' FROM pragma_foreign_key_check WHERE \"table\" NOT IN ('edges', 'links')",
		"SELECT format('memory %d lacks a usable vector', m.id) FROM memories m WHERE " + unembedded(),
		"SELECT format('passage %d belongs to no memory', p.id) FROM passages p WHERE " + strayPassage,
		"SELECT format('the edge from %d to %d crosses scopes, runs backwards or lacks standing', e.old, e.new) FROM edges e WHERE " + strayEdge,
		"SELECT format('the link from %d to %d crosses scopes or lacks an end', l.older, l.newer) FROM links l WHERE " + strayLink,
		"SELECT format('memory %d has no edge to the next version of its key', old) " + unchained,
		"SELECT format('a mention of a topic by memory %d is not one that it can have', x.id) FROM mentions x WHERE " + strayMention,
		"SELECT format('memory %d was forgotten', m.id) FROM tombstones JOIN memories m USING (uid)",
		"SELECT format('the media of memory %d lack their row, original or vector', m.id) FROM memories m WHERE " + badMedia,
		"SELECT format('the original %.12s belongs to no memory', p.hash) FROM payloads p WHERE " + unused,
		"SELECT format('block %d belongs to no index segment', id) FROM blocks WHERE id >> 20 NOT IN (SELECT id FROM segments)",
	} {
		found, err := collect(tx, column[string], query+" LIMIT ?", maxProblems)
		problems = append(problems, found...)
		if err := note(err); err != nil {
			return nil, err
		}
	}

	stale, err := tx.staleDigests()
	if err := note(err); err != nil {
		return nil, err
	}
	if len(stale) > 0 {
		problems = append(problems, fmt.Sprintf("the text, scope or speaker of %d memories was changed from outside", len(stale)))
	}
	hashes, err := collect(tx, column[string], "SELECT hash FROM payloads WHERE NOT outside")
	if err := note(err); err != nil {
		return nil, err
	}
	for _, hash := range hashes {
		if err := note(tx.store.copy(tx.ctx, io.Discard, hash, func(fn func(*Tx) error) error { return fn(tx) })); err != nil {
			return nil, err
		}
	}
	spans, err := tx.spans()
	if err := note(err); err != nil {
		return nil, err
	}
	for _, s := range spans {
		if err := note(tx.checkSegment(s)); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

func (tx *Tx) checkSegment(s span) error {
	stored, err := index.Open(source{tx}, s.id)
	if err != nil {
		return err
	}
	fresh, err := tx.build(s)
	if err != nil {
		return err
	}
	return stored.Verify(source{tx}, fresh)
}

// staleDigests returns the right digest of each memory that has a wrong one.
func (tx *Tx) staleDigests() (map[int64]int64, error) {
	stale := map[int64]int64{}
	return stale, tx.each(func(rows *sql.Rows) error {
		var m memory.Memory
		var stored int64
		m.Media = new(memory.Attachment)
		err := rows.Scan(&m.ID, &stored, &m.Scope, &m.Speaker, &m.Text, &m.Media.SHA256)
		if right := digest(&m); right != stored {
			stale[m.ID] = right
		}
		return err
	}, "SELECT id, digest, scope, speaker, text, "+exhibit+" FROM memories m")
}

// Mend rebuilds SQLite's indexes, the digests and the edges of keys. It drops rows
// that belong to no memory, and the families and mentions, which consolidation finds again.
// It returns the memories that need [Tx.SetPassages].
func (tx *Tx) Mend() (unembeddedIDs []int64, err error) {
	tx = tx.slow()
	err = tx.exec(`REINDEX;
		DELETE FROM passages AS p WHERE ` + strayPassage + `;
		DELETE FROM edges AS e WHERE ` + strayEdge + `;
		INSERT INTO edges SELECT old, new, 'key', 1, false ` + unchained + `;
		DELETE FROM links AS l WHERE ` + strayLink + `;
		DELETE FROM uses WHERE id NOT IN (SELECT id FROM memories);
		DELETE FROM appearances WHERE id NOT IN (SELECT id FROM memories);
		DELETE FROM media WHERE id NOT IN (SELECT id FROM memories);
		DELETE FROM families;
		DELETE FROM mentions;
		DELETE FROM passes;
		DELETE FROM unrevised WHERE id NOT IN (SELECT id FROM memories);
		DELETE FROM restatements WHERE id NOT IN (SELECT id FROM memories)`)
	if err := cmp.Or(err, tx.sweep(false)); err != nil {
		return nil, err
	}
	stale, err := tx.staleDigests()
	if err != nil {
		return nil, err
	}
	for id, right := range stale {
		// What was changed from outside no longer matches its vectors either.
		if err := cmp.Or(tx.exec("UPDATE memories SET digest = ? WHERE id = ?", right, id), tx.deletePassages(id)); err != nil {
			return nil, err
		}
	}
	return collect(tx, column[int64], "SELECT m.id FROM memories m WHERE "+unembedded())
}

package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// maxProblems is how many problems of one kind are worth listing.
const maxProblems = 20

// unembedded is true of a memory m whose passages do not cover its text, or are not all usable.
func (tx *Tx) unembedded() string {
	return `(SELECT coalesce(sum(p."end" - p.start), 0) <> ` + tx.sql.TextBytes + ` OR count(*) FILTER (WHERE length(p.vector) <> (SELECT dimensions FROM state)) > 0
		FROM passages p WHERE ` + tx.passagesOf("m.id") + ")"
}

// orphaned is true if no memory has an ID.
func orphaned(id string) string {
	return "NOT EXISTS (SELECT 1 FROM memories m WHERE m.id = " + id + ")"
}

// Conditions on rows that should not exist.
const (
	badMedia = `m.media IS NOT NULL AND NOT EXISTS (SELECT 1 FROM media a LEFT JOIN parts p ON p.modality = m.modality WHERE a.id = m.id
		AND a.payload IS NOT DISTINCT FROM CASE WHEN CAST(m.media ->> 'bytes' AS BIGINT) <> 0 THEN m.media ->> 'sha256' END
		AND (a.vector IS NULL OR length(a.vector) = p.dimensions))`
	strayLink  = "NOT EXISTS (SELECT 1 FROM memories o, memories n WHERE o.id = l.older AND n.id = l.newer AND o.scope = n.scope)"
	strayEdge  = "NOT EXISTS (SELECT 1 FROM memories o, memories n WHERE o.id = e.old AND n.id = e.new AND " + joinable + ")"
	strayBlock = "NOT EXISTS (SELECT 1 FROM segments s WHERE s.id = b.id >> 20)"
)

// Check returns a line for each broken invariant, of the database's and of ours.
func (tx *Tx) Check() (problems []string, err error) {
	tx = tx.slow()
	note := func(err error) error {
		if explained := tx.backend.Explain(err); errors.Is(explained, memory.ErrDamaged) {
			problems, err = append(problems, explained.Error()), nil
		}
		return err
	}
	for _, query := range slices.Concat(tx.sql.Checks, []string{
		"SELECT 'memory ' || m.id || ' lacks a usable vector' FROM memories m WHERE " + tx.unembedded(),
		"SELECT 'passage ' || p.id || ' belongs to no memory' FROM passages p WHERE " + orphaned("p.id >> 20"),
		"SELECT 'the edge from ' || e.old || ' to ' || e.new || ' crosses scopes, runs backwards or lacks standing' FROM edges e WHERE " + strayEdge,
		"SELECT 'the link from ' || l.older || ' to ' || l.newer || ' crosses scopes or lacks an end' FROM links l WHERE " + strayLink,
		"SELECT 'memory ' || h.old || ' has no edge to the next version of its key' " + unchained,
		"SELECT 'a mention of a topic by memory ' || x.id || ' is not one that it can have' FROM mentions x WHERE " + strayMention,
		"SELECT 'memory ' || m.id || ' was forgotten' FROM tombstones JOIN memories m USING (uid)",
		"SELECT 'the media of memory ' || m.id || ' lack their row, original or vector' FROM memories m WHERE " + badMedia,
		"SELECT 'the original ' || substr(p.hash, 1, 12) || ' belongs to no memory' FROM payloads p WHERE " + unused,
		"SELECT 'block ' || b.id || ' belongs to no index segment' FROM blocks b WHERE " + strayBlock,
	}) {
		found, err := collect(tx, column[string], query+atMost, maxProblems)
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
	shards, err := tx.shards()
	for i := 0; err == nil && i < len(shards); i++ {
		err = shards[i].checkShard(note)
	}
	return problems, err
}

// checkShard reads the originals and the index, and passes what goes wrong through note.
func (tx *Tx) checkShard(note func(error) error) error {
	hashes, err := collect(tx, column[string], "SELECT hash FROM payloads WHERE NOT outside AND shard = ?", tx.shard)
	if err := note(err); err != nil {
		return err
	}
	for _, hash := range hashes {
		if err := note(tx.copy(tx.ctx, io.Discard, hash, func(fn func(*Tx) error) error { return fn(tx) })); err != nil {
			return err
		}
	}
	spans, err := tx.spans()
	if err := note(err); err != nil {
		return err
	}
	for _, s := range spans {
		if err := note(tx.checkSegment(s)); err != nil {
			return err
		}
	}
	return nil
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

// Mend rebuilds the database's indexes, the digests and the edges of keys. It drops rows
// that belong to no memory, and the families and mentions, which consolidation finds again.
// It returns the memories that need [Tx.SetPassages].
func (tx *Tx) Mend() (unembeddedIDs []int64, err error) {
	tx = tx.slow()
	script := tx.sql.Reindex + `;
		DELETE FROM passages AS p WHERE ` + orphaned("p.id >> 20") + `;
		DELETE FROM edges AS e WHERE ` + strayEdge + `;
		` + chainAll + `;
		DELETE FROM links AS l WHERE ` + strayLink + `;
		DELETE FROM families;
		DELETE FROM mentions;
		DELETE FROM passes`
	for _, table := range []string{"uses", "appearances", "media", "unrevised", "restatements"} {
		script += "; DELETE FROM " + table + " AS x WHERE " + orphaned("x.id")
	}
	err = tx.exec(script)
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
	return collect(tx, column[int64], "SELECT m.id FROM memories m WHERE "+tx.unembedded())
}

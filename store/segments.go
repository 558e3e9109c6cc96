package store

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// Sizes say, in passages, when index segments are made and merged.
type Sizes struct {
	// Tail is how much may lie outside every segment. A process that starts
	// has to index that much before it can search.
	Tail int
	// Full is the size at which a segment stops growing. It bounds the work of
	// one merge, and of forgetting one memory, to less than twice as much.
	Full int
}

// HurriedFull is a Full whose merges take about a tenth of a second. One that
// is cut off every time would leave the tail to grow for ever.
const HurriedFull = 1 << 12

func (sizes Sizes) orDefault() Sizes {
	return Sizes{Tail: cmp.Or(sizes.Tail, 32), Full: min(cmp.Or(sizes.Full, 1<<14), index.MaxMemories/4)}
}

// mergeRatio is how many segments of one size it takes to make the next, so a
// memory is indexed about four times on its way from the tail to a full one.
const mergeRatio = 8

// A span is a row of the segments table: the memories after one ID up to another.
type span struct {
	id, after, last int64
	passages        int
}

func (tx *Tx) spans() ([]span, error) {
	var after int64
	return collect(tx, func(rows *sql.Rows) (s span, err error) {
		err = rows.Scan(&s.id, &s.last, &s.passages)
		s.after, after = after, s.last
		return s, err
	}, "SELECT id, last_id, passages FROM segments WHERE shard = ? ORDER BY last_id", tx.shard)
}

// nextSpan returns the span that follows an ID, cut off once it is full.
func (tx *Tx) nextSpan(after int64) (s span, err error) {
	low, high := partsOf(after+1, MaxID)
	err = tx.row("SELECT coalesce(max(id), 0), count(*) FROM (SELECT id FROM passages WHERE shard = ? AND id BETWEEN ? AND ? ORDER BY id"+atMost+") next",
		tx.shard, low, high, tx.sizes.Full).Scan(&s.last, &s.passages)
	s.after, s.last = after, s.last>>partBits
	return s, err
}

func lastOf(spans []span) int64 {
	if len(spans) == 0 {
		return 0
	}
	return spans[len(spans)-1].last
}

// build indexes the rows of a span. It returns nil if there are none.
func (tx *Tx) build(s span) (*index.Segment, error) {
	low, high := partsOf(s.after+1, s.last)
	codes, err := tx.codes("SELECT id, vector FROM passages WHERE shard = ? AND id BETWEEN ? AND ? ORDER BY id", tx.shard, low, high)
	if err != nil {
		return nil, err
	}
	var b index.Builder
	var vectors []memory.Vector
	err = tx.each(func(rows *sql.Rows) error {
		m, err := scanMemory(rows)
		if err != nil {
			return err
		}
		if codes[m.ID] == nil {
			return errBadVector(m.ID)
		}
		vectors = vectors[:0]
		for code := range slices.Chunk(codes[m.ID], tx.state.Dimensions) {
			vectors = append(vectors, index.VectorOf(code))
		}
		b.Add(&m, vectors)
		return nil
	}, selectMemory+"FROM memories m WHERE m.shard = ? AND m.id > ? AND m.id <= ? ORDER BY m.id", tx.shard, s.after, s.last)
	if err != nil {
		return nil, err
	}
	return b.Segment(), nil
}

// replace puts a segment, unless it is nil, in place of those within a span.
func (tx *Tx) replace(s span, segment *index.Segment) error {
	old, err := collect(tx, column[int64], "DELETE FROM segments WHERE shard = ? AND last_id > ? AND last_id <= ? RETURNING id", tx.shard, s.after, s.last)
	if err != nil {
		return err
	}
	for _, id := range old {
		low, high := partsOf(id, id)
		if err := tx.exec("DELETE FROM blocks WHERE id BETWEEN ? AND ?", low, high); err != nil {
			return err
		}
	}
	if segment != nil {
		err := tx.row("INSERT INTO segments (shard, last_id, passages) VALUES (?, ?, ?) RETURNING id", tx.shard, s.last, segment.Size()).Scan(&s.id)
		if err != nil {
			return err
		}
		for n, data := range segment.Encode() {
			if err := tx.exec("INSERT INTO blocks (id, shard, data) VALUES (?, ?, ?)", s.id<<partBits|int64(n), tx.shard, data); err != nil {
				return err
			}
		}
	}
	return tx.exec("UPDATE shards SET layout = layout + 1 WHERE shard = ?", tx.shard)
}

func (tx *Tx) rebuild(s span) error {
	segment, err := tx.build(s)
	if err != nil {
		return err
	}
	return tx.replace(s, segment)
}

// rewrite runs change, which alters or deletes the rows of some memories, and
// rebuilds their segments. With erase, it leaves their old bytes to [Store.Erase].
func (tx *Tx) rewrite(ids []int64, erase bool, change func() error) error {
	shards, err := tx.byShard(ids)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	for shard, ids := range shards {
		part := *tx
		part.shard = shard
		if err := part.rewritten(ids); err != nil {
			return err
		}
		if erase {
			if err := tx.exec("UPDATE shards SET unerased = epoch WHERE shard = ?", shard); err != nil {
				return err
			}
		}
	}
	return nil
}

const nextEpoch = "UPDATE shards SET layout = layout + 1, epoch = epoch + 1"

// rewritten rebuilds the segments of one shard that have some memories, given in order.
func (tx *Tx) rewritten(ids []int64) error {
	spans, err := tx.spans()
	if err != nil {
		return err
	}
	for _, s := range spans {
		if i, _ := slices.BinarySearch(ids, s.after+1); i < len(ids) && ids[i] <= s.last {
			if err := tx.rebuild(s); err != nil {
				return err
			}
		}
	}
	tx.grown[tx.shard] = true // an indexer that this overtakes gives up
	return tx.exec(nextEpoch+" WHERE shard = ?", tx.shard)
}

// RebuildIndex makes the whole index again from the rows. The transaction must have the whole store.
func (tx *Tx) RebuildIndex() error {
	if err := tx.exec("DELETE FROM blocks; DELETE FROM segments; " + nextEpoch); err != nil {
		return err
	}
	shards, err := tx.shards()
	for _, shard := range shards {
		if err == nil {
			err = shard.indexAll(1)
		}
	}
	return err
}

// indexAll moves the tail of one shard into segments now, until it has fewer than least passages.
func (tx *Tx) indexAll(least int) error {
	spans, err := tx.spans()
	for s := (span{last: lastOf(spans)}); err == nil; err = tx.rebuild(s) {
		if s, err = tx.nextSpan(s.last); err != nil || s.passages < least {
			break
		}
	}
	return err
}

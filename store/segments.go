package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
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
	}, "SELECT id, last_id, passages FROM segments ORDER BY last_id")
}

// nextSpan returns the span that follows an ID, cut off once it is full.
func (tx *Tx) nextSpan(after int64) (s span, err error) {
	low, high := partsOf(after+1, MaxID)
	err = tx.row("SELECT coalesce(max(id), 0), count(*) FROM (SELECT id FROM passages WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?)",
		low, high, tx.store.sizes.Full).Scan(&s.last, &s.passages)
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
	codes, err := tx.codes("SELECT id, vector FROM passages WHERE id BETWEEN ? AND ?", low, high)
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
	}, selectMemory+"FROM memories m WHERE m.id > ? AND m.id <= ? ORDER BY m.id", s.after, s.last)
	if err != nil {
		return nil, err
	}
	return b.Segment(), nil
}

// replace puts a segment, unless it is nil, in place of those within a span.
func (tx *Tx) replace(s span, segment *index.Segment) error {
	old, err := collect(tx, column[int64], "DELETE FROM segments WHERE last_id > ? AND last_id <= ? RETURNING id", s.after, s.last)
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
		err := tx.row("INSERT INTO segments (last_id, passages) VALUES (?, ?) RETURNING id", s.last, segment.Size()).Scan(&s.id)
		if err != nil {
			return err
		}
		for n, data := range segment.Encode() {
			if err := tx.exec("INSERT INTO blocks VALUES (?, ?)", s.id<<partBits|int64(n), data); err != nil {
				return err
			}
		}
	}
	return tx.exec("UPDATE state SET layout = layout + 1")
}

func (tx *Tx) rebuild(s span) error {
	segment, err := tx.build(s)
	if err != nil {
		return err
	}
	return tx.replace(s, segment)
}

// rewritten rebuilds the segments of memories, given in order, whose rows have changed or gone.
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
	tx.grew = true // an indexer that this overtakes gives up
	return tx.exec("UPDATE state SET layout = layout + 1, epoch = epoch + 1")
}

// RebuildIndex makes the whole index again from the rows.
func (tx *Tx) RebuildIndex() error {
	err := tx.exec("DELETE FROM segments; DELETE FROM blocks; UPDATE state SET layout = layout + 1, epoch = epoch + 1")
	for s := (span{}); err == nil; err = tx.rebuild(s) {
		if s, err = tx.nextSpan(s.last); err != nil || s.passages == 0 {
			break
		}
	}
	return err
}

// merged widens the tail over the last segments, if they are due to be merged with it.
func (sizes Sizes) merged(spans []span, tail span) span {
	sum := tail.passages
	for _, s := range slices.Backward(spans) {
		if sum >= sizes.Full || s.passages >= sizes.Full {
			break
		}
		if s.passages*(mergeRatio-1) <= sum || s.passages+sum >= sizes.Full {
			tail.after = s.after
		}
		sum += s.passages
	}
	return tail
}

// keepIndexed runs until the store closes. No write waits for it, and nothing
// is lost when it fails: the rows stay in the tail, and the next write wakes it.
func (s *Store) keepIndexed() {
	for range s.grown {
		for more := true; more; {
			more = s.indexTail(context.Background()) == nil
		}
	}
}

// Reasons for the indexer to rest. Whoever overtook it carries on instead, so
// that closing does not wait for as long as another process keeps writing.
var (
	errIndexed   = errors.New("nothing is due")
	errOvertaken = errors.New("the index has changed")
)

// indexTail moves the tail into a segment.
func (s *Store) indexTail(ctx context.Context) error {
	return s.reindex(ctx, func(spans []span, tail span) (span, bool) {
		return s.sizes.merged(spans, tail), tail.passages >= s.sizes.Tail
	})
}

// compactTries is how often Compact may be overtaken before it gives way.
const compactTries = 3

// Compact merges the first run of segments that is worth it, and reports whether
// it did. So that calling it until it does not comes to an end beside a writer,
// it leaves a tail that is not yet due, and gives way to a busy indexer.
func (s *Store) Compact(ctx context.Context) (bool, error) {
	for range compactTries {
		switch err := s.reindex(ctx, s.sizes.compacted); {
		case errors.Is(err, errIndexed):
			return false, nil
		case !errors.Is(err, errOvertaken):
			return err == nil, err
		}
	}
	return false, nil
}

// compacted returns the first run of spans that is worth merging, taking a
// tail that is due for the last span. Such a tail is a run even by itself. In
// a store with no segment yet, any tail is due.
func (sizes Sizes) compacted(spans []span, tail span) (run span, found bool) {
	due := tail.passages >= sizes.Tail || len(spans) == 0 && tail.passages > 0
	if due {
		spans = append(spans, tail)
	}
	for i := range spans {
		if run, found = sizes.worthMerging(spans[i:]); found {
			return run, true
		}
	}
	return tail, due
}

// compactRatio is how many times larger a segment may be than all that it is rebuilt
// to absorb. Those that are left fall in size about as steeply, so they are few.
const compactRatio = 4

// worthMerging returns the longest run at the start of some spans that fits in one segment, and pays.
func (sizes Sizes) worthMerging(spans []span) (best span, found bool) {
	run, largest := spans[0], spans[0].passages
	for _, s := range spans[1:] {
		run.last, run.passages, largest = s.last, run.passages+s.passages, max(largest, s.passages)
		if run.passages > sizes.Full {
			break
		}
		if largest <= compactRatio*(run.passages-largest) {
			best, found = run, true
		}
	}
	return best, found
}

// reindex builds the segment that choose asks for. It builds from a snapshot, and
// takes the write lock only to store the result, if the index has not changed meanwhile.
func (s *Store) reindex(ctx context.Context, choose func(spans []span, tail span) (span, bool)) error {
	var target span
	var segment *index.Segment
	var seen state
	err := s.View(ctx, func(tx *Tx) error {
		spans, err := tx.spans()
		if err != nil {
			return err
		}
		tail, err := tx.nextSpan(lastOf(spans))
		if err != nil {
			return err
		}
		var due bool
		if target, due = choose(spans, tail); !due {
			return errIndexed
		}
		seen = tx.state
		segment, err = tx.build(target)
		return err
	})
	if err != nil {
		return err
	}
	return s.Tidy(ctx, func(tx *Tx) error {
		if tx.state.layout != seen.layout || tx.state.epoch != seen.epoch {
			return errOvertaken
		}
		return tx.replace(target, segment)
	})
}

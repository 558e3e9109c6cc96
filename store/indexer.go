package store

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/store/index"
)

// An indexer moves the tails of shards into segments, one at a time, in the
// background. No write waits for it, and nothing is lost when it fails: the rows
// stay in the tail, and the next write wakes it.
type indexer struct {
	mu      sync.Mutex
	due     map[string]*Store // by shard; nil while it rests
	running sync.WaitGroup
}

func (x *indexer) wake(s *Store) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.due == nil {
		x.due = map[string]*Store{}
		x.running.Go(x.run)
	}
	x.due[s.shard] = s
}

func (x *indexer) run() {
	for s := x.next(); s != nil; s = x.next() {
		if s.indexTail(context.Background()) == nil {
			x.wake(s)
		}
	}
}

func (x *indexer) next() *Store {
	x.mu.Lock()
	defer x.mu.Unlock()
	for shard, s := range x.due {
		delete(x.due, shard)
		return s
	}
	x.due = nil
	return nil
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

// Reasons for the indexer to rest. Whoever overtook it carries on instead, so
// that closing does not wait for as long as another process keeps writing.
var (
	errIndexed   = errors.New("nothing is due")
	errOvertaken = errors.New("the index has changed")
)

// indexTail moves the tail into a segment.
func (s *Store) indexTail(ctx context.Context) (err error) {
	defer fault.Catch(&err)
	return s.reindex(ctx, func(spans []span, tail span) (span, bool) {
		return s.sizes.merged(spans, tail), tail.passages >= s.sizes.Tail
	})
}

// compactTries is how often Compact may be overtaken before it gives way.
const compactTries = 3

// Compact merges the first run of segments that is worth it, and reports whether
// it did. So that calling it until it does not comes to an end beside a writer,
// it leaves a tail that is not yet due, and gives way to a busy indexer. It is for one shard.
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
		if !tx.state.follows(seen) || tx.state.layout != seen.layout || tx.state.epoch != seen.epoch {
			return errOvertaken
		}
		return tx.replace(target, segment)
	})
}

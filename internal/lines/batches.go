package lines

import (
	"context"
	"io"
	"iter"

	"golang.org/x/sync/semaphore"

	"github.com/cortext/cortext/internal/fault"
)

// A batch is big enough to keep every core busy and to share one commit among
// many lines, and small enough to be answered within seconds.
const (
	batchLines = 4096
	batchBytes = 1 << 20
)

// Batches yields the lines of r, of up to longest bytes, in groups of those that are
// waiting. It never waits to fill a group, so a writer that sends one line and
// awaits the answer gets it. While the caller works on one group the next is
// read, and no more, so memory does not grow with the input.
//
// An error from r or ctx is yielded last. A read that is under way when the
// loop ends is abandoned, so nothing else may read r afterwards.
func Batches(ctx context.Context, r io.Reader, longest int) iter.Seq2[[]Line, error] {
	return func(yield func([]Line, error) bool) {
		reading, stop := context.WithCancel(ctx)
		defer stop()
		q := queue{lines: make(chan Line, batchLines), room: semaphore.NewWeighted(batchBytes)}
		go q.fill(reading, readUpTo(r, longest))
		for {
			batch, err := q.take(ctx)
			if err != nil {
				yield(nil, err)
			}
			if len(batch) == 0 || !yield(batch, nil) {
				return
			}
		}
	}
}

// A queue holds at most one batch.
type queue struct {
	lines chan Line
	room  *semaphore.Weighted // in bytes
	err   error               // why lines was closed, if not for the end of the input
}

// weight lets a line longer than a batch through, alone.
func (l Line) weight() int64 { return int64(min(len(l.Text), batchBytes)) }

func (q *queue) fill(ctx context.Context, lines iter.Seq2[Line, error]) {
	defer close(q.lines)
	defer fault.Catch(&q.err)
	for line, err := range lines {
		if err == nil {
			err = q.room.Acquire(ctx, line.weight())
		}
		if q.err = err; err != nil {
			return
		}
		select {
		case q.lines <- line:
		case <-ctx.Done():
			q.err = ctx.Err()
			return
		}
	}
}

// take waits for one line and returns all that are there, or none at the end.
func (q *queue) take(ctx context.Context) ([]Line, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case first, ok := <-q.lines:
		if !ok {
			return nil, q.err
		}
		batch := make([]Line, 1+min(len(q.lines), batchLines-1))
		batch[0] = first
		weight := first.weight()
		for i := 1; i < len(batch); i++ {
			batch[i] = <-q.lines
			weight += batch[i].weight()
		}
		q.room.Release(weight)
		return batch, nil
	}
}

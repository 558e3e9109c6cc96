package models

import (
	"context"
	"fmt"
	"sync"

	"github.com/cortext/cortext/csrc"
)

// Bounds on the rows that one task takes. Below the least, a thread spends its time waiting for weights. Above the
// most, the activations no longer fit a core's cache.
const (
	leastChunkRows = 16
	mostChunkRows  = 100
)

// tileRows is how many rows the fastest kernels multiply at once. Chunks start at its multiples.
const tileRows = 6

// A sequence is the memory for running one long input through blocks, on up to so many threads, which share out its
// rows. A row's result does not depend on which others go with it.
type sequence struct {
	threads int
	states  []float32 // a row a token
	qkv     []float32
	bank    csrc.Bank
	scratch scratch // for the calling goroutine
}

var sequences = sync.Pool{New: func() any { return new(sequence) }}

// checkBank refuses a network whose heads do not fit a sequence's bank.
func (s shape) checkBank() error {
	if s.Width != s.Heads*csrc.BankHead {
		return fmt.Errorf("%d heads have a width of %d, want %d each", s.Heads, s.Width, csrc.BankHead)
	}
	return nil
}

// inChunks runs a task on ranges of about equal size that cover so many rows.
func (q *sequence) inChunks(ctx context.Context, rows int, task func(from, to int, s *scratch)) error {
	chunks := max((rows+mostChunkRows-1)/mostChunkRows, min(q.threads, rows/leastChunkRows))
	edge := func(i int) int {
		if i == chunks {
			return rows
		}
		return i * rows / chunks / tileRows * tileRows
	}
	return inParallel(ctx, q.threads, chunks, func(i int, w *workspace) error {
		task(edge(i), edge(i+1), &w.batch.scratch)
		return nil
	})
}

// project fills qkv and the bank for attending in a block.
func (q *sequence) project(ctx context.Context, b *block) error {
	width, qkv := b.qkv.Inputs, resize(&q.qkv, 3*len(q.states))
	err := q.inChunks(ctx, len(q.states)/width, func(from, to int, s *scratch) {
		b.project(qkv[3*from*width:3*to*width], q.states[from*width:to*width], s)
	})
	if err == nil {
		q.bank.Fill(qkv, width, 3*width)
	}
	return err
}

// finish takes a range of rows through the rest of the block that was last projected.
func (q *sequence) finish(b *block, from, to int, s *scratch) {
	width := b.qkv.Inputs
	x := q.states[from*width : to*width]
	b.attendBank(x, q.qkv[3*from*width:3*to*width], &q.bank, s)
	b.feed(x, s)
}

// run advances the states through the blocks.
func (q *sequence) run(ctx context.Context, blocks []block) error {
	for i := range blocks {
		b := &blocks[i]
		if err := q.project(ctx, b); err != nil {
			return err
		}
		err := q.inChunks(ctx, len(q.states)/b.qkv.Inputs, func(from, to int, s *scratch) { q.finish(b, from, to, s) })
		if err != nil {
			return err
		}
	}
	return nil
}

// approach runs all but the last of the blocks and projects for that one, which it returns. The caller can then finish
// only the row that it needs.
func (q *sequence) approach(ctx context.Context, blocks []block) (*block, error) {
	last := len(blocks) - 1
	if err := q.run(ctx, blocks[:last]); err != nil {
		return nil, err
	}
	return &blocks[last], q.project(ctx, &blocks[last])
}

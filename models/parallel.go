package models

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/models/tokenizer"
)

// Bounds on the tokens in a batch. Below the least, a pass spends its time waiting for weights, so splitting it
// between threads gains nothing. Above the most, its activations no longer fit a core's cache.
const (
	leastBatchTokens = 32
	mostBatchTokens  = 128
)

// A workspace is the memory of one goroutine that runs a network.
type workspace struct {
	tokens []tokenizer.Token
	batch  batch
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// usableThreads turns a requested number of threads, where 0 means every core, into the number to use.
func usableThreads(threads int) (int, error) {
	if threads < 0 {
		return 0, fmt.Errorf("number of threads is %d, want 0 or more", threads)
	}
	if cores := runtime.GOMAXPROCS(0); threads == 0 || threads > cores {
		return cores, nil
	}
	return threads, nil
}

// inParallel runs tasks 0 to count-1 on up to the given number of goroutines, each with its own workspace. It starts
// no task after an error or once ctx is done. A lone task runs on the calling goroutine.
func inParallel(ctx context.Context, threads, count int, task func(i int, w *workspace) error) error {
	var next atomic.Int64
	work := func() (err error) {
		defer fault.Catch(&err)
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			if err = ctx.Err(); err == nil {
				err = task(i, w)
			}
			if err != nil {
				next.Store(int64(count))
				return err
			}
		}
		return nil
	}
	if min(threads, count) <= 1 {
		return work()
	}
	var group errgroup.Group
	for range min(threads, count) {
		group.Go(work)
	}
	return group.Wait()
}

// group cuts a list of sequences into batches, small enough to give every thread a share.
func group[T any](sequences []T, threads int, tokens func(T) int) [][]T {
	total := 0
	for _, s := range sequences {
		total += tokens(s)
	}
	target := min(max(total/threads, leastBatchTokens), mostBatchTokens)
	var batches [][]T
	start, size := 0, 0
	for i, s := range sequences {
		size += tokens(s)
		if i+1 == len(sequences) || size >= target || size+tokens(sequences[i+1]) > mostBatchTokens {
			batches = append(batches, sequences[start:i+1])
			start, size = i+1, 0
		}
	}
	return batches
}

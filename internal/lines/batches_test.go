package lines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

func TestBatchesKeepOrderAndBounds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var want []string
	for i := range 30_000 {
		size := rng.IntN(40)
		if rng.IntN(3000) == 0 {
			size = rng.IntN(2 * batchBytes)
		}
		want = append(want, fmt.Sprint(i, strings.Repeat("x", size)))
	}
	cut, seen := errors.New("cut"), 0
	var last error
	for batch, err := range Batches(t.Context(), io.MultiReader(strings.NewReader(strings.Join(want, "\n")+"\n"), iotest.ErrReader(cut)), MaxBytes) {
		last = err
		size := 0
		for _, line := range batch {
			if line.Number != seen+1 || string(line.Text) != want[seen] {
				t.Fatalf("line %d came in place of line %d", line.Number, seen+1)
			}
			seen++
			size += len(line.Text)
		}
		if len(batch) > batchLines || len(batch) > 1 && size > batchBytes {
			t.Errorf("a batch has %d lines and %d bytes", len(batch), size)
		}
	}
	if seen != len(want) || !errors.Is(last, cut) {
		t.Errorf("got %d of %d lines, then %v", seen, len(want), last)
	}
}

// endless is a stream of two-byte lines that counts the bytes read.
type endless struct{ read atomic.Int64 }

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, "x\n")
	e.read.Add(int64(n))
	return n, nil
}

func TestBatchesReadOneBatchAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var in endless
		for batch := range Batches(t.Context(), &in, MaxBytes) {
			synctest.Wait()
			if ahead := int(in.read.Load())/2 - len(batch); ahead != batchLines+1 {
				t.Errorf("read %d lines ahead, want a batch and the line that waits for room", ahead)
			}
			break
		}
	})
}

func TestBatchesNeitherWaitToFillNorOutliveTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	next, stop := iter.Pull2(Batches(ctx, r, MaxBytes))
	defer stop()
	go fmt.Fprintln(w, "one")
	if batch, err, _ := next(); err != nil || len(batch) != 1 {
		t.Errorf("got %d lines, %v", len(batch), err)
	}
	go cancel()
	if _, err, _ := next(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

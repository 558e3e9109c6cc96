package main

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// pollInterval is short enough that Ctrl-C feels immediate.
const pollInterval = 20 * time.Millisecond

// until returns a context that ends soon after stop is set, if there is one.
// Once release has returned, stop is no longer read.
func until(stop *atomic.Int32) (_ context.Context, release func()) {
	if stop == nil {
		return context.Background(), func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	if stop.Load() != 0 {
		cancel()
	}
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer cancel()
		for ticks := time.Tick(pollInterval); stop.Load() == 0; {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
	})
	return ctx, func() {
		cancel()
		watcher.Wait()
	}
}

package main

import (
	"context"
	"math"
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
	// A timer, since waking a goroutine and waiting for it would cost a short call two changes of thread.
	var polling sync.Mutex
	var timer *time.Timer
	poll := func() {
		polling.Lock()
		defer polling.Unlock()
		switch {
		case ctx.Err() != nil:
		case stop.Load() != 0:
			cancel()
		default:
			timer.Reset(pollInterval)
		}
	}
	timer = time.AfterFunc(math.MaxInt64, poll)
	poll()
	return ctx, func() {
		polling.Lock()
		defer polling.Unlock()
		timer.Stop()
		cancel()
	}
}

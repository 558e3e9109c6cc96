// Package capture turns a microphone, a camera or a recording of either into the
// few events that are worth a model's time: utterances, and changes of scene.
//
// [Microphone], [PCM], [Camera], [Video] and [MJPEG] each give a [Source], and
// [Source.Run] does the rest.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// An Event is an utterance or a picture.
type Event struct {
	// Time is when it began. It runs ahead of the clock in a pipe that is
	// replayed with no Start.
	Time time.Time
	// Offset is its place in the feed.
	Offset time.Duration

	Samples []float32 // mono, at 16 kHz
	JPEG    []byte
}

// Losses count what a feed held and its handler never saw.
type Losses struct {
	// Dropped are events of a live feed that found the queue full.
	Dropped int64 `json:"dropped"`
	// Overruns are the times that the microphone's own buffer overflowed.
	Overruns int64 `json:"overruns"`
	// Damaged are pictures that could not be read.
	Damaged int64 `json:"damaged"`
}

// A Source is a feed that has been found and is not yet open.
type Source struct {
	// Name is what to call it in a message.
	Name string
	// Start is when a recording began. It is zero for a device or a pipe, which
	// the clock times.
	Start time.Time

	// open returns once the feed flows. Its reader need not heed ctx.
	open func(ctx context.Context, f *feed) (io.ReadCloser, error)
	// scan emits the events in r, until r or ctx ends.
	scan func(ctx context.Context, r io.Reader, f *feed) error
}

// Run opens the source, calls ready, and then calls handle for each event in
// order, with the losses so far. A slow handler holds up a replay, which loses
// nothing, and never a live feed, which drops events once a queue is full.
//
// When ctx ends, Run stops reading, hands on all that it has read and returns
// nil. An error from handle ends it at once, and says how much was waiting.
func (s Source) Run(ctx context.Context, ready func(), handle func(Event, Losses) error) (Losses, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f := newFeed(s.Start)
	r, err := s.open(ctx, f)
	if err != nil {
		return Losses{}, err
	}
	ready()

	var scanErr, handleErr error
	go func() {
		defer close(f.queue)
		defer r.Close()
		scanErr = s.scan(ctx, r, f)
	}()
	unhandled := 0
	for event := range f.queue {
		if handleErr != nil {
			unhandled++
		} else if handleErr = handle(event, f.losses()); handleErr != nil {
			stop()
		}
	}
	if unhandled > 0 {
		handleErr = fmt.Errorf("%w; %d more had been captured, and went unused", handleErr, unhandled)
	}
	return f.losses(), cmp.Or(handleErr, scanErr)
}

// stallTime without input means that a pipe has paused. Recorders write at least
// every two seconds.
const stallTime = 3 * time.Second

// pump passes on what read returns until the input or ctx ends, and calls stalled
// whenever nothing has come for stallTime. A read that waits does not hold it up.
func pump[T any](ctx context.Context, read func() (T, error), each func(T), stalled func()) error {
	var err error
	values := make(chan T)
	go func() {
		defer close(values)
		for {
			var value T
			if value, err = read(); err != nil {
				return
			}
			select {
			case values <- value:
			case <-ctx.Done():
				return
			}
		}
	}()
	stall := time.NewTimer(stallTime)
	defer stall.Stop()
	for {
		select {
		case value, more := <-values:
			if !more {
				return unlessOver(ctx, err)
			}
			each(value)
		case <-stall.C:
			stalled()
		case <-ctx.Done():
			return nil
		}
		stall.Reset(stallTime)
	}
}

// unlessOver returns err, unless it is only the end of the input or of ctx.
func unlessOver(ctx context.Context, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

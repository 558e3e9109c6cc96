package capture

import (
	"context"
	"io"
	"os"
	"sync/atomic"
	"time"
)

const (
	// queueEvents may wait for the handler: a minute or more of talk, in at most 57 MB.
	queueEvents = 32
	// replaySpeed is more than a live feed can gain on the clock while the queue fills.
	replaySpeed = 1.1
)

// A feed is an open source: its clock, its queue and its losses. Only the
// goroutine that scans may call its methods, apart from losses.
type feed struct {
	queue chan Event

	start    time.Time
	dated    bool // start was given, and does not follow the clock
	replay   bool // the source can wait
	position time.Duration

	// When the queue was last empty, and the position then.
	emptyAt       time.Time
	emptyPosition time.Duration

	dropped, overruns, damaged atomic.Int64
}

func newFeed(start time.Time) *feed {
	return &feed{queue: make(chan Event, queueEvents), start: start, dated: !start.IsZero(), replay: !start.IsZero()}
}

// reach notes that the feed has been read up to a position. If that is behind the
// clock, there was a gap or the machine slept, and the start moves up to match.
func (f *feed) reach(position time.Duration) {
	f.position = position
	if start := time.Now().Round(0).Add(-position); !f.dated && start.After(f.start) {
		f.start = start
	}
}

// at returns an event with nothing but its place.
func (f *feed) at(offset time.Duration) Event {
	return Event{Time: f.start.Add(offset), Offset: offset}
}

// emit queues an event. If the queue is full, a live feed drops it and a replay
// waits. A pipe may be either, and shows which by how fast it filled the queue.
func (f *feed) emit(event Event) {
	if len(f.queue) == 0 {
		f.emptyAt, f.emptyPosition = time.Now(), f.position
	}
	if len(f.queue) == cap(f.queue) && !f.replay {
		f.replay = (f.position - f.emptyPosition).Seconds() > replaySpeed*time.Since(f.emptyAt).Seconds()
		if !f.replay {
			f.dropped.Add(1)
			return
		}
	}
	f.queue <- event
}

// end says that reading is over, so that the last event can wait for room.
func (f *feed) end() { f.replay = true }

func (f *feed) losses() Losses {
	return Losses{Dropped: f.dropped.Load(), Overruns: f.overruns.Load(), Damaged: f.damaged.Load()}
}

// stream returns the source of a pipe or an open file. A file was last written
// when its recording ended, which is length after it began.
func stream(r io.Reader, length func(content *io.SectionReader) time.Duration) Source {
	s := Source{
		Name: "standard input",
		open: func(context.Context, *feed) (io.ReadCloser, error) { return io.NopCloser(r), nil },
	}
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			s.Start = info.ModTime().Add(-length(io.NewSectionReader(file, 0, info.Size())))
		}
	}
	return s
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

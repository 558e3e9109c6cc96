// Package watch follows files by looking at them now and then. That works on
// every file system, holds no descriptor, and misses nothing while asleep.
package watch

import (
	"context"
	"iter"
	"maps"
	"os"
	"slices"
	"time"
)

// Interval is a pause between looks that people do not notice.
const Interval = 500 * time.Millisecond

const (
	// restFactor keeps looking and the caller's work to a tenth of the time, up to longestRest.
	restFactor  = 9
	longestRest = time.Minute
	// patience is the number of looks after which a file that keeps changing is reported anyway.
	patience = 10
)

// Changes are the files that are new or different, and those that are gone.
type Changes struct{ Changed, Removed []string }

// Follow yields all the files that list names, and then their changes until ctx
// ends. It lets a file come to rest first, so that few are read half written.
func Follow(ctx context.Context, interval time.Duration, list func() []string) iter.Seq[Changes] {
	return func(yield func(Changes) bool) {
		known := files{}
		if !yield(known.look(list(), 0)) {
			return
		}
		for rest := interval; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(rest):
			}
			start := time.Now()
			if c := known.look(list(), patience); len(c.Changed)+len(c.Removed) > 0 && !yield(c) {
				return
			}
			rest = max(interval, min(restFactor*time.Since(start), longestRest))
		}
	}
}

type files map[string]file

type file struct {
	info     os.FileInfo
	restless int // the looks since a change that has not been reported
}

func (known files) look(names []string, patience int) (c Changes) {
	gone := maps.Clone(known)
	for _, name := range names {
		info, err := os.Stat(name)
		if err != nil {
			continue
		}
		delete(gone, name)
		f := known[name]
		same := f.info != nil && os.SameFile(f.info, info) && f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime())
		switch {
		case !same && f.restless < patience:
			f.restless++
		case !same || f.restless > 0:
			f.restless, c.Changed = 0, append(c.Changed, name)
		}
		known[name] = file{info, f.restless}
	}
	c.Removed = slices.Sorted(maps.Keys(gone))
	for _, name := range c.Removed {
		delete(known, name)
	}
	return c
}

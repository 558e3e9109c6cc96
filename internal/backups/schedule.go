package backups

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
)

// A Schedule keeps a folder or bucket supplied with backups. Its only state is the
// names there, so it outlasts a restart, and servers that share a store share it too.
type Schedule struct {
	Bucket  *bucket.Bucket
	Options cortext.BackupOptions // with the key, if there is one
	Every   time.Duration
	// Keep is how many of its own backups stay. It deletes no other file.
	Keep int
	Log  *log.Logger

	newest   atomic.Int64 // in Unix seconds
	failures atomic.Int64
	lacking  atomic.Int64 // 1 if the last backup that it took lacks an original
}

// recheck is the longest wait: after a failure, and between looks at the clock, since timers stop while a machine sleeps.
const recheck = 10 * time.Minute

// patience is the least time that an attempt gets. One that stalls must come to be a failure.
const patience = 6 * time.Hour

// Status returns the Unix time of the newest backup, or 0, and how many attempts have failed since one did not.
// A backup that lacks an original counts as one.
func (s *Schedule) Status() (newest, failures int64) {
	return s.newest.Load(), s.failures.Load() + s.lacking.Load()
}

// Run takes backups until ctx ends, the first at once if one is due.
func (s *Schedule) Run(ctx context.Context, e *cortext.Engine) {
	for {
		due, err := s.step(ctx, e, time.Now())
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			s.failures.Add(1)
			due = time.Now().Add(min(s.Every, recheck))
			s.Log.Printf("backup failed, and will be tried again in %v: %v", min(s.Every, recheck), err)
		default:
			s.failures.Store(0)
		}
		for time.Until(due.Round(0)) > 0 { // by the wall clock
			select {
			case <-time.After(min(time.Until(due.Round(0)), recheck)):
			case <-ctx.Done():
				return
			}
		}
	}
}

// step takes a backup if one is due, and returns when the next is.
func (s *Schedule) step(ctx context.Context, e *cortext.Engine, now time.Time) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.Every, patience))
	defer cancel()
	old, err := series(ctx, s.Bucket, s.Options.Scope, scheduledSuffix)
	if err != nil {
		return time.Time{}, err
	}
	// One from a clock that was wrong must neither hold up the rest nor count among them.
	old = slices.DeleteFunc(old, func(d dated) bool { return d.time.After(now.Add(s.Every)) })
	if len(old) > 0 {
		last := old[len(old)-1].time
		if s.newest.Store(last.Unix()); now.Sub(last) < s.Every {
			return last.Add(s.Every), nil
		}
	}
	name := nameOf(s.Options.Scope, now, scheduledSuffix)
	info, err := stream(ctx, e, s.Options, func(ctx context.Context, r io.Reader) error { return s.Bucket.Create(ctx, name, r) })
	if err != nil {
		return time.Time{}, err
	}
	if err := s.readBack(ctx, name); err != nil {
		return time.Time{}, errors.Join(fmt.Errorf("read back %s: %w", s.Bucket.Path(name), err), s.Bucket.Delete(ctx, name))
	}
	s.newest.Store(now.Unix())
	s.Log.Printf("backed up to %s (memories: %d)", s.Bucket.Path(name), info.Memories)
	if s.lacking.Store(int64(min(len(info.Lacking), 1))); info.Lacking != nil {
		s.Log.Printf("no older backup is deleted while originals are missing or damaged (memories: %d, the first #%d)", len(info.Lacking), info.Lacking[0])
		return now.Add(s.Every), nil
	}
	for _, d := range old[:max(len(old)+1-s.Keep, 0)] {
		if err := s.Bucket.Delete(ctx, d.name); err != nil {
			return time.Time{}, err
		}
	}
	return now.Add(s.Every), nil
}

// readBack makes sure of a backup before any older one goes.
func (s *Schedule) readBack(ctx context.Context, name string) error {
	r, err := s.Bucket.Get(ctx, name)
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = cortext.VerifyBackup(ctx, r, s.Options.Key)
	return err
}

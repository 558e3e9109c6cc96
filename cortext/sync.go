package cortext

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A remote holds packs, which are lists of entries that never change. An entry is all that
// a store knows of one UID. Merging entries gives the same result in any order and
// however often, so there are no locks, clocks or device names, and three rules suffice:
//
//  1. Merge every pack that is new (sync_pull.go).
//  2. Send the entry of every UID whose state no pack has (sync_push.go).
//  3. Replace packs that hold something forgotten or little of use, the new before the old (sync_tidy.go).
//
// When a pack goes, for whatever reason, rule 2 looks at its UIDs again. That mends every race and loss.

// A Remote is a folder or a bucket that devices share. Package bucket has both kinds.
type Remote interface {
	// String names the place. The store keeps its notes on the remote under a hash of that.
	String() string
	// List returns the names that begin with a prefix. It fails with [io/fs.ErrNotExist] if the place has yet to be made.
	List(ctx context.Context, prefix string) ([]string, error)
	// Objects are named by Sync. Get of one that is not there must fail with [io/fs.ErrNotExist].
	Objects
}

// SyncOptions configure [Engine.Sync]. The zero value syncs the whole store.
type SyncOptions struct {
	// Scope limits what is sent, taken in and forgotten here.
	Scope Scope
	// Key seals what is sent. Nil means [Options.Key].
	Key *Key

	packBytes int // tests shrink it
}

// Synced reports an [Engine.Sync].
type Synced struct {
	// Received counts the memories that are new here, and Forgotten those that another device forgot.
	Received  int `json:"received"`
	Forgotten int `json:"forgotten"`
	// Sent counts the memories and tombstones that the remote lacked, or had in an older state.
	Sent int `json:"sent"`
	// Edges are the corrections found between what came and what was here.
	Edges []Edge `json:"edges"`
	// Waiting counts the objects that are incomplete or damaged, or whose originals are. The next sync tries them again.
	Waiting int `json:"waiting"`
	// WasEmpty says that no device had left anything on the remote: it is new, was emptied, or is not the one that was meant.
	WasEmpty bool `json:"was_empty,omitempty"`
	// Downloaded and Uploaded are in bytes.
	Downloaded int64    `json:"downloaded"`
	Uploaded   int64    `json:"uploaded"`
	Warnings   []string `json:"warnings,omitempty"`
	TotalMS    float64  `json:"total_ms"`
}

// Sync exchanges changes with a remote. Stores that sync with one remote come to
// hold the same memories and corrections, in whatever order they do so. What any
// of them forgot is deleted here, and from the remote. Passages of files stay where
// they were indexed, and what [Options.Capacity] evicts goes only from this store.
//
// It may be interrupted at any point and run again, and other calls may run meanwhile.
// A remote that was sealed with another key, or with none, is refused with
// [ErrWrongKey], [ErrNoKey] or [ErrNotEncrypted] before anything is sent.
func (e *Engine) Sync(ctx context.Context, remote Remote, o SyncOptions) (Synced, error) {
	start, f := time.Now(), wholeByDefault(Filter{Scope: o.Scope})
	s := &syncing{
		Engine: e, Synced: Synced{Edges: []Edge{}}, scope: f.Scope, packBytes: cmp.Or(o.packBytes, packBytes),
		remote: depot{Remote: remote, key: cmp.Or(o.Key, e.options.Key)},
	}
	err := e.use(ctx, f, func(selection memory.Selection) error { return s.run(ctx, selection) })
	s.Downloaded, s.Uploaded, s.TotalMS = s.remote.downloaded, s.remote.uploaded, millisecondsSince(start)
	return s.Synced, err
}

// syncing is a sync in progress.
type syncing struct {
	*Engine
	Synced
	remote    depot
	id        store.Remote
	scope     Scope
	packBytes int
	// fresh says that the store had never held a memory, so that nothing here needs comparing with what comes.
	fresh bool
	// overtaken says that something changed while the last push was sending it.
	overtaken bool
}

// maxRounds bounds the steps that are repeated when they meet a change. The next sync does the rest.
const maxRounds = 4

func (s *syncing) run(ctx context.Context, selection memory.Selection) error {
	if err := s.meet(ctx, selection); err != nil {
		return err
	}
	if err := repeat(ctx, s.pull); err != nil {
		return err
	}
	if err := s.uniteTwins(ctx); err != nil {
		return err
	}
	if err := s.reinstateAll(ctx); err != nil {
		return err
	}
	return repeat(ctx, func(ctx context.Context) (bool, error) {
		if err := s.push(ctx); err != nil {
			return false, err
		}
		tidied, err := s.tidy(ctx)
		return tidied || s.overtaken, err
	})
}

func repeat(ctx context.Context, step func(context.Context) (again bool, err error)) error {
	for range maxRounds {
		if again, err := step(ctx); err != nil || !again {
			return err
		}
	}
	return nil
}

// meet finds the store's notes on the remote, or starts them.
func (s *syncing) meet(ctx context.Context, selection memory.Selection) error {
	var met bool
	err := s.store.View(ctx, func(tx *store.Tx) (err error) {
		if s.fresh, err = tx.IsNew(); err == nil {
			s.id, met, err = tx.RemoteNamed(s.remote.String() + "\x00" + s.scope.String())
		}
		return err
	})
	if err != nil || met {
		return err
	}
	// A place that cannot be reached, or is mistyped, must not get an outbox for every write to fill.
	if _, err := s.remote.list(ctx); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.store.Update(ctx, func(tx *store.Tx) error { return tx.Meet(s.id, selection) })
}

// known returns the objects that the store has seen on the remote, in order.
func (s *syncing) known(ctx context.Context) (objects []store.Object, err error) {
	err = s.store.View(ctx, func(tx *store.Tx) error {
		objects, err = tx.ObjectsOn(s.id)
		return err
	})
	slices.SortFunc(objects, func(a, b store.Object) int { return strings.Compare(a.Name, b.Name) })
	return objects, err
}

// eachChange calls look on every change in the outbox, in order. After each page it calls then, unless that is nil, outside the snapshot.
func (s *syncing) eachChange(ctx context.Context, look func(*store.Tx, store.Change) error, then func() error) error {
	for after, more := "", true; more; {
		err := s.store.View(ctx, func(tx *store.Tx) error {
			page, err := tx.Changes(s.id, after, pageOfRows)
			for i := 0; err == nil && i < len(page); i++ {
				after, err = page[i].UID, look(tx, page[i])
			}
			more = len(page) == pageOfRows
			return err
		})
		if err == nil && then != nil {
			err = then()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// covers reports whether a memory takes part in this sync.
func (s *syncing) covers(m *Memory) bool {
	return m != nil && !m.IsPassage() && s.scope.Covers(ScopeOf(m.Scope))
}

// maxWarnings keeps a remote full of trouble from filling a report.
const maxWarnings = 10

func (s *syncing) warn(warning string) {
	if len(s.Warnings) < maxWarnings && !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

// byUID returns the stored memory with a UID, or nil.
func byUID(tx *store.Tx, uid string) (*Memory, error) {
	id, err := tx.IDOf(uid)
	if id == 0 {
		return nil, err
	}
	return one(tx, memory.Selection{}, id)
}

package cortext

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// Options configure an [Engine]. The zero value is right for most uses.
type Options struct {
	// Model is "text", "multilingual" or the path of a model in GGUF. If
	// it is empty, a store uses the model that it was made with, and a new one
	// uses "text". Named models are downloaded when they are first needed.
	Model string
	// SpeechModel is "speech", "speech-base" or "speech-small", from the fastest
	// to the most accurate. If it is empty, a store uses the one that it first used.
	SpeechModel string
	// Key, if set, encrypts a new store and opens an encrypted one. See [NewKey] and [ReadKey].
	Key *Key
	// Objects, if set, keeps new originals of pictures and recordings, in place of the file.
	Objects Objects
	// Threads bounds the cores that one call uses. Zero means all of them.
	Threads int
	// GPULayers is how many layers of the text model llama.cpp runs on a GPU. That, like a model
	// other than BERT, takes a program that imports models/llama and is built with the tag llama.
	GPULayers int
	// ReadOnly opens a store that exists and never writes to it. Calls that would are [ErrInvalid].
	ReadOnly bool
	// DryRun is ReadOnly, except that [Engine.Remember], [Engine.RememberAll], [Engine.Import] and
	// [Engine.ImportMarkdown] report what they would do, as far as that is known without a model.
	// Of replays, a receipt then tells only those of notes with a positive Occurrence.
	DryRun bool
	// Offline forbids downloads: a model that is not in the cache is missing.
	Offline bool
	// Hurried is for a process that may be cut off within a second. It keeps the
	// index in smaller segments, which a [Engine.Consolidate] without it merges.
	Hurried bool
	// Fetching, if set, hears how many bytes of a named model have been downloaded.
	Fetching func(model string, done, total int64)
	// Progress, if set, hears how many memories a task has done: "remembering",
	// "importing", "receiving", "sending", "indexing" (files), "perceiving", "revising", "grouping", "distilling" or "encoding". A total of -1 is unknown.
	// It may run on another goroutine than the call's, and the work waits for it.
	Progress func(task string, done, total int64)
	// Knobs set how [Engine.Process] behaves, and Focus also the floor of
	// [Engine.Recall]. Nil means [DefaultKnobs].
	Knobs *Knobs
	// Capacity, unless it is 0, is the number of memories that [Engine.Process]
	// keeps a scope within. It evicts only the weakest that it stored with
	// [Natural] retention, and never a correction or what one corrected.
	Capacity int
	// LLM, if it has a URL, words answers and topic pages, whose memories are sent to it.
	LLM LLM
	// Now is the clock. Nil means [time.Now].
	Now func() time.Time

	// Tests shrink these, to reach merges and time-outs quickly.
	sizes         store.Sizes
	erasePatience time.Duration
}

// An Engine is an open store with its models. The package's comment is a map of its methods.
type Engine struct {
	options Options
	knobs   Knobs
	store   *store.Store // nil if there is no file
	spool   Spool
	shelf   *shelf
	scenes  scenes

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// DefaultPath returns cortext/memory.db in the user's data folder, which is the command line's store.
func DefaultPath() (string, error) { return addr.Default() }

// Open opens the store at path, and creates it and its folder if need be. It
// refuses, untouched, a file that is not a store, one from a newer version, and
// one whose vectors come from another model than [Options.Model]. With an empty
// path there is no store, and only [Engine.Embed] works. In a program that imports
// package store/postgres, the path may also be a URL such as postgres://host/database.
func Open(ctx context.Context, path string, o Options) (*Engine, error) {
	if o.Threads < 0 {
		return nil, memory.Invalid("the number of threads is negative")
	}
	if o.GPULayers < 0 {
		return nil, memory.Invalid("the number of GPU layers is negative")
	}
	if o.GPULayers > 0 && !models.HasLlama() {
		return nil, memory.Invalid("GPU layers were asked for, but %v", models.ErrNoLlama)
	}
	if o.Capacity < 0 {
		return nil, memory.Invalid("the capacity is negative")
	}
	if name := o.SpeechModel; name != "" && (!hub.Known(name) || !strings.HasPrefix(name, hub.Speech)) {
		return nil, memory.Invalid(`the speech model must be "speech", "speech-base" or "speech-small"`)
	}
	knobs := DefaultKnobs()
	if o.Knobs != nil {
		knobs = *o.Knobs
	}
	if err := knobs.Validate(); err != nil {
		return nil, err
	}
	o.ReadOnly = o.ReadOnly || o.DryRun
	if o.Hurried {
		o.sizes.Full = store.HurriedFull
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Progress == nil {
		o.Progress = func(string, int64, int64) {}
	}
	e := &Engine{options: o, knobs: knobs, shelf: newShelf(o)}
	if path == "" {
		return e, nil
	}
	if err := addr.Check(path); err != nil {
		return nil, err
	}
	open := store.OpenReadOnly
	if !o.ReadOnly {
		open, e.spool = store.Open, SpoolOf(path).WithKey(o.Key)
	}
	var err error
	if e.store, err = open(ctx, path, o.Key, o.sizes); err == nil {
		if e.store.KeepOutside(o.Objects); o.Model != "" {
			_, err = e.encoder(ctx)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", addr.Redacted(path), errors.Join(err, e.Close()))
	}
	return e, nil
}

// Close waits for the calls that are running and releases the file and the
// models. Later calls fail with [ErrClosed]; closing again does nothing.
func (e *Engine) Close() error {
	e.mu.Lock()
	wasClosed := e.closed
	e.closed = true
	e.mu.Unlock()
	if wasClosed {
		return nil
	}
	e.running.Wait()
	err := e.shelf.close()
	if e.store != nil {
		err = errors.Join(err, e.store.Close())
	}
	return err
}

// call runs fn unless the engine is closed, and keeps it open meanwhile.
func (e *Engine) call(ctx context.Context, fn func() error) error {
	e.mu.Lock()
	if e.closed {
		e.mu.Unlock()
		return ErrClosed
	}
	e.running.Add(1)
	e.mu.Unlock()
	defer e.running.Done()
	if err := ctx.Err(); err != nil {
		return err
	}
	return fn()
}

// use is call for work on the part of the store that a filter selects.
func (e *Engine) use(ctx context.Context, f Filter, fn func(memory.Selection) error) error {
	return e.call(ctx, func() error {
		if e.store == nil {
			return memory.Invalid("the engine was opened without a file")
		}
		if err := f.Validate(); err != nil {
			return err
		}
		return fn(f.Selection())
	})
}

// view is use for work that fits in one snapshot.
func (e *Engine) view(ctx context.Context, f Filter, fn func(*store.Tx, memory.Selection) error) error {
	return e.use(ctx, f, func(s memory.Selection) error {
		return e.store.Holding(s).View(ctx, func(tx *store.Tx) error { return fn(tx, s) })
	})
}

// wholeByDefault makes a filter with no scope cover the whole store.
func wholeByDefault(f Filter) Filter {
	f.Scope = f.Scope.Or(ScopeOf(memory.Root))
	return f
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start).Microseconds()) / 1000
}

package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
)

// patience is how long a tool call waits for a download. Clients give up after 30 to 60 seconds.
const patience = 20 * time.Second

var errLoading = errors.New("the memory's model is still downloading, which happens once; nothing was done, so try again in a minute")

// A Loader opens an engine and its text model in the background, so that a
// handshake never waits for a download, and no impatient call cuts one short.
type Loader struct {
	store, model task
	engine       *cortext.Engine // set once store has succeeded
	patience     time.Duration
	stop         context.CancelFunc
}

// Load starts to call open, and calls it again for a later tool call if it
// fails. Whoever supplies the engine closes it, after [Loader.Close].
func Load(ctx context.Context, open func(context.Context) (*cortext.Engine, error)) *Loader {
	ctx, stop := context.WithCancel(ctx)
	l := &Loader{patience: patience, stop: stop}
	l.store.do = func() (err error) {
		l.engine, err = open(ctx)
		return err
	}
	l.model.do = func() error {
		if err := l.store.wait(ctx); err != nil {
			return err
		}
		return l.engine.Prepare(ctx, cortext.Text)
	}
	l.model.start()
	return l
}

// Close stops any download, and returns once nothing runs in the background.
func (l *Loader) Close() {
	l.stop()
	l.model.running.Wait()
	l.store.running.Wait()
}

// after returns the engine once one of the loader's tasks has succeeded.
func (l *Loader) after(ctx context.Context, t *task) (*cortext.Engine, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, l.patience, errLoading)
	defer cancel()
	if err := t.wait(ctx); err != nil {
		return nil, err
	}
	return l.engine, nil
}

// A task runs in the background, one attempt at a time, until it has succeeded once.
type task struct {
	do      func() error
	running sync.WaitGroup

	mu      sync.Mutex
	current *attempt // nil before the first, and after one that failed
}

type attempt struct {
	done chan struct{}
	err  error
}

func (t *task) start() *attempt {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == nil {
		a := &attempt{done: make(chan struct{})}
		t.current = a
		t.running.Go(func() {
			defer close(a.done)
			if a.err = t.do(); a.err != nil {
				t.mu.Lock()
				t.current = nil
				t.mu.Unlock()
			}
		})
	}
	return t.current
}

func (t *task) wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	default:
	}
	a := t.start()
	select {
	case <-a.done:
		return a.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

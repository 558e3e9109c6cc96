package cortext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// A shelf opens each model when it is first needed, and keeps it until the
// engine closes, so that no call ever finds its model gone.
type shelf struct {
	options Options
	mu      sync.Mutex
	slots   map[string]*slot
	latest  atomic.Pointer[encoder] // the store's text model, when last seen
}

type slot struct {
	turn   chan struct{} // held while looking at the rest; unlike a mutex, it can be given up on
	model  io.Closer
	err    error
	retry  time.Time
	opened atomic.Bool // may be read at any time
}

// retryAfter keeps a run of writes from each waiting for a network that is down.
const retryAfter = 30 * time.Second

func newShelf(o Options) *shelf { return &shelf{options: o, slots: map[string]*slot{}} }

func take[M io.Closer](ctx context.Context, s *shelf, name string, open func(hub.Cache) (M, error)) (model M, err error) {
	s.mu.Lock()
	sl := s.slots[name]
	if sl == nil {
		sl = &slot{turn: make(chan struct{}, 1)}
		s.slots[name] = sl
	}
	s.mu.Unlock()

	select {
	case sl.turn <- struct{}{}:
		defer func() { <-sl.turn }()
	case <-ctx.Done():
		return model, ctx.Err()
	}
	if sl.model != nil {
		return sl.model.(M), nil
	}
	if time.Now().Before(sl.retry) {
		return model, sl.err
	}
	cache, err := cacheFor(s.options)
	if err != nil {
		return model, err
	}
	if model, err = open(cache); err == nil {
		sl.model = model
		sl.opened.Store(true)
	} else if ctx.Err() == nil {
		sl.err, sl.retry = err, time.Now().Add(retryAfter)
	}
	return model, err
}

// has reports whether a named model can be had without a download.
func (s *shelf) has(name string) bool {
	s.mu.Lock()
	sl := s.slots[name]
	s.mu.Unlock()
	if sl != nil && sl.opened.Load() {
		return true
	}
	cache, err := hub.Default()
	_, cached := cache.Cached(name)
	return err == nil && cached
}

func (s *shelf) encoder(ctx context.Context, name string) (*encoder, error) {
	return take(ctx, s, "encoder "+name, func(cache hub.Cache) (*encoder, error) {
		path, err := locate(ctx, cache, name)
		if err != nil {
			return nil, err
		}
		model, err := models.OpenText(ctx, cache, path, s.options.Threads, s.options.GPULayers)
		if err != nil {
			return nil, err
		}
		dimensions := (model.Dim() + dimensionUnit - 1) / dimensionUnit * dimensionUnit
		enc := &encoder{TextModel: model, id: store.Model{Name: name, Fingerprint: model.Fingerprint(), Dimensions: dimensions}}
		if !hub.Known(name) {
			enc.id.Name = path
			if enc.centre, err = models.Centre(ctx, cache, model); err != nil {
				return nil, errors.Join(err, model.Close())
			}
		}
		return enc, nil
	})
}

// locate returns the file of a text model. One that has to be downloaded brings
// the judge with it, so that a device that then goes offline has both.
func locate(ctx context.Context, cache hub.Cache, name string) (string, error) {
	if hub.Known(name) && name != hub.Text && name != hub.Multilingual {
		return "", fmt.Errorf(`%q is not a text model: use "text", "multilingual" or the path of a GGUF file`, name)
	}
	if !hub.Known(name) {
		return filepath.Abs(name)
	}
	_, cached := cache.Cached(name)
	path, err := cache.Fetch(ctx, name)
	if err == nil && !cached {
		_, _ = cache.Fetch(ctx, hub.Judge) // the first write that needs it tries again, and reports
	}
	return path, err
}

func (s *shelf) judge(ctx context.Context) (*models.Judge, error) {
	return take(ctx, s, "judge", func(cache hub.Cache) (*models.Judge, error) {
		return models.OpenJudge(ctx, cache, s.options.Threads)
	})
}

// close must not run beside any other call.
func (s *shelf) close() (err error) {
	for _, sl := range s.slots {
		if sl.model != nil {
			err = errors.Join(err, sl.model.Close())
		}
	}
	return err
}

package models

import (
	"errors"
	"sync"
)

// ErrClosed is returned by a model that is used after Close.
var ErrClosed = errors.New("model is closed")

// A guard keeps a model's weights mapped while calls are using them.
type guard struct {
	mu     sync.RWMutex // held for reading from enter to leave
	closed bool
}

// enter starts a call. Unless it fails, the caller must leave.
func (g *guard) enter() error {
	g.mu.RLock()
	if g.closed {
		g.mu.RUnlock()
		return ErrClosed
	}
	return nil
}

func (g *guard) leave() { g.mu.RUnlock() }

// shut waits for calls to leave and lets no more enter. It reports whether the model was still open.
func (g *guard) shut() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	wasOpen := !g.closed
	g.closed = true
	return wasOpen
}

// release shuts the model and closes its networks. Calling it again does nothing.
func (g *guard) release(networks ...network) (err error) {
	if !g.shut() {
		return nil
	}
	for _, n := range networks {
		err = errors.Join(err, n.file().close())
	}
	return err
}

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

// release waits for calls to leave and closes the networks. Calling it again does nothing.
func (g *guard) release(networks ...network) (err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil
	}
	g.closed = true
	for _, n := range networks {
		err = errors.Join(err, n.file().close())
	}
	return err
}

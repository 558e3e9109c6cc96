package main

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cortext/cortext/cortext"
)

// A handle is an open engine, with what the interface of 1.x adds to it.
type handle struct {
	engine *cortext.Engine
	knobs  cortext.Knobs
	// unfilteredAudio and unfilteredImages are the filters that its config turned off.
	unfilteredAudio, unfilteredImages bool
	speech                            gatherer

	using sync.RWMutex // shared by calls, so that none gathers speech after the last is passed on
}

var (
	handles sync.Map // by number
	opened  atomic.Uintptr
)

// firstNumber keeps handles out of the first pages, where some languages' collectors allow no pointer.
const firstNumber = 1 << 20

var errFreed = fmt.Errorf("%w: the handle was freed, or never opened", cortext.ErrClosed)

// open opens the handle's engine and returns its number.
func (h *handle) open(path string, o cortext.Options) (_ any, err error) {
	if path == "" {
		return nil, badArgument{fmt.Errorf("the path is empty: name a file, or %q", cortext.InMemory)}
	}
	if h.engine, err = cortext.Open(context.Background(), path, o); err != nil {
		return nil, err
	}
	h.knobs = *o.Knobs
	number := C.uintptr_t(firstNumber + opened.Add(1))
	handles.Store(number, h)
	return number, nil
}

// with is [answer] for a call on a handle.
func with(number C.uintptr_t, call func(context.Context, *handle) (any, error)) C.outcome {
	if number == 0 {
		return failure(null("handle"))
	}
	found, ok := handles.Load(number)
	if !ok {
		return failure(errFreed)
	}
	h := found.(*handle)
	h.using.RLock()
	defer h.using.RUnlock()
	if _, ok := handles.Load(number); !ok {
		return failure(errFreed)
	}
	return answer(func() (any, error) { return call(context.Background(), h) })
}

//export goFree
func goFree(number C.uintptr_t) C.outcome {
	found, ok := handles.LoadAndDelete(number)
	if !ok {
		return failure(errFreed)
	}
	h := found.(*handle)
	h.using.Lock()
	defer h.using.Unlock()
	return answer(func() (any, error) {
		_, err := h.pass(context.Background(), h.speech.finishAll())
		return nil, errors.Join(err, h.engine.Close())
	})
}

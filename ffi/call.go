package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"unsafe"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
	_ "github.com/cortext/cortext/models/llama"   // empty without the tag llama
	_ "github.com/cortext/cortext/store/postgres" // for postgres://
)

//export goOpen
func goOpen(path, options *C.char) C.outcome {
	return answer(func() (any, error) {
		knobs := cortext.DefaultKnobs()
		o := cortext.Options{Knobs: &knobs}
		var secret keyOptions
		err := wire.Decode("options argument", object(options), &struct {
			*keyOptions
			Model       *string  `json:"model"`
			SpeechModel *string  `json:"speech_model"`
			Threads     *int     `json:"threads"`
			GPULayers   *int     `json:"gpu_layers"`
			Focus       *float64 `json:"focus"`
			Sensitivity *float64 `json:"sensitivity"`
			Stability   *float64 `json:"stability"`
			Capacity    *int     `json:"capacity"`
		}{&secret, &o.Model, &o.SpeechModel, &o.Threads, &o.GPULayers, &knobs.Focus, &knobs.Sensitivity, &knobs.Stability, &o.Capacity})
		if err == nil {
			o.Key, err = secret.key()
		}
		file := C.GoString(path)
		if err == nil && path == nil {
			file, err = cortext.DefaultPath()
		}
		if err != nil {
			return nil, err
		}
		return new(handle).open(file, o)
	})
}

//export goCall
func goCall(number C.uintptr_t, method, request *C.char, data unsafe.Pointer, size C.size_t, stop *C.int) C.outcome {
	ctx, release := until((*atomic.Int32)(unsafe.Pointer(stop)))
	defer release()
	return with(number, func(_ context.Context, h *handle) (any, error) {
		if method == nil {
			return nil, null("method")
		}
		content, err := view[byte]("data", data, size)
		if err != nil {
			return nil, err
		}
		// A copy, since a reader that runs ahead may outlast a call that fails.
		m := wire.Message{JSON: object(request), Data: bytes.Clone(content), Files: true}
		return wire.Call(ctx, h.engine, C.GoString(method), m)
	})
}

//export goScope
func goScope(segments *C.char) C.outcome {
	return answer(func() (any, error) {
		scope, err := wire.ScopeOf(object(segments))
		return wire.Stream(func(w io.Writer) error {
			_, err := io.WriteString(w, scope.String())
			return err
		}), err
	})
}

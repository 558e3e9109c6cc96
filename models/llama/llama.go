//go:build llama

package llama

// #cgo pkg-config: llama
// #cgo CXXFLAGS: -std=c++17
// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/cortext/cortext/models"
)

func init() { models.RegisterLlama(open) }

// backendsVariable names the folder of back ends, for a llama.cpp that was built to load them at run time.
const backendsVariable = "CORTEXT_LLAMA_BACKENDS"

var start = sync.OnceValue(func() error {
	folder := C.CString(os.Getenv(backendsVariable))
	defer C.free(unsafe.Pointer(folder))
	err := failure(C.shim_start(folder))
	if err == nil && C.ggml_backend_dev_by_type(C.GGML_BACKEND_DEVICE_TYPE_CPU) == nil {
		err = fmt.Errorf("llama.cpp has no back end: set %s to the folder of its libggml-cpu libraries", backendsVariable)
	}
	return err
})

// failure turns a shim's result into an error.
func failure(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return fmt.Errorf("llama.cpp: %s", strings.TrimSpace(C.GoString(message)))
}

// A model implements [models.Llama].
type model struct {
	weights *C.struct_llama_model
	vocab   *C.struct_llama_vocab
	context *C.struct_llama_context
	passes  chan func() // for serve
}

func open(path string, o models.LlamaOptions) (models.Llama, error) {
	if err := start(); err != nil {
		return nil, err
	}
	if o.GPULayers > 0 && !hasGPU() {
		return nil, errors.New("GPU layers were asked for, but llama.cpp finds no GPU")
	}
	m := &model{passes: make(chan func())}
	go m.serve()
	if err := m.load(path, o); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func hasGPU() bool {
	return C.ggml_backend_dev_by_type(C.GGML_BACKEND_DEVICE_TYPE_GPU) != nil ||
		C.ggml_backend_dev_by_type(C.GGML_BACKEND_DEVICE_TYPE_IGPU) != nil
}

//nolint:gocritic // it objects to the pointer checks that cgo writes
func (m *model) load(path string, o models.LlamaOptions) error {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var weights *C.struct_llama_model
	if err := failure(C.shim_load(name, C.int32_t(min(o.GPULayers, math.MaxInt16)), &weights)); err != nil {
		return err
	}
	m.weights, m.vocab = weights, C.llama_model_get_vocab(weights)
	if positions := int(C.llama_model_n_ctx_train(weights)); positions < o.Tokens {
		return fmt.Errorf("context length is %d, want at least %d", positions, o.Tokens)
	}

	params := C.llama_context_default_params()
	params.embeddings, params.pooling_type = true, C.enum_llama_pooling_type(o.Pooling)
	params.n_ctx, params.n_batch, params.n_ubatch = C.uint32_t(o.Tokens), C.uint32_t(o.Tokens), C.uint32_t(o.Tokens)
	params.n_threads, params.n_threads_batch = 1, 1
	var context *C.struct_llama_context
	if err := failure(C.shim_context(weights, params, &context)); err != nil {
		return err
	}
	m.context = context

	// Some faults of a file show only in a pass, and an assertion can be caught only on the calling thread.
	tokens, err := m.Tokenize("A trial.")
	if err == nil {
		_, err = m.Embed(tokens)
	}
	C.llama_set_n_threads(context, C.int32_t(o.Threads), C.int32_t(o.Threads))
	return err
}

// serve runs the passes in turn, always on one thread: OpenMP keeps a team of workers for each that calls it.
func (m *model) serve() {
	runtime.LockOSThread()
	for pass := range m.passes {
		pass()
	}
}

func (m *model) Dim() int { return int(C.llama_model_n_embd_out(m.weights)) }

func (m *model) Tokenize(text string) ([]int32, error) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	for room := C.int32_t(len(text)/2 + 8); ; {
		tokens := make([]int32, room)
		var count C.int32_t
		err := failure(C.shim_tokenize(m.vocab, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.int32_t(len(text)),
			(*C.llama_token)(&tokens[0]), room, &count))
		if count >= 0 {
			return tokens[:count], err
		}
		room = -count
	}
}

func (m *model) Embed(tokens []int32) ([]float32, error) {
	if most := int(C.llama_n_ubatch(m.context)); len(tokens) == 0 || len(tokens) > most {
		return nil, fmt.Errorf("a passage has %d tokens, want 1 to %d", len(tokens), most)
	}
	vector, done := make([]float32, m.Dim()), make(chan error)
	m.passes <- func() {
		done <- failure(C.shim_embed(m.context, (*C.llama_token)(&tokens[0]), C.int32_t(len(tokens)), (*C.float)(&vector[0])))
	}
	return vector, <-done
}

func (m *model) Close() {
	close(m.passes)
	C.llama_free(m.context)
	C.llama_model_free(m.weights)
}

package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"sync"
	"unsafe"
)

// hostObjects is a host's callbacks as a [cortext.Objects].
type hostObjects struct {
	store *C.object_store
	mu    sync.Mutex // hosts of 1.x expect one call at a time
}

func (o *hostObjects) transact(name string, do func(id *C.uint8_t) *C.char) error {
	id, err := hex.DecodeString(path.Base(name)) // a host names an object by its hash alone
	if err != nil || len(id) != C.object_id_size {
		return fmt.Errorf("%q is not a SHA-256", name)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	message := do((*C.uint8_t)(&id[0]))
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return fmt.Errorf("the host's object store failed: %s", C.GoString(message))
}

func (o *hostObjects) Put(_ context.Context, name string, r io.Reader) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return o.transact(name, func(id *C.uint8_t) *C.char {
		return C.put_object(o.store, id, (*C.uint8_t)(unsafe.SliceData(data)), C.size_t(len(data)))
	})
}

func (o *hostObjects) Get(_ context.Context, name string) (io.ReadCloser, error) {
	var data *C.uint8_t
	var size C.size_t
	err := o.transact(name, func(id *C.uint8_t) *C.char { return C.get_object(o.store, id, &data, &size) }) //nolint:gocritic // of the code that cgo writes
	defer C.free(unsafe.Pointer(data))
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(bytes.Clone(unsafe.Slice((*byte)(data), size)))), nil
}

func (o *hostObjects) Delete(_ context.Context, name string) error {
	return o.transact(name, func(id *C.uint8_t) *C.char { return C.delete_object(o.store, id) })
}

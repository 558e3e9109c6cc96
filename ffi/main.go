// Ffi is libcortext, the C library, which `make lib` builds. Its manual is
// cortext.h and docs/c.md.
//
// Every function of the header is written in C, and most call a function here
// that is named go and something. Start with bridge.h, which says who does what.
package main

// #include <string.h>
// #include "bridge.h"
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/wire"
)

func main() {}

// A badArgument is an error that has the status 1.
type badArgument struct{ error }

func (badArgument) Is(target error) bool { return target == cortext.ErrInvalid }

func null(name string) error { return badArgument{fmt.Errorf("the %s is NULL", name)} }

// answer runs a call, and turns its reply, its error or its panic into an outcome.
// The reply is a handle's number, nil, or else for [wire.Write].
func answer(call func() (any, error)) C.outcome {
	o, err := success(call)
	if err != nil {
		return failure(err)
	}
	return o
}

func success(call func() (any, error)) (o C.outcome, err error) {
	defer fault.Catch(&err)
	reply, err := call()
	if err != nil || reply == nil {
		return o, err
	}
	if number, ok := reply.(C.uintptr_t); ok {
		return C.outcome{handle: number}, nil
	}
	var out bytes.Buffer
	if err := wire.Write(&out, reply); err != nil {
		return o, err
	}
	if _, raw := reply.(wire.Stream); !raw {
		out.Truncate(out.Len() - len("\n"))
	}
	return C.outcome{reply: (*C.char)(C.CBytes(append(out.Bytes(), 0))), size: C.size_t(out.Len())}, nil
}

// failure returns the outcome of an error, which is success for nil.
func failure(err error) (o C.outcome) {
	if err == nil {
		return o
	}
	if o.status = C.status_failed; errors.As(err, new(badArgument)) {
		o.status = C.status_bad_argument
	}
	o.error = C.CString(string(wire.KindOf(err)) + "\x00" + strings.ToValidUTF8(err.Error(), "\uFFFD"))
	return o
}

// view returns the host's array, which is good only until the call returns.
func view[T any](name string, first unsafe.Pointer, length C.size_t) ([]T, error) {
	const limit = cortext.MaxMediaBytes
	switch {
	case first == nil && length > 0:
		return nil, badArgument{fmt.Errorf("the %s are NULL", name)}
	case uint64(length) > limit/uint64(unsafe.Sizeof(*new(T))):
		return nil, badArgument{fmt.Errorf("the %s take more than %d bytes", name, uint64(limit))}
	}
	return unsafe.Slice((*T)(first), length), nil
}

// object is view for a JSON object in a C string, where NULL is an empty one.
func object(text *C.char) []byte {
	if text == nil {
		return []byte("{}")
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(text)), C.strlen(text))
}

// Package wire is Cortext's API as JSON, for every front end that speaks it: the
// command line's --jsonl, the C library and servers.
//
// Start with [Methods], the table of all that can be called. To add a method,
// write its request, its reply and a function between them, and add a row.
package wire

import (
	"context"
	"io"
	"reflect"
	"slices"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
)

// A Message is a request as it arrives.
type Message struct {
	// JSON is an object.
	JSON []byte
	// Data are bytes that go with it: a picture, a recording or an export.
	// Decoding does not copy them.
	Data []byte
	// Files lets it name a local file to read. A server must leave it unset.
	Files bool
}

// A Method is one call of the API.
type Method struct {
	Name, Summary string
	Traits
	// Request and Reply are the types that it decodes and encodes.
	Request, Reply reflect.Type

	// Decode returns a pointer to the request that a message holds.
	Decode func(Message) (any, error)
	// Answer returns the reply to a request from Decode.
	Answer func(context.Context, *cortext.Engine, any) (any, error)
}

// Traits are what a front end needs to know to offer a method, or to withhold it.
type Traits uint8

// The traits.
const (
	// Writes marks a method that may change the store.
	Writes Traits = 1 << iota
	// Reads marks one that never does. A server withholds one with neither mark from confined and read-only keys.
	Reads
	// TakesData marks one that reads [Message.Data].
	TakesData
	// Unscoped marks one that no scope confines. Any other keeps within the
	// [cortext.Scope] fields of its request.
	Unscoped
	// Storeless marks one that neither reads nor changes the store, and so needs no scope.
	Storeless
)

// Has reports whether t includes a trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// A request is a pointer to what a message decodes into. Settle then completes
// it from the rest of the message, and refuses what decoding has let through.
type request[T any] interface {
	*T
	settle(Message) error
}

func method[T any, R request[T], Reply any](name, summary string, traits Traits, answer func(context.Context, *cortext.Engine, R) (Reply, error)) Method {
	return Method{
		Name: name, Summary: summary, Traits: traits, Request: reflect.TypeFor[T](), Reply: reflect.TypeFor[Reply](),
		Decode: func(m Message) (any, error) {
			if len(m.Data) > 0 && !traits.Has(TakesData) {
				return nil, memory.Invalid("the method %s takes no data", name)
			}
			r := R(new(T))
			return r, decode(m, r)
		},
		Answer: func(ctx context.Context, e *cortext.Engine, r any) (any, error) { return answer(ctx, e, r.(R)) },
	}
}

func decode[T any, R request[T]](m Message, r R) error {
	if err := Decode("request", m.JSON, r); err != nil {
		return err
	}
	return r.settle(m)
}

// Decode reads a JSON object strictly, as [lines.Decode] does. Its errors call the object what, and are invalid input.
func Decode(what string, object []byte, v any) error {
	if err := lines.DecodeAs(what, object, v); err != nil {
		return memory.Invalid("%v", err)
	}
	return nil
}

// Call answers a message with the named method. The reply is for [Write].
func Call(ctx context.Context, e *cortext.Engine, name string, m Message) (any, error) {
	i := slices.IndexFunc(Methods, func(m Method) bool { return m.Name == name })
	if i < 0 {
		return nil, memory.Invalid("there is no method %.80q", name)
	}
	r, err := Methods[i].Decode(m)
	if err != nil {
		return nil, err
	}
	return Methods[i].Answer(ctx, e, r)
}

// A Stream is a reply of bytes, not JSON. Its work is done as it is written, and may fail then.
type Stream func(io.Writer) error

// Write writes a reply: a [Stream] as it is, and any other as a line of JSON.
func Write(w io.Writer, reply any) error {
	if stream, ok := reply.(Stream); ok {
		return stream(w)
	}
	return lines.NewEncoder(w).Encode(reply)
}

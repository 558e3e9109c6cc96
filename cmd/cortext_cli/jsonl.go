package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/wire"
)

// A stream answers JSON Lines: for each object in, an object out, in order.
type stream[In, Out any] struct {
	// what labels the progress bar.
	what string
	// window is the most requests to answer at once, which bounds the memory
	// that their answers take. Zero is all that are waiting.
	window int
	decode func(wire.Message) (In, error)
	// answer returns a reply for each request.
	answer func(context.Context, []In) []reply[Out]
}

type reply[T any] struct {
	value T
	err   error
}

// oneByOne is a stream's answer for requests that gain nothing from being together.
func oneByOne[In, Out any](a *app, answer func(*cortext.Engine, context.Context, In) (Out, error)) func(context.Context, []In) []reply[Out] {
	return func(ctx context.Context, requests []In) []reply[Out] {
		replies := make([]reply[Out], len(requests))
		for i, request := range requests {
			replies[i].value, replies[i].err = answer(a.engine, ctx, request)
		}
		return replies
	}
}

// serve opens a file and then the engine, and answers all of the file. A bad line
// does not stop it, but makes it fail in the end.
func (s stream[In, Out]) serve(ctx context.Context, a *app, path string, open func(context.Context) error) error {
	in, err := openInput(path)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := open(ctx); err != nil {
		return err
	}
	var t tally
	err = a.eachBatch(ctx, in, s.what, func(batch []lines.Line) error {
		for part := range slices.Chunk(batch, cmp.Or(s.window, len(batch))) {
			replies, fatal := s.replies(ctx, part)
			for i, r := range replies {
				t.add(part[i].Number, r.err)
				if err := a.printReply(part[i].Number, r.value, r.err); err != nil {
					return err
				}
			}
			if fatal != nil {
				return fatal
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.err()
}

// replies returns a reply for each line, whether or not it decodes, and any
// error that should end the stream once they are printed.
func (s stream[In, Out]) replies(ctx context.Context, batch []lines.Line) ([]reply[Out], error) {
	replies := make([]reply[Out], len(batch))
	requests := make([]In, 0, len(batch))
	for i, line := range batch {
		if line.Err != nil {
			replies[i].err = line.Err
		} else if in, err := s.decode(wire.Message{JSON: line.Text, Files: true}); err != nil {
			replies[i].err = err
		} else {
			requests = append(requests, in)
		}
	}
	if len(requests) == 0 {
		return replies, nil
	}
	answers := s.answer(ctx, requests)
	var fatal error
	for i := range replies {
		if replies[i].err == nil {
			replies[i], answers = answers[0], answers[1:]
			if fatal == nil && isFatal(replies[i].err) {
				fatal = replies[i].err
			}
		}
	}
	return replies, fatal
}

func (a *app) printReply(number int, value any, err error) error {
	if err != nil {
		value = wire.LineFailure{Error: err.Error(), Line: number}
	}
	return a.printJSON(value)
}

// isFatal reports whether err is not the fault of its own request, and so would
// meet every later one too.
func isFatal(err error) bool {
	return err != nil && !errors.Is(err, cortext.ErrInvalid) && !errors.Is(err, cortext.ErrNotFound) && !errors.Is(err, cortext.ErrNoModel)
}

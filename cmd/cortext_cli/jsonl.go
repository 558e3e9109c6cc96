package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
)

// A stream answers JSON Lines: for each object in, an object out, in order.
type stream[In, Out any] struct {
	// what labels the progress bar.
	what string
	// window is the most requests to answer at once, which bounds the memory
	// that their answers take. Zero is all that are waiting.
	window int
	decode func(line []byte) (In, error)
	// answer returns a reply for each request.
	answer func(context.Context, []In) []reply[Out]
}

type reply[T any] struct {
	value T
	err   error
}

// A failure is the answer to a line that was refused or could not be served.
type failure struct {
	Error string `json:"error"`
	Line  int    `json:"line"`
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
		} else if request, err := s.decode(line.Text); err != nil {
			replies[i].err = err
		} else {
			requests = append(requests, request)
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
		value = failure{err.Error(), number}
	}
	return a.printJSON(value)
}

// isFatal reports whether err is not the fault of its own request, and so would
// meet every later one too.
func isFatal(err error) bool {
	return err != nil && !errors.Is(err, cortext.ErrInvalid) && !errors.Is(err, cortext.ErrNotFound) && !errors.Is(err, cortext.ErrNoModel)
}

// refuseEmpty refuses a request in which one of the named fields is given but
// empty. Decoding takes that for "not given", which would widen a filter.
func refuseEmpty(line []byte, names ...string) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimSpace(line), &fields); err != nil {
		return err
	}
	for _, name := range names {
		for field, value := range fields {
			if strings.EqualFold(field, name) && isEmpty(value) {
				return fmt.Errorf("field %q is empty: give it a value or leave it out", name)
			}
		}
	}
	return nil
}

func isEmpty(value json.RawMessage) bool {
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it was parsed already
	return slices.Contains([]string{`null`, `""`, `[]`, `[""]`, `{}`}, compact.String())
}

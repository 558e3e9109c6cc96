package wire

import (
	"context"
	"fmt"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/packet"
)

// A Note is the request of remember.
type Note struct {
	cortext.Note
	MediaFields
	Time Time `json:"time,omitzero"`
}

func (n *Note) settle(m Message) error {
	n.Time.into(&n.Note.Time)
	return n.attach(&n.Media, m)
}

// DecodeNote reads a request of remember. Its fields replace those of defaults whole.
func DecodeNote(m Message, defaults cortext.Note) (cortext.Note, error) {
	n := Note{Note: defaults}
	err := decodeOver(m, &n, &n.Tags, &n.Meta)
	return n.Note, err
}

// decodeOver is decode for a request that holds defaults, whose tags and meta decoding would write into.
func decodeOver[T any, R request[T]](m Message, r R, tags *[]string, meta *cortext.Meta) error {
	defaultTags, defaultMeta := *tags, *meta
	*tags, *meta = nil, nil
	err := decode(m, r)
	if *tags == nil {
		*tags = defaultTags
	}
	if *meta == nil {
		*meta = defaultMeta
	}
	return err
}

func remember(ctx context.Context, e *cortext.Engine, n *Note) (cortext.Receipt, error) {
	return e.Remember(ctx, n.Note)
}

// Notes is the request of remember_all. If one is malformed, none is stored.
type Notes struct {
	Notes []Note `json:"notes"`
}

func (all *Notes) settle(m Message) error { return settleEach(m, "note", all.Notes) }

// settleEach settles the items of a request, which have no data.
func settleEach[T any, R request[T]](m Message, what string, items []T) error {
	for i := range items {
		if err := R(&items[i]).settle(Message{Files: m.Files}); err != nil {
			return fmt.Errorf("%s %d: %w", what, i+1, err)
		}
	}
	return nil
}

// Receipts is the reply of remember_all.
type Receipts struct {
	Receipts []ReceiptOrFailure `json:"receipts"`
}

// A ReceiptOrFailure has one of the two.
type ReceiptOrFailure struct {
	*cortext.Receipt
	*Failure
}

func rememberAll(ctx context.Context, e *cortext.Engine, all *Notes) (Receipts, error) {
	notes, replies := make([]cortext.Note, len(all.Notes)), make([]ReceiptOrFailure, len(all.Notes))
	for i, n := range all.Notes {
		notes[i] = n.Note
	}
	receipts, _ := e.RememberAll(ctx, notes) // each receipt has its own error
	for i, r := range receipts {
		if r.Err != nil {
			replies[i].Failure = FailureOf(r.Err)
		} else {
			replies[i].Receipt = &r
		}
	}
	return Receipts{replies}, nil
}

// A Signal is the request of process.
type Signal struct {
	cortext.Signal
	MediaFields
	Time Time `json:"time,omitzero"`
}

func (s *Signal) settle(m Message) error {
	s.Time.into(&s.Signal.Time)
	return s.attach(&s.Media, m)
}

// DecodeSignal reads a request of process. Its fields replace those of defaults whole.
func DecodeSignal(m Message, defaults cortext.Signal) (cortext.Signal, error) {
	s := Signal{Signal: defaults}
	err := decodeOver(m, &s, &s.Tags, &s.Meta)
	return s.Signal, err
}

func process(ctx context.Context, e *cortext.Engine, s *Signal) (packet.JSON, error) {
	p, err := e.Process(ctx, s.Signal)
	return packet.From(p), err
}

// InScope is the request of flush and reset.
type InScope struct {
	plain
	Scope cortext.Scope `json:"scope,omitzero"`
}

func flush(ctx context.Context, e *cortext.Engine, r *InScope) (Nothing, error) {
	return Nothing{}, e.Flush(ctx, r.Scope)
}

func reset(ctx context.Context, e *cortext.Engine, r *InScope) (Nothing, error) {
	return Nothing{}, e.Reset(ctx, r.Scope)
}

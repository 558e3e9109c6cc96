package wire

import (
	"cmp"
	"context"

	"github.com/cortext/cortext/cortext"
)

// A Query is the request of recall.
type Query struct {
	cortext.Query
	MediaFields
	Time  Time `json:"time,omitzero"`
	AsOf  Time `json:"as_of,omitzero"`
	Since Time `json:"since,omitzero"`
	Until Time `json:"until,omitzero"`
}

func (q *Query) settle(m Message) error {
	q.Time.into(&q.Query.Time)
	q.AsOf.into(&q.Query.AsOf)
	q.Since.into(&q.Query.Since)
	q.Until.into(&q.Query.Until)
	return cmp.Or(refuseEmpty(m.JSON), q.attach(&q.Media, m))
}

// DecodeQuery reads a request of recall. Its fields replace those of defaults whole.
func DecodeQuery(m Message, defaults cortext.Query) (cortext.Query, error) {
	q := Query{Query: defaults}
	q.MinScore = nil // decoding would write through it
	err := decodeOver(m, &q, &q.Tags, &q.Meta)
	q.MinScore = cmp.Or(q.MinScore, defaults.MinScore)
	return q.Query, err
}

func recall(ctx context.Context, e *cortext.Engine, q *Query) (cortext.Result, error) {
	return e.Recall(ctx, q.Query)
}

// An Input is the request of embed.
type Input struct {
	cortext.Input
	MediaFields
}

func (in *Input) settle(m Message) error { return in.attach(&in.Media, m) }

// DecodeInput reads a request of embed.
func DecodeInput(m Message) (cortext.Input, error) {
	var in Input
	err := decode(m, &in)
	return in.Input, err
}

func embed(ctx context.Context, e *cortext.Engine, in *Input) (cortext.Embedding, error) {
	embeddings, _ := e.Embed(ctx, in.Input)
	return embeddings[0], embeddings[0].Err
}

// Inputs is the request of embed_all.
type Inputs struct {
	Inputs []Input `json:"inputs"`
}

func (all *Inputs) settle(m Message) error { return settleEach(m, "input", all.Inputs) }

// Embeddings is the reply of embed_all.
type Embeddings struct {
	Embeddings []EmbeddingOrFailure `json:"embeddings"`
}

// An EmbeddingOrFailure has one of the two.
type EmbeddingOrFailure struct {
	*cortext.Embedding
	*Failure
}

func embedAll(ctx context.Context, e *cortext.Engine, all *Inputs) (Embeddings, error) {
	inputs, replies := make([]cortext.Input, len(all.Inputs)), make([]EmbeddingOrFailure, len(all.Inputs))
	for i, in := range all.Inputs {
		inputs[i] = in.Input
	}
	embeddings, _ := e.Embed(ctx, inputs...) // each embedding has its own error
	for i, x := range embeddings {
		if x.Err != nil {
			replies[i].Failure = FailureOf(x.Err)
		} else {
			replies[i].Embedding = &x
		}
	}
	return Embeddings{replies}, nil
}

package cortext

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// An Input is a text, a picture or a recording to embed.
type Input struct {
	Text  string `json:"text"`
	Media *Media `json:"-"`
}

// An Embedding is an input as its model sees it. Only those of one modality can be compared.
type Embedding struct {
	// Embedding has unit length. For a long text it is the mean of its passages.
	// For a recording it is how that sounds, whatever is said.
	Embedding []float32 `json:"embedding"`
	Modality  string    `json:"modality"`
	// Transcript is what is said in a recording.
	Transcript string `json:"transcript,omitempty"`
	// Tokens are those of a text.
	Tokens int `json:"tokens"`
	// EncodeMS is this input's share of the call's time.
	EncodeMS float64 `json:"encode_ms"`
	// Err says why the input has no embedding.
	Err error `json:"-"`
}

// Embed returns an embedding for each input, less its private parts, and stores
// nothing. Many texts in one call share all cores. A bad input does not stop the
// rest, and the error is nil only if no embedding has one.
func (e *Engine) Embed(ctx context.Context, inputs ...Input) ([]Embedding, error) {
	embeddings := make([]Embedding, len(inputs))
	var public []string
	var accepted []*Embedding
	for i, in := range inputs {
		x := &embeddings[i]
		if in.Media != nil {
			x.Err = e.call(ctx, func() error { return e.embedMedia(ctx, in, x) })
		} else if in.Text, x.Err = publicInput("text", in.Text, MaxTextBytes, false); x.Err == nil {
			public, accepted = append(public, in.Text), append(accepted, x)
		}
	}
	if err := e.call(ctx, func() error { return e.embed(ctx, public, accepted) }); err != nil {
		for _, x := range accepted {
			x.Err = err
		}
	}
	if i := slices.IndexFunc(embeddings, func(x Embedding) bool { return x.Err != nil }); i >= 0 {
		return embeddings, fmt.Errorf("input %d of %d: %w", i+1, len(inputs), embeddings[i].Err)
	}
	return embeddings, nil
}

func (e *Engine) embedMedia(ctx context.Context, in Input, into *Embedding) error {
	if in.Text != "" {
		return memory.Invalid("an embedding is of a text or of media, not of both")
	}
	start := time.Now()
	p, err := e.examine(ctx, in.Media, fromHub)
	if err == nil {
		into.Embedding, into.Modality, into.EncodeMS = p.vector, p.modality, millisecondsSince(start)
		into.Transcript, _ = p.transcript("")
	}
	return err
}

// embed fills in the embedding of each text.
func (e *Engine) embed(ctx context.Context, texts []string, into []*Embedding) error {
	if len(texts) == 0 {
		return nil
	}
	enc, err := e.encoder(ctx)
	if err != nil {
		return err
	}
	start := time.Now()
	encoded, err := enc.Encode(ctx, texts)
	if err != nil {
		return err
	}
	each := millisecondsSince(start) / float64(len(texts))
	for i, x := range into {
		x.Embedding, x.Tokens = pooled(encoded[i])
		x.Modality, x.EncodeMS = Text, each
	}
	return nil
}

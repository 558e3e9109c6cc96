package cortext

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models"
)

// An Embedding is a text as the model sees it.
type Embedding struct {
	// Embedding has unit length. For a long text it is the mean of its passages.
	Embedding []float32 `json:"embedding"`
	Tokens    int       `json:"tokens"`
	// EncodeMS is this text's share of the call's time.
	EncodeMS float64 `json:"encode_ms"`
	// Err says why the text has no embedding.
	Err error `json:"-"`
}

// Embed returns an embedding for each text, less its private parts, and stores
// nothing. Many texts in one call share all cores. A bad text does not stop the
// rest, and the error is nil only if no embedding has one.
func (e *Engine) Embed(ctx context.Context, texts ...string) ([]Embedding, error) {
	embeddings := make([]Embedding, len(texts))
	var public []string
	var accepted []*Embedding
	for i, text := range texts {
		if text, embeddings[i].Err = publicText("text", text, MaxTextBytes); embeddings[i].Err == nil {
			public, accepted = append(public, text), append(accepted, &embeddings[i])
		}
	}
	if err := e.call(ctx, func() error { return e.embed(ctx, public, accepted) }); err != nil {
		for _, x := range accepted {
			x.Err = err
		}
	}
	if i := slices.IndexFunc(embeddings, func(x Embedding) bool { return x.Err != nil }); i >= 0 {
		return embeddings, fmt.Errorf("text %d of %d: %w", i+1, len(texts), embeddings[i].Err)
	}
	return embeddings, nil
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
		x.EncodeMS = each
	}
	return nil
}

// pooled returns one unit vector for a text's passages, and their tokens.
func pooled(passages []models.Passage) (vector []float32, tokens int) {
	if len(passages) == 1 {
		return passages[0].Vector, passages[0].Tokens
	}
	vector = make([]float32, len(passages[0].Vector))
	for _, p := range passages {
		tokens += p.Tokens
		for i, x := range p.Vector {
			vector[i] += x * float32(p.Tokens)
		}
	}
	var square float64
	for _, x := range vector {
		square += float64(x) * float64(x)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(square))
	}
	return vector, tokens
}

// vector encodes a query.
func (enc *encoder) vector(ctx context.Context, text string) (memory.Vector, error) {
	encoded, err := enc.Encode(ctx, []string{text})
	if err != nil {
		return memory.Vector{}, err
	}
	vector, _ := pooled(encoded[0])
	return memory.Quantize(vector), nil
}

// passages encodes texts into the form that the store keeps.
func (enc *encoder) passages(ctx context.Context, texts []string) ([][]memory.Passage, error) {
	encoded, err := enc.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	all := make([][]memory.Passage, len(encoded))
	for i, passages := range encoded {
		all[i] = quantized(passages)
	}
	return all, nil
}

func quantized(passages []models.Passage) []memory.Passage {
	kept := make([]memory.Passage, len(passages))
	for i, p := range passages {
		kept[i] = memory.Passage{Start: p.Start, End: p.End, Vector: memory.Quantize(p.Vector)}
	}
	return kept
}

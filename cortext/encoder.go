package cortext

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// dimensionUnit divides the length of a stored vector, since the index keeps eight signs in a byte.
const dimensionUnit = 8

// An encoder is a text model with the identity that a store pins.
type encoder struct {
	models.TextModel
	id     store.Model
	centre []float32 // from [models.Centre], or nil
}

// pin makes this the store's model, unless it has another.
func (enc *encoder) pin(tx *store.Tx) error {
	if err := tx.Model().Accept(enc.id); err != nil {
		return err
	}
	return tx.Pin(enc.id)
}

// encoder returns the model that the store's vectors call for.
func (e *Engine) encoder(ctx context.Context) (*encoder, error) {
	var pinned store.Model
	if e.store != nil {
		err := e.store.View(ctx, func(tx *store.Tx) error {
			pinned = tx.Model()
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return e.encoderFor(ctx, pinned)
}

// encoderFor is encoder for a caller that has read the store's model.
func (e *Engine) encoderFor(ctx context.Context, pinned store.Model) (*encoder, error) {
	enc, err := e.shelf.encoder(ctx, cmp.Or(e.options.Model, pinned.Name, hub.Text))
	if err == nil {
		err = pinned.Accept(enc.id)
	}
	if err != nil {
		return nil, err
	}
	e.shelf.latest.Store(enc)
	return enc, nil
}

// likelyEncoder spares a transaction by returning the model that the store had
// when last seen. The caller's own transaction must then ask encoderFor.
func (e *Engine) likelyEncoder(ctx context.Context) (*encoder, error) {
	if enc := e.shelf.latest.Load(); enc != nil {
		return enc, nil
	}
	return e.encoder(ctx)
}

// searchable runs fn on a snapshot, with the model that its vectors call for.
func (e *Engine) searchable(ctx context.Context, s memory.Selection, fn func(*store.Tx, *encoder) error) error {
	if _, err := e.likelyEncoder(ctx); err != nil { // a first download holds no snapshot
		return err
	}
	return e.store.Holding(s).View(ctx, func(tx *store.Tx) error {
		enc, err := e.encoderFor(ctx, tx.Model())
		if err != nil {
			return err
		}
		return fn(tx, enc)
	})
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
	return normalised(vector), tokens
}

// normalised scales a vector, in place, to unit length, unless it has none.
func normalised(vector []float32) []float32 {
	var square float64
	for _, x := range vector {
		square += float64(x) * float64(x)
	}
	for i := 0; square > 0 && i < len(vector); i++ {
		vector[i] /= float32(math.Sqrt(square))
	}
	return vector
}

// centred returns one of the model's vectors as the engine compares it: less the centre, and padded with zeros.
func (enc *encoder) centred(vector []float32) []float32 {
	if len(vector) == enc.id.Dimensions && !slices.ContainsFunc(enc.centre, func(x float32) bool { return x != 0 }) {
		return vector
	}
	moved := make([]float32, enc.id.Dimensions)
	copy(moved, vector)
	for i, x := range enc.centre {
		moved[i] -= x
	}
	return normalised(moved)
}

func (enc *encoder) quantize(vector []float32) memory.Vector {
	return memory.Quantize(enc.centred(vector))
}

// vector encodes a query.
func (enc *encoder) vector(ctx context.Context, text string) (memory.Vector, error) {
	encoded, err := enc.Encode(ctx, []string{text})
	if err != nil {
		return memory.Vector{}, err
	}
	vector, _ := pooled(encoded[0])
	return enc.quantize(vector), nil
}

// passages encodes texts into the form that the store keeps.
func (enc *encoder) passages(ctx context.Context, texts []string) ([][]memory.Passage, error) {
	encoded, err := enc.Encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	all := make([][]memory.Passage, len(encoded))
	for i, passages := range encoded {
		if all[i] = enc.quantized(passages); texts[i] == "" {
			clear(all[i][0].Vector.Code) // no caption is like no other
		}
	}
	return all, nil
}

func (enc *encoder) quantized(passages []models.Passage) []memory.Passage {
	kept := make([]memory.Passage, len(passages))
	for i, p := range passages {
		kept[i] = memory.Passage{Start: p.Start, End: p.End, Vector: enc.quantize(p.Vector)}
	}
	return kept
}

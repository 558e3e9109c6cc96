// Package models runs Cortext's neural networks on the CPU, in int8.
//
// Start with [OpenEncoder] and [Encoder.Encode], which turn texts into vectors; [OpenJudge], [OpenSigLIP] and
// [OpenWhisper] open the other models. Every network is a stack of the transformer layer in block.go, over the kernels
// of package csrc; bert.go is the simplest. pack.go quantises a GGUF file into the form that layout.go defines, and
// open.go keeps that form in the cache and maps it. The sub-packages fetch models (hub), read them (gguf) and split
// text into tokens (tokenizer). [OpenText] falls back on llama.cpp, if the program has package llama.
package models

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/tokenizer"
)

// An Encoder turns texts into vectors. It is safe for concurrent use.
type Encoder struct {
	network *bert
	llama   Llama // if set, runs the network in place of our kernels
	threads int

	guard
}

// A Passage is a part of a text, with its vector.
type Passage struct {
	Start, End int       // the range of bytes in the text
	Tokens     int       // at most 128, counting CLS and SEP
	Vector     []float32 // of unit length
}

// OpenEncoder opens a BERT embedding model. The first call for a file quantises it into the cache; later ones only map
// the result. One call to Encode uses at most the given number of threads, or every core if that is 0.
func OpenEncoder(ctx context.Context, cache hub.Cache, ggufPath string, threads int) (*Encoder, error) {
	threads, err := usableThreads(threads)
	if err != nil {
		return nil, err
	}
	n := new(bert)
	if err := open(ctx, n, cache, ggufPath, ""); err != nil {
		return nil, fmt.Errorf("open text model: %w", err)
	}
	switch {
	case n.Pooling != poolMean && n.Pooling != poolCLS:
		err = fmt.Errorf("pooling type is %d, want %d (mean) or %d (CLS)", n.Pooling, poolMean, poolCLS)
	case n.Positions < passageTokens:
		err = fmt.Errorf("context length is %d, want at least %d", n.Positions, passageTokens)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open text model: read %s: %w", ggufPath, err), n.close())
	}
	return &Encoder{network: n, threads: threads}, nil
}

// Dim returns the length of a vector.
func (e *Encoder) Dim() int { return int(e.network.Width) }

// Fingerprint identifies the model by its hyperparameters, vocabulary and weights. It does not depend on the file's
// path or description, the machine, or the kernel set.
func (e *Encoder) Fingerprint() string { return hex.EncodeToString(e.network.Fingerprint[:]) }

// Close waits for calls to Encode to finish and releases the weights. Calling it again does nothing.
func (e *Encoder) Close() error {
	if !e.shut() {
		return nil
	}
	if e.llama != nil {
		e.llama.Close()
	}
	return e.network.close()
}

// A job is a passage that awaits its vector.
type job struct {
	passage *Passage
	tokens  []tokenizer.Token
}

// Encode returns the passages of each text. Every text has at least one, and they cover it in order with no gap or
// overlap. With one kernel set, a text's result is the same to the bit whatever the other texts and the number of
// threads. The caller owns the result.
func (e *Encoder) Encode(ctx context.Context, texts []string) ([][]Passage, error) {
	if err := e.enter(); err != nil {
		return nil, err
	}
	defer e.leave()
	passages, jobs := make([][]Passage, len(texts)), make([][]job, len(texts))
	err := inParallel(ctx, e.threads, len(texts), func(i int, w *workspace) error {
		w.tokens = e.network.tokenizer.Append(w.tokens[:0], texts[i])
		passages[i], jobs[i] = split(texts[i], slices.Clone(w.tokens))
		return nil
	})
	if err != nil {
		return nil, err
	}
	batches := group(slices.Concat(jobs...), e.threads, func(j job) int { return j.passage.Tokens })
	err = inParallel(ctx, e.threads, len(batches), func(i int, w *workspace) error {
		return e.embed(batches[i], &w.batch)
	})
	if err != nil {
		return nil, err
	}
	return passages, nil
}

// split cuts a text into passages and returns a job for each.
func split(text string, tokens []tokenizer.Token) ([]Passage, []job) {
	var passages []Passage
	var jobs []job
	for start := 0; len(passages) == 0 || len(tokens) > 0; {
		count, end := firstPassage(text, tokens), len(text)
		if count < len(tokens) {
			end = int(tokens[count].Start)
		}
		passages = append(passages, Passage{Start: start, End: end, Tokens: count + 2})
		jobs = append(jobs, job{tokens: tokens[:count]})
		start, tokens = end, tokens[count:]
	}
	for i := range jobs {
		jobs[i].passage = &passages[i]
	}
	return passages, jobs
}

// embed runs the jobs as one batch.
func (e *Encoder) embed(jobs []job, b *batch) error {
	n := e.network
	b.reset()
	for _, j := range jobs {
		b.add(n.tokenizer.CLS, 0)
		for _, token := range j.tokens {
			b.add(token.ID, 0)
		}
		b.add(n.tokenizer.SEP, 0)
		b.endSequence()
	}
	if e.llama == nil {
		n.forward(b)
	}
	for i, j := range jobs {
		var err error
		if j.passage.Vector, err = e.vector(b, i); err != nil {
			return err
		}
	}
	return nil
}

// vector returns that of a batch's sequence i.
func (e *Encoder) vector(b *batch, i int) ([]float32, error) {
	if e.llama != nil {
		start, end := b.span(i)
		return unitVector(e.llama, b.ids[start:end])
	}
	states := e.network.states(b, i)
	if e.network.Pooling == poolCLS {
		states = states[:e.Dim()]
	}
	return direction(states, e.Dim())
}

// direction returns the sum of the rows, scaled to unit length.
func direction(rows []float32, width int) ([]float32, error) {
	sum := make([]float32, width)
	for row := range slices.Chunk(rows, width) {
		for j, value := range row[:len(sum)] {
			sum[j] += value
		}
	}
	squares := 0.0
	for _, value := range sum {
		squares += float64(value) * float64(value)
	}
	if !(squares > 0 && squares <= math.MaxFloat64) {
		return nil, fmt.Errorf("model gave a vector of length %g: its weights are damaged", math.Sqrt(squares))
	}
	scale := float32(1 / math.Sqrt(squares))
	for j := range sum {
		sum[j] *= scale
	}
	return sum, nil
}

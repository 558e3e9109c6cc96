package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

// A TextModel is an [Encoder], or its like in llama.cpp. Either is safe for concurrent use.
type TextModel interface {
	Encode(ctx context.Context, texts []string) ([][]Passage, error)
	Legible(text string) (float32, error)
	Dim() int
	Fingerprint() string
	Close() error
}

// A Llama is a model that llama.cpp has loaded. All but Close may be called concurrently.
type Llama interface {
	Dim() int
	// Tokenize returns the network's input for a text, with the marks that open and close it.
	Tokenize(text string) ([]int32, error)
	// Embed runs one input by itself, so that no other can affect it, and returns its pooled vector.
	Embed(tokens []int32) ([]float32, error)
	Close()
}

// LlamaOptions say how to load a [Llama].
type LlamaOptions struct {
	Threads, GPULayers int
	Tokens             int // the most in one input
	Pooling            int // numbered as in llama.cpp
}

var openLlama func(path string, o LlamaOptions) (Llama, error)

// RegisterLlama is for the initialisation of package llama, so that only a program that imports it links llama.cpp.
func RegisterLlama(open func(path string, o LlamaOptions) (Llama, error)) { openLlama = open }

// ErrNoLlama means that what was asked for takes llama.cpp.
var ErrNoLlama = errors.New(`this build has no llama.cpp: install that, and build with "make LLAMA=1" (see docs/models.md)`)

// HasLlama reports whether the program was built with llama.cpp.
func HasLlama() bool { return openLlama != nil }

// OpenText opens an embedding model. Our kernels run it if they can, unless layers are to go to a GPU or
// CORTEXT_KERNELS is "llama". Otherwise llama.cpp does. A file has the same fingerprint and passages either way.
func OpenText(ctx context.Context, cache hub.Cache, ggufPath string, threads, gpuLayers int) (TextModel, error) {
	threads, err := usableThreads(threads)
	if err != nil {
		return nil, err
	}
	own, refusal := OpenEncoder(ctx, cache, ggufPath, threads)
	if refusal == nil && gpuLayers == 0 && os.Getenv("CORTEXT_KERNELS") != "llama" {
		return own, nil
	}
	if err := ctx.Err(); refusal != nil && err != nil {
		return nil, err
	}
	llama, err := loadLlama(ggufPath, LlamaOptions{Threads: threads, GPULayers: gpuLayers, Tokens: passageTokens})
	switch {
	case err == nil && refusal == nil:
		own.llama = llama
		return own, nil
	case err == nil:
		return newForeign(ctx, cache, ggufPath, llama)
	case refusal == nil:
		err = errors.Join(err, own.Close())
	case errors.Is(err, ErrNoLlama):
		return nil, fmt.Errorf("%w; llama.cpp runs more kinds of model, but %w", refusal, err)
	}
	return nil, fmt.Errorf("open text model: %w", err)
}

// loadLlama reads the file's header first, to refuse what no back end could use.
func loadLlama(path string, o LlamaOptions) (Llama, error) {
	file, err := gguf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if o.Pooling, err = poolingOf(file); err == nil && !HasLlama() {
		return nil, ErrNoLlama
	}
	if err = cmp.Or(err, checkHeads(file), checkVocabulary(file)); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	llama, err := openLlama(path, o)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", path, err)
	}
	return llama, nil
}

// poolingOf returns how a model makes one vector of a text. Where the file does not say, it is the mean for a
// network that reads both ways. Any other is a model that writes text, whose vectors would mean little.
func poolingOf(file *gguf.File) (int, error) {
	architecture, err := file.String("general.architecture")
	if err != nil {
		return 0, err
	}
	key := architecture + ".pooling_type"
	if !file.Has(key) {
		causal, err := file.Bool(architecture + ".attention.causal")
		if err == nil && !causal || architecture == "bert" || architecture == "t5encoder" {
			return poolMean, nil
		}
		return 0, fmt.Errorf("not an embedding model: it has no %.80q", key)
	}
	pooling, err := file.Int(key)
	if err == nil && (pooling < poolMean || pooling > poolLast) {
		err = fmt.Errorf("not an embedding model: pooling type is %d, want %d (mean), %d (CLS) or %d (last)",
			pooling, poolMean, poolCLS, poolLast)
	}
	return pooling, err
}

// checkHeads refuses a transformer with no heads, by whose number llama.cpp would divide. A recurrent network has none.
func checkHeads(file *gguf.File) error {
	architecture, _ := file.String("general.architecture")
	recurrent := file.Has(architecture+".ssm.state_size") || file.Has(architecture+".wkv.head_size")
	if heads, err := file.Int(architecture + ".attention.head_count"); !recurrent && (errors.Is(err, gguf.ErrMissing) || err == nil && heads == 0) {
		return errors.New("the network has no attention heads")
	}
	return nil
}

// checkVocabulary refuses lists of the wrong kind or length, which llama.cpp would read past.
func checkVocabulary(file *gguf.File) error {
	const fewestTokens = 104 // it assumes marks with ids up to 103 where a file names none
	tokens, err := file.Strings("tokenizer.ggml.tokens")
	if err == nil && len(tokens) < fewestTokens {
		err = fmt.Errorf("vocabulary has %d tokens, want at least %d", len(tokens), fewestTokens)
	}
	return cmp.Or(err,
		checkList(file.Ints, "tokenizer.ggml.token_type", len(tokens)),
		checkList(file.Floats, "tokenizer.ggml.scores", len(tokens)),
		checkList(file.Strings, "tokenizer.ggml.merges", 0),
		checkList(file.Bytes, "tokenizer.ggml.precompiled_charsmap", 0))
}

// checkList accepts a key that is absent.
func checkList[T any](read func(string) ([]T, error), key string, least int) error {
	list, err := read(key)
	switch {
	case errors.Is(err, gguf.ErrMissing):
		return nil
	case err == nil && len(list) < least:
		return fmt.Errorf("%s has %d entries for %d tokens", key, len(list), least)
	}
	return err
}

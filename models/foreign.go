package models

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

// A foreign is a text model that only llama.cpp can read, tokenizer and all.
type foreign struct {
	llama       Llama
	fingerprint string
	marks       []int32 // the tokens that open and close an input
	unknown     int32   // the token for what the vocabulary lacks, or -1
	small       bool    // whether the vocabulary is
	guard
}

// newForeign takes over llama, which has loaded the file at path.
func newForeign(ctx context.Context, cache hub.Cache, path string, llama Llama) (TextModel, error) {
	f := &foreign{llama: llama, unknown: -1}
	err := f.readVocabulary(path)
	if err == nil {
		f.fingerprint, err = fileFingerprint(ctx, cache, path)
	}
	if err != nil {
		llama.Close()
		return nil, fmt.Errorf("open text model: %w", err)
	}
	return f, nil
}

func (f *foreign) readVocabulary(path string) error {
	file, err := gguf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if id, err := file.Int("tokenizer.ggml.unknown_token_id"); err == nil {
		f.unknown = int32(id)
	}
	tokens, err := file.Strings("tokenizer.ggml.tokens")
	if err != nil {
		return err
	}
	f.small = len(tokens) < smallVocabulary
	if f.marks, err = f.llama.Tokenize(""); slices.Contains(f.marks, f.unknown) {
		f.unknown = -1 // a vocabulary that lacks nothing may name a mark instead
	}
	return err
}

// fileFingerprint returns the SHA-256 of a file, which it reads again only if its size or time has changed.
func fileFingerprint(ctx context.Context, cache hub.Cache, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	version := sha256.Sum256(fmt.Append(nil, info.Size(), info.ModTime().UnixNano(), path))
	sum, err := memoised(ctx, cache, fmt.Sprintf("%x.sha256", version[:16]), sha256.Size, func() ([]byte, error) {
		digest := sha256.New()
		_, err := io.Copy(digest, file)
		return digest.Sum(nil), err
	})
	return hex.EncodeToString(sum), err
}

func (f *foreign) Dim() int { return f.llama.Dim() }

func (f *foreign) Fingerprint() string { return f.fingerprint }

func (f *foreign) Close() error {
	if f.shut() {
		f.llama.Close()
	}
	return nil
}

// Encode is [Encoder.Encode], a passage at a time. The threads are llama.cpp's.
func (f *foreign) Encode(ctx context.Context, texts []string) ([][]Passage, error) {
	if err := f.enter(); err != nil {
		return nil, err
	}
	defer f.leave()
	passages := make([][]Passage, len(texts))
	for i, text := range texts {
		for start := 0; len(passages[i]) == 0 || start < len(text); {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			p, err := f.passage(text, start)
			if err != nil {
				return nil, err
			}
			passages[i], start = append(passages[i], p), p.End
		}
	}
	return passages, nil
}

// passage returns the one that begins at start.
func (f *foreign) passage(text string, start int) (p Passage, err error) {
	end := start + firstFitting(text[start:], func(part string) bool {
		tokens, err := f.tokenize(part)
		return err != nil || len(tokens) <= passageTokens // the error comes again below
	})
	tokens, err := f.tokenize(text[start:end])
	if err != nil {
		return p, err
	}
	vector, err := unitVector(f.llama, tokens)
	return Passage{Start: start, End: end, Tokens: len(tokens), Vector: vector}, err
}

// tokenize returns at least one token. The space around a passage is no part of what it says.
func (f *foreign) tokenize(text string) ([]int32, error) {
	tokens, err := f.llama.Tokenize(strings.TrimSpace(text))
	if err == nil && len(tokens) == 0 {
		return f.llama.Tokenize(".")
	}
	return tokens, err
}

func unitVector(llama Llama, tokens []int32) ([]float32, error) {
	vector, err := llama.Embed(tokens)
	if err != nil {
		return nil, err
	}
	return direction(vector, len(vector))
}

// Legible is [Encoder.Legible] by whole words, since llama.cpp does not say where a token lies.
func (f *foreign) Legible(text string) (float32, error) {
	if err := f.enter(); err != nil {
		return 0, err
	}
	defer f.leave()
	illegible := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		letters := utf8.RuneCountInString(word)
		if letters == len(word) {
			continue
		}
		tokens, err := f.llama.Tokenize(word[:min(len(word), passageBytes)])
		if err != nil {
			return 0, err
		}
		first, _ := utf8.DecodeRuneInString(word)
		// A vocabulary of bytes joins the commonest letters in pairs, and still knows no word.
		spelt := 2*(len(tokens)-len(f.marks)) > letters && isOtherAlphabet(first)
		if slices.Contains(tokens, f.unknown) || spelt && f.small {
			illegible += len(word)
		}
	}
	return 1 - float32(illegible)/float32(max(len(text), 1)), nil
}

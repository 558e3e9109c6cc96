package tokenizer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cortext/cortext/models/gguf"
)

const (
	// unknownPenalty is how far SentencePiece scores an unknown character below the rarest piece.
	unknownPenalty = 10
	// casedShare: a vocabulary is cased if more than one token in this many has a capital.
	// Cased ones have one in three or four, uncased ones a handful of markers.
	casedShare = 100
)

// A draft is a table before it is laid out.
type draft struct {
	header
	entries  []entry
	scores   []float64
	charsmap []byte
}

// Compile makes the table for [Load] from the tokenizer metadata of f, which llama.cpp calls
// "bert" for WordPiece and "t5" for Unigram. The table does not refer to f.
func Compile(f *gguf.File) ([]byte, error) {
	table, err := compile(f)
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	return table, nil
}

func compile(f *gguf.File) ([]byte, error) {
	model, err := f.String("tokenizer.ggml.model")
	if err != nil {
		return nil, err
	}
	if model != "bert" && model != "t5" {
		return nil, fmt.Errorf("type %.32q is not supported, want bert (WordPiece) or t5 (Unigram)", model)
	}
	v, err := readVocabulary(f)
	if err != nil {
		return nil, err
	}
	d := draft{header: header{Format: Format, CLS: v.cls, SEP: v.sep, Unknown: v.unknown, Size: int32(len(v.tokens))}}
	for id, token := range v.tokens {
		if v.special(id) && token != "" {
			d.entries = append(d.entries, entry{literals, token, int32(id)})
			d.Settings.StartsLiteral[token[0]] = true
		}
	}
	if model == "bert" {
		err = d.addWordPiece(f, v)
	} else {
		err = d.addUnigram(f, v)
	}
	if err != nil {
		return nil, err
	}
	return d.encode()
}

func (d *draft) addWordPiece(f *gguf.File, v vocabulary) error {
	// llama.cpp marks pieces that start a word; other converters keep BERT's mark on the rest.
	mark, marked, unmarked := string(wordMark), pieces, suffixes
	if v.count(prefixed("##")) > v.count(prefixed(mark)) {
		mark, marked, unmarked = "##", suffixes, pieces
	}
	for id, token := range v.tokens {
		if rest, ok := strings.CutPrefix(token, mark); ok && rest != "" {
			d.entries = append(d.entries, entry{marked, rest, int32(id)})
		} else {
			d.entries = append(d.entries, entry{unmarked, token, int32(id)})
		}
	}
	// Older files do not say how to normalise, but only a cased vocabulary has many capitals.
	capitals := v.count(func(token string) bool {
		return !strings.HasPrefix(token, "[") && strings.ContainsFunc(token, unicode.IsUpper)
	})
	var err error
	d.Settings.Lowercase, err = optional(f.Bool, "tokenizer.ggml.normalizer.lowercase", capitals*casedShare <= len(v.tokens))
	if err != nil {
		return err
	}
	d.Settings.StripAccents, err = optional(f.Bool, "tokenizer.ggml.normalizer.strip_accents", d.Settings.Lowercase)
	return err
}

func prefixed(prefix string) func(string) bool {
	return func(token string) bool { return strings.HasPrefix(token, prefix) }
}

func (d *draft) addUnigram(f *gguf.File, v vocabulary) error {
	prefix, err := optional(f.Bool, "tokenizer.ggml.add_space_prefix", true)
	if err != nil {
		return err
	}
	if !prefix {
		return errors.New("a Unigram model without a space before the first word is not supported")
	}
	// Our own conversions keep the scores unrounded too, since their last bits break ties.
	key := "tokenizer.cortext.scores"
	if !f.Has(key) {
		key = "tokenizer.ggml.scores"
	}
	if d.scores, err = f.Floats(key); err != nil {
		return err
	}
	if len(d.scores) != len(v.tokens) {
		return fmt.Errorf("%d scores for %d tokens", len(d.scores), len(v.tokens))
	}
	if d.charsmap, err = optional(f.Bytes, "tokenizer.ggml.precompiled_charsmap", nil); err != nil {
		return err
	}
	d.Settings.FirstByte = int32(max(slices.Index(v.types, typeByte), 0))
	lowest := 0.0
	for id, token := range v.tokens {
		// Hugging Face's tokenizers takes a special token as a piece too; SentencePiece, which spells in bytes, does not.
		if v.types[id] != typeUnused && v.types[id] != typeByte && (d.Settings.FirstByte == 0 || !v.special(id)) {
			d.entries = append(d.entries, entry{pieces, token, int32(id)})
			lowest = min(lowest, d.scores[id])
		}
	}
	d.Settings.Unigram, d.Settings.UnknownScore = true, lowest-unknownPenalty
	_, err = parseCharsmap(d.charsmap)
	return err
}

func (d *draft) encode() ([]byte, error) {
	trie, err := buildTrie(d.entries)
	if err != nil {
		return nil, err
	}
	d.Buckets, d.SlotBytes = trie.buckets, uint32(len(trie.slots))
	d.ScoreBytes, d.CharsmapBytes = uint32(scoreSize*len(d.scores)), uint32(len(d.charsmap))
	head, headErr := binary.Append(nil, binary.LittleEndian, d.header)
	scores, scoresErr := binary.Append(nil, binary.LittleEndian, d.scores)
	return slices.Concat(head, trie.slots, scores, d.charsmap), errors.Join(headErr, scoresErr)
}

// optional reads a metadata key that a file may lack.
func optional[T any](get func(key string) (T, error), key string, fallback T) (T, error) {
	v, err := get(key)
	if errors.Is(err, gguf.ErrMissing) {
		return fallback, nil
	}
	return v, err
}

// Package tokenizer turns text into the token ids of a BERT-style model, by WordPiece or by
// SentencePiece's Unigram method. The ids are those of Hugging Face's tokenizers library,
// quirks included, because those are what the models were trained and measured on.
//
// [Compile] turns the vocabulary in a GGUF file into a flat table, once. [Load] uses that table
// where it lies, typically in a mapped file, so starting costs nothing. Then call [Tokenizer.Append],
// or [Tokenizer.Caption] for SigLIP.
package tokenizer

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Format numbers the table's layout and meaning. A cached table's name should include it.
const Format = 2

// A Token is an id and its place in the text.
type Token struct {
	ID int32
	// Start is the byte offset of the character that the token begins with. Offsets never
	// decrease; they repeat where one character gives several tokens.
	Start int32
}

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// CLS and SEP open and close a model's input. Unknown stands for text outside the vocabulary.
	CLS, SEP, Unknown int32
	// Size is the number of tokens: every id is below it.
	Size int32

	settings
	trie     trie
	scores   []byte // Unigram: a float64 for each token
	charsmap charsmap
}

// A table is a header, then the trie's slots, the scores and the charsmap, all little-endian.
type header struct {
	Format                               uint32
	CLS, SEP, Unknown, Size              int32
	Buckets                              uint32
	SlotBytes, ScoreBytes, CharsmapBytes uint32
	Settings                             settings
}

type settings struct {
	Unigram                 bool
	Lowercase, StripAccents bool      // WordPiece
	UnknownScore            float64   // Unigram
	FirstByte               int32     // Unigram: the first of 256 tokens that stand for bytes, or 0 if there are none
	StartsLiteral           [256]bool // by first byte
}

// Load returns the tokenizer in a table from [Compile], in constant time. The table is not
// copied and must stay valid and unchanged. Only its outline is checked: damage within
// gives wrong ids, but never a panic or an id out of range.
func Load(table []byte) (*Tokenizer, error) {
	var h header
	n, err := binary.Decode(table, binary.LittleEndian, &h)
	if err != nil {
		return nil, errors.New("tokenizer table is truncated")
	}
	if h.Format != Format {
		return nil, fmt.Errorf("tokenizer table has format %d, want %d", h.Format, Format)
	}
	if want := int64(n) + int64(h.SlotBytes) + int64(h.ScoreBytes) + int64(h.CharsmapBytes); int64(len(table)) != want {
		return nil, fmt.Errorf("tokenizer table has %d bytes, want %d", len(table), want)
	}
	if min(h.CLS, h.SEP, h.Unknown) < 0 || max(h.CLS, h.SEP, h.Unknown) >= h.Size ||
		h.Settings.FirstByte != 0 && (h.Settings.FirstByte < 0 || h.Settings.FirstByte > h.Size-byteTokens) ||
		h.Settings.Unigram && int64(h.ScoreBytes) != scoreSize*int64(h.Size) {
		return nil, errors.New("tokenizer table is damaged")
	}
	slots, rest := table[n:][:h.SlotBytes], table[n:][h.SlotBytes:]
	charsmap, err := parseCharsmap(rest[h.ScoreBytes:])
	if err != nil {
		return nil, err
	}
	return &Tokenizer{
		CLS: h.CLS, SEP: h.SEP, Unknown: h.Unknown, Size: h.Size,
		settings: h.Settings,
		trie:     trie{slots: slots, buckets: h.Buckets, tokens: uint32(h.Size)},
		scores:   rest[:h.ScoreBytes],
		charsmap: charsmap,
	}, nil
}

// Append appends the tokens of text, which must be shorter than 2 GiB, to dst. It adds neither
// CLS nor SEP, but a special token spelled out in text, such as "[SEP]", gives its id.
// An invalid byte counts as U+FFFD. Time and memory are linear in the length of text.
func (t *Tokenizer) Append(dst []Token, text string) []Token {
	plain := 0 // where the text since the last literal starts
	for i := 0; i < len(text); i++ {
		if !t.StartsLiteral[text[i]] {
			continue
		}
		if id, n := longest(&t.trie, literals, text[i:]); n > 0 {
			dst = append(t.appendPlain(dst, text[:i], plain), Token{id, int32(i)})
			plain = i + n
			i = plain - 1
		}
	}
	return t.appendPlain(dst, text, plain)
}

// appendPlain appends the tokens of text[from:], which holds no literal.
func (t *Tokenizer) appendPlain(dst []Token, text string, from int) []Token {
	if t.Unigram {
		return t.appendUnigram(dst, text, from)
	}
	return t.appendWordPiece(dst, text, from)
}

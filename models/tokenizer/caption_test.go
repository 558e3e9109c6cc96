package tokenizer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cortext/cortext/models/gguf"
)

// tinyCaptions is tinyUnigram followed by a token for each byte.
func tinyCaptions() gguf.Metadata {
	tokens, types := slices.Clone(tinyPieces), make([]int32, len(tinyPieces))
	for b := range byteTokens {
		tokens, types = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(types, typeByte)
	}
	metadata := with(with(tinyUnigram(), "tokens", tokens), "token_type", types)
	return with(metadata, "scores", slices.Concat(tinyScores, make([]float32, byteTokens)))
}

func TestCaption(t *testing.T) {
	tok := load(t, tableOf(tinyCaptions()))
	b := func(value int32) int32 { return int32(len(tinyPieces)) + value }
	for text, want := range map[string][]int32{
		"":                 nil,
		" ?! ":             nil,
		" A-B'ab,\x1c\n a": {6, 9, 6},
		"aé北":              {6, b(0xC3), b(0xA9), 11},
		"aΣ":               {6, b(0xCF), b(0x82)}, // a final sigma
		"a\xff":            {6, b(0xEF), b(0xBF), b(0xBD)},
		"a</s>":            {6, b('s')},
	} {
		if got := tok.Caption(text); !slices.Equal(got, want) {
			t.Errorf("%q gave %v, want %v", text, got, want)
		}
	}
}

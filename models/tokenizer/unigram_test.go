package tokenizer

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cortext/cortext/models/gguf"
)

// tinyCharsmap replaces "X" by "a b" and removes "Y".
func tinyCharsmap() []byte {
	var units [256]uint32 // the root's offset is 0, so the branch for a byte is at that byte
	for b, replacement := range map[uint32]uint32{'X': 0, 'Y': 3} {
		const offset = 0x80
		units[b] = offset<<10 | 1<<8 | b
		units[b^offset] = leafBit | replacement
	}
	data, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, 4*256), binary.LittleEndian, units)
	return append(data, "a b\x00"...)
}

var (
	tinyPieces = []string{"<s>", "</s>", "<unk>", "▁", "a", "b", "▁a", "ab", "▁ab", "bab", "aa", "北", "c"}
	tinyScores = []float32{0, 0, 0, -2, -3, -3.5, -2.5, -4, -7, -4.25, -5, -6, -1000}
)

func tinyUnigram() gguf.Metadata {
	return gguf.Metadata{
		"tokenizer.ggml.model":                "t5",
		"tokenizer.ggml.tokens":               tinyPieces,
		"tokenizer.ggml.scores":               tinyScores,
		"tokenizer.ggml.token_type":           []int32{12: typeUnused},
		"tokenizer.ggml.precompiled_charsmap": tinyCharsmap(),
	}
}

func TestUnigram(t *testing.T) {
	wantIDs(t, load(t, tableOf(tinyUnigram())), map[string][]int32{
		"ab":            {3, 7}, // beats the longest piece, and wins a tie with {6, 5}
		" abab\n\ta":    {6, 9, 6},
		"a▁a":           {6, 6},
		"ac?éa ? ?":     {6, 2, 4, 3, 2, 3, 2}, // unknown characters fuse, within a word
		"a<s>b":         {6, 0, 3, 5},
		"bXYa":          {3, 5, 4, 3, 5, 4},
		"X\u0301":       {6, 3, 5},    // a short cluster is replaced whole
		"X\u0301\u20d0": {6, 3, 5, 2}, // and a long one character by character
	})
}

// bestScore tries every way to cut word.
func bestScore(word string) float64 {
	if word == "" {
		return 0
	}
	best := math.Inf(-1)
	for id, piece := range tinyPieces {
		if rest, ok := strings.CutPrefix(word, piece); ok {
			best = max(best, float64(tinyScores[id])+bestScore(rest))
		}
	}
	return best
}

func TestUnigramFindsTheBestCut(t *testing.T) {
	tok, rng := load(t, tableOf(tinyUnigram())), rand.New(rand.NewPCG(1, 1))
	for range 500 {
		word := make([]byte, 1+rng.IntN(12))
		for i := range word {
			word[i] = "ab"[rng.IntN(2)]
		}
		joined, score := "", 0.0
		for _, token := range checked(t, tok, string(word)) {
			if want := len(strings.TrimPrefix(joined, "▁")); int(token.Start) != want {
				t.Errorf("%s: a token starts at %d, want %d", word, token.Start, want)
			}
			joined += tinyPieces[token.ID]
			score += float64(tinyScores[token.ID])
		}
		if want := "▁" + string(word); joined != want || score != bestScore(want) {
			t.Errorf("%s: pieces make %q and score %v, the best is %v", word, joined, score, bestScore(want))
		}
	}
}

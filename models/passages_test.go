package models

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cortext/cortext/models/hub"
)

// checkedPassages splits a text, checks what holds for every text, and returns the pieces.
func checkedPassages(t *testing.T, e *Encoder, text string) []string {
	t.Helper()
	tokens := e.network.tokenizer.Append(nil, text)
	passages, _ := split(text, tokens)
	var pieces []string
	end, counted, valid := 0, 0, utf8.ValidString(text)
	for i, p := range passages {
		piece := text[p.Start:p.End]
		if p.Start != end || p.Tokens > passageTokens || valid && !utf8.ValidString(piece) ||
			len(passages) > 1 && (p.Tokens-2 < shortestPassage || piece == "") {
			t.Fatalf("passage %d of %d is %+v, after byte %d", i, len(passages), p, end)
		}
		pieces, end, counted = append(pieces, piece), p.End, counted+p.Tokens-2
	}
	if len(passages) == 0 || end != len(text) || counted != len(tokens) {
		t.Fatalf("%d passages cover %d of %d bytes and %d of %d tokens", len(passages), end, len(text), counted, len(tokens))
	}
	return pieces
}

func TestPassageBoundaries(t *testing.T) {
	e, _ := realEncoder(t, hub.Text, 1)
	testPassageBoundaries(t, e)
}

func testPassageBoundaries(t *testing.T, e *Encoder) {
	words := func(n int) string { return strings.Repeat(" house", n) }
	for name, c := range map[string]struct{ first, rest string }{
		"just fits":               {words(126), ""},
		"no tiny last passage":    {words(95), words(32)},
		"no tiny first passage":   {"Hi.\n\n" + words(124), words(60)},
		"paragraph over sentence": {words(40) + ".\r\n\r\n", "It" + words(40) + "." + words(80)},
		"sentence over line":      {words(40) + "?", words(40) + "\n" + words(80)},
		"line over word":          {words(40) + "\n", words(120)},
		"last sentence":           {words(40) + "." + words(40) + ".", words(80)},
		"closing quote":           {words(40) + ` "no."`, words(100)},
		"not a decimal point":     {words(40) + "!", words(40) + " 3.14" + words(80)},
		"whole words":             {words(125), " xqzvkj" + words(60)},
		"Chinese":                 {strings.Repeat("猫", 70) + "。", strings.Repeat("猫", 90)},
	} {
		if got := checkedPassages(t, e, c.first+c.rest)[0]; strings.TrimSpace(got) != strings.TrimSpace(c.first) {
			t.Errorf("%s: first passage is %q, want %q", name, got, c.first)
		}
	}
}

func TestPassagesCoverHugeTexts(t *testing.T) {
	e, _ := realEncoder(t, hub.Text, 1)
	for _, unit := range []string{"a", " ", ".", "한", "\xff", "so it goes. "} {
		checkedPassages(t, e, strings.Repeat(unit, 4<<20/len(unit)))
	}
}

func FuzzPassages(f *testing.F) {
	e, _ := realEncoder(f, hub.Text, 1)
	rng := rand.New(rand.NewPCG(1, 2))
	parts := append(sampleTexts(), "\n", "\n\n", " ", "\xc3", "[SEP]", strings.Repeat("\u200b", 200))
	for count := range 40 {
		var text strings.Builder
		for range count {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) { checkedPassages(t, e, text) })
}

func TestFirstFitting(t *testing.T) {
	words := func(n int) string { return strings.Repeat("word ", n) }
	within100 := func(text string) bool { return len(text) <= 100 }
	for name, c := range map[string]struct{ first, rest string }{
		"just fits":               {words(20), ""},
		"no tiny last passage":    {words(16), words(5)},
		"no tiny first passage":   {"Hi.\n\n" + words(19), words(9)},
		"paragraph over sentence": {words(6) + "end.\r\n\r\n", words(6) + "end. " + words(20)},
		"closing quote":           {words(8) + `"no." `, words(20)},
		"not a decimal point":     {words(6) + "end! ", words(4) + "3.14 " + words(20)},
		"Chinese":                 {strings.Repeat("猫", 20) + "。", strings.Repeat("猫", 40)},
		"whole characters":        {strings.Repeat("猫", 33), strings.Repeat("猫", 40)},
	} {
		if text := c.first + c.rest; text[:firstFitting(text, within100)] != c.first {
			t.Errorf("%s: first passage is %q, want %q", name, text[:firstFitting(text, within100)], c.first)
		}
	}
	if got := firstFitting("猫猫", func(string) bool { return false }); got != len("猫") {
		t.Errorf("where nothing fits, got %d bytes, want one character", got)
	}
}

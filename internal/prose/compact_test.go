package prose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCompact(t *testing.T) {
	for text, want := range map[string]string{
		"We moved the meeting to a really small room.": "We moved meeting to a small room.",
		"It is not very good, and never the best.":     "",
		"She has a few pills, twice a day.":            "",
		`He said "leave the key here" and left.`:       "",
		"Run `make the thing` first.":                  "",
		"if x == the other { return a value }":         "",
		"Take vitamin a with food.":                    "",
		"Sie hat die Uhr an 3 Tagen.":                  "",
	} {
		if want == "" {
			want = text
		}
		if got := Compact(text); got != want {
			t.Errorf("Compact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCompactLeavesParticularsByteForByte(t *testing.T) {
	plain := strings.Fields("the a an really very the a we put cat on shelf saw green it, then. \n")
	particulars := []string{
		"`go run the a very thing`", "```go\nfor the a range an x\n\nreally the end\n```", "``a ` the b``",
		"/usr/the/a/very.go", `"C:\the a\very"`, "https://example.com/the/a?an=very", "the_very_id", "theReallyLong", "a.b.the",
		"3.14", "1,000", "-5", "2026-07-14", "14 July", "July the 14th", "on the next day", "twice a day", "half a pill", "9:30",
		"not", "never", "no", "don't", "isn’t", "not really", "not the cat", "without a doubt", "a few", "a little",
	}
	rng, shortened := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var parts, kept []string
		for range rng.IntN(30) {
			if part := plain[rng.IntN(len(plain))]; rng.IntN(4) > 0 {
				parts = append(parts, part)
				continue
			}
			kept = append(kept, particulars[rng.IntN(len(particulars))])
			parts = append(parts, kept[len(kept)-1])
		}
		text := strings.Join(parts, " ")
		rest := Compact(text)
		if len(rest) < len(text) {
			shortened++
		}
		for _, particular := range kept {
			var found bool
			if _, rest, found = strings.Cut(rest, particular); !found {
				t.Fatalf("Compact(%q) = %q, which lacks %q", text, Compact(text), particular)
			}
		}
	}
	if shortened < 1000 {
		t.Errorf("only %d texts were shortened", shortened)
	}
}

func FuzzCompact(f *testing.F) {
	f.Add("We put the cat on a `very` tall\n```\nthe shelf")
	f.Fuzz(func(t *testing.T, text string) {
		spare := []string{"the", "a", "an", "really", "very", "totally", "definitely", "absolutely", "basically", "truly"}
		others := func(text string) []string {
			return slices.DeleteFunc(strings.Split(text, " "), func(word string) bool { return slices.Contains(spare, word) })
		}
		if got := Compact(text); !slices.Equal(others(got), others(text)) {
			t.Errorf("Compact(%q) = %q", text, got)
		}
	})
}

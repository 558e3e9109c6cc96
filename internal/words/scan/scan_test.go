package scan

import (
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	type token struct {
		class    Class
		word     string
		capitals int
		joined   bool
	}
	want := []token{
		{Letters, "don't", 1, false}, {Letters, "v", 0, false}, {Digits, "12", 0, true}, {Mark, ",", 0, true},
		{Letters, "été", 3, false}, {Mark, "\n", 0, true}, {Unspaced, "", 0, true}, {Digits, "5", 0, true},
		{Letters, "dogs", 0, false}, {Mark, "'", 0, true}, {Letters, "", 0, false}, {Mark, "\ufffd", 0, true},
	}
	var got []token
	for s := From("Don’t v12,\tÉTÉ\n東京５\u00a0dogs' "+strings.Repeat("a", maxWord+1)+"\xff ", 0); s.Next(); {
		got = append(got, token{s.Class, s.Word(), s.Capitals, s.Joined})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// FuzzNext checks that tokens cover all but the spaces, and that the quick path
// for ASCII words agrees with the general one.
func FuzzNext(f *testing.F) {
	f.Add("Don't stop,\t12 été\n東京 \xff abcdefghijklmnopqrst")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for s := From(text, 0); s.Next(); end = s.End {
			if s.End <= s.Start || strings.TrimSpace(text[end:s.Start]) != "" {
				t.Fatalf("token %d..%d follows %d", s.Start, s.End, end)
			}
			general := s
			if general.readAny(); general.End != s.End || general.Word() != s.Word() || general.Capitals != s.Capitals {
				t.Fatalf("%q is also read as %q", s.Text(), general.Text())
			}
		}
		if strings.TrimSpace(text[end:]) != "" {
			t.Fatalf("%q was not read", text[end:])
		}
	})
}

package prose

import "testing"

func TestLaysDownRule(t *testing.T) {
	for text, want := range map[string]bool{
		"Always run the linter.": true, "Fix it. And please never push to main.": true, "From now on, use tabs.": true, "Always pass -v.": true,
		"Never mind, leave it.": false, "Never seen this error.": false, "Always fails on CI.": false, "We never tested it.": false,
		"Remember that bug from May?": false, "It always rains.": false,
	} {
		if LaysDownRule(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

//go:build heavy

package cli_test

import (
	"testing"

	"github.com/cortext/cortext/cortext"
)

// TestHeavyStories needs the picture and speech models, and an ffmpeg that has the flite voices.
func TestHeavyStories(t *testing.T) {
	for _, name := range []string{"pictures", "speech"} {
		if _, err := cortext.FetchModel(t.Context(), name, cortext.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	runStories(t, "testdata/heavy")
}

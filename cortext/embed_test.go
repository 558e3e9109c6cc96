package cortext

import (
	"errors"
	"slices"
	"testing"
)

func TestABadTextDoesNotStopEmbeddingTheRest(t *testing.T) {
	e := openWithoutFile(t)
	alone, err := e.Embed(t.Context(), Input{Text: "ladder"})
	if err != nil {
		t.Fatal(err)
	}
	got, err := e.Embed(t.Context(), Input{Text: " "}, Input{Text: "ladder"}, Input{Text: "\xff"})
	requireRefusal(t, err, "input 1 of 3: the text is empty")
	if got[1].Err != nil || !slices.Equal(got[1].Embedding, alone[0].Embedding) {
		t.Errorf("the good text has another vector than alone, or error %v", got[1].Err)
	}
	for _, bad := range []Embedding{got[0], got[2]} {
		if !errors.Is(bad.Err, ErrInvalid) || bad.Embedding != nil {
			t.Errorf("a bad text got %+v", bad)
		}
	}
}

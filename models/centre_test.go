package models

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/cortext/cortext/models/hub"
)

func TestTextModelNeedsNoCentre(t *testing.T) { testNoCentre(t, hub.Text) }

// A named model is never centred, so its file must get the same vectors when it is given by path.
func testNoCentre(t *testing.T, name string) {
	e, _ := realEncoder(t, name, 1)
	if centre := must(Centre(t.Context(), hub.Cache{Dir: t.TempDir()}, e)); dot(centre, centre) != 0 {
		t.Errorf("the centre has a squared length of %g", dot(centre, centre))
	}
}

// A narrowed model has all its vectors drawn toward one axis.
type narrowed struct {
	*Encoder
	calls int
}

func (n *narrowed) Encode(ctx context.Context, texts []string) ([][]Passage, error) {
	n.calls++
	encoded, err := n.Encoder.Encode(ctx, texts)
	for _, passages := range encoded {
		passages[0].Vector[0] += 2
		passages[0].Vector = must(direction(passages[0].Vector, n.Dim()))
	}
	return encoded, err
}

func TestCentreWidensANarrowCone(t *testing.T) {
	e, _ := realEncoder(t, hub.Text, 1)
	model, cache := &narrowed{Encoder: e}, hub.Cache{Dir: t.TempDir()}
	centre := must(Centre(t.Context(), cache, model))
	if again := must(Centre(t.Context(), cache, model)); model.calls != 1 || !slices.Equal(again, centre) {
		t.Errorf("the centre was computed %d times, or changed", model.calls)
	}
	if uncached := must(Centre(t.Context(), hub.Cache{}, model)); !slices.Equal(uncached, centre) {
		t.Error("the centre differs without a cache")
	}

	texts := sampleTexts()
	own, narrow := must(e.Encode(t.Context(), texts)), must(model.Encode(t.Context(), texts))
	centred := func(i int) []float32 {
		v := slices.Clone(narrow[i][0].Vector)
		for j := range v {
			v[j] -= centre[j]
		}
		return v
	}
	var before, after float64
	for i := 1; i < len(texts); i++ {
		want := cosine(own[i-1][0].Vector, own[i][0].Vector)
		before += math.Abs(cosine(narrow[i-1][0].Vector, narrow[i][0].Vector)-want) / float64(len(texts))
		after += math.Abs(cosine(centred(i-1), centred(i))-want) / float64(len(texts))
	}
	if before < 0.6 || !(after < 0.1) {
		t.Errorf("cosines are off by %.2f before and %.2f after, want over 0.6 and under 0.1", before, after)
	}
}

// Stored vectors depend on these, so a change makes them disagree with new ones until their store is reindexed.
func TestProbesAreStable(t *testing.T) {
	const want = "ca1d527f8cdd73d4"
	if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, probes, unrelatedCosine))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

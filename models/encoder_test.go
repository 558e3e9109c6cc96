package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cortext/cortext/models/hub"
)

func TestResultDependsOnlyOnTheText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	texts := append(sampleTexts(), strings.Join(sampleTexts(), "\n"))
	model := newTinyModel(128, 192, 4, 2)
	serial, parallel := model.open(t, 1), model.open(t, 0)
	eachKernelSet(t, func(t *testing.T) {
		alone := map[string][]Passage{}
		for _, text := range texts {
			alone[text] = must(serial.Encode(t.Context(), []string{text}))[0]
		}
		var group sync.WaitGroup
		for _, e := range []*Encoder{serial, parallel, parallel} {
			var shuffled []string
			for _, i := range rng.Perm(len(texts)) {
				shuffled = append(shuffled, texts[i])
			}
			group.Go(func() {
				for i, passages := range must(e.Encode(t.Context(), shuffled)) {
					if !reflect.DeepEqual(passages, alone[shuffled[i]]) {
						t.Errorf("%q differs in a batch", shuffled[i])
					}
				}
			})
		}
		group.Wait()
	})
}

func TestEveryPassageHasItsOwnUnitVector(t *testing.T) {
	e, _ := realEncoder(t, hub.Text, 0)
	text := strings.Join(sampleTexts(), "\n\n")
	for _, p := range must(e.Encode(t.Context(), []string{text}))[0] {
		if len(p.Vector) != e.Dim() || math.Abs(float64(dot(p.Vector, p.Vector))-1) > 1e-5 {
			t.Errorf("vector has %d elements and squared length %g", len(p.Vector), dot(p.Vector, p.Vector))
		}
		if !reflect.DeepEqual(p.Vector, vectorOf(t, e, text[p.Start:p.End])) {
			t.Errorf("the vector of bytes %d to %d is not that of their text", p.Start, p.End)
		}
	}
}

// A fuse is a context that is cancelled once it has been consulted a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestEncodeStopsWithinALongText(t *testing.T) {
	ctx := &fuse{Context: t.Context()}
	ctx.left.Store(5)
	_, err := smallestModel().open(t, 0).Encode(ctx, []string{strings.Repeat("many words. ", 1000)})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestEncodeNothing(t *testing.T) {
	if passages, err := smallestModel().open(t, 0).Encode(t.Context(), nil); len(passages) != 0 || err != nil {
		t.Errorf("got %v, %v", passages, err)
	}
}

func TestCloseWaitsForEncode(t *testing.T) {
	e, texts := smallestModel().open(t, 0), sampleTexts()
	started, result := make(chan struct{}), make(chan error)
	go func() {
		_, err := e.Encode(t.Context(), texts)
		close(started)
		for err == nil {
			_, err = e.Encode(t.Context(), texts)
		}
		result <- err
	}()
	<-started
	must(0, e.Close())
	if err := <-result; !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func BenchmarkEncode(b *testing.B) {
	e, _ := realEncoder(b, hub.Text, 1)
	for _, tokens := range []int{12, 32, 128} {
		b.Run(fmt.Sprint(tokens, "tokens"), func(b *testing.B) {
			b.ReportAllocs()
			texts := []string{strings.Repeat("word ", tokens-2)}
			for b.Loop() {
				must(e.Encode(b.Context(), texts))
			}
		})
	}
}

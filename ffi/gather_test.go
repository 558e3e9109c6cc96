package main

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/media"
)

func TestWhatEndsAStreamReturnsItsUtterance(t *testing.T) {
	// Half a second of quiet, and a tone that has not stopped.
	sound := make([]float32, media.SampleRate)
	for i := range len(sound) / 2 {
		sound[len(sound)/2+i] = float32(math.Sin(float64(i) / 5))
	}
	start := time.Unix(0, 0)
	add := func(g *gatherer, source string, samples []float32, keep bool, now time.Time) []cortext.Signal {
		due, err := g.add(cortext.Signal{Note: cortext.Note{Source: source}, Retention: cortext.Natural}, samples, keep, now)
		if err != nil {
			t.Fatal(err)
		}
		return due
	}
	for name, end := range map[string]func(*gatherer) []cortext.Signal{
		"a gap":              func(g *gatherer) []cortext.Signal { return add(g, "mic", nil, true, start.Add(2*maxGap)) },
		"keeping no more":    func(g *gatherer) []cortext.Signal { return add(g, "mic", nil, false, start) },
		"a long chunk":       func(g *gatherer) []cortext.Signal { return add(g, "mic", slices.Repeat(sound, 3), true, start) },
		"finishing its part": func(g *gatherer) []cortext.Signal { return g.finish("mic") },
		"too many sources": func(g *gatherer) (due []cortext.Signal) {
			for i := range maxStreams {
				due = append(due, add(g, strconv.Itoa(i), nil, true, start)...)
			}
			return due
		},
	} {
		var g gatherer
		for chunk := range slices.Chunk(sound, 333) {
			if due := add(&g, "mic", chunk, true, start); due != nil {
				t.Fatalf("%d signals came early", len(due))
			}
		}
		if due, left := end(&g), g.finishAll(); len(due) != 1 || due[0].Source != "mic" || due[0].Media == nil || left != nil {
			t.Errorf("%s gave %+v and left %+v", name, due, left)
		}
	}
}

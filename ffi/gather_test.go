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
	sound := append(make([]float32, media.SampleRate/2), tone(media.SampleRate/2)...)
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

func TestAnUtteranceHasTheTimeAtWhichItWasHeard(t *testing.T) {
	var g gatherer
	heard, natural := time.Unix(1000, 0), cortext.Signal{Retention: cortext.Natural}
	_, _ = g.add(natural, tone(media.SampleRate/2), true, heard)
	due, err := g.add(natural, nil, true, heard.Add(time.Hour))
	if err != nil || len(due) != 1 || !due[0].Time.Equal(heard) {
		t.Errorf("got %+v, %v", due, err)
	}
}

func TestSteadyNoiseFromTheStartIsNoUtterance(t *testing.T) {
	var g gatherer
	for chunk := range slices.Chunk(tone(5*media.SampleRate), 320) {
		if due, err := g.add(cortext.Signal{Retention: cortext.Natural}, chunk, true, time.Unix(1000, 0)); due != nil || err != nil {
			t.Fatalf("got %+v, %v", due, err)
		}
	}
	if left := g.finishAll(); left != nil {
		t.Errorf("left %+v", left)
	}
}

func tone(length int) []float32 {
	samples := make([]float32, length)
	for i := range samples {
		samples[i] = float32(math.Sin(float64(i) / 5))
	}
	return samples
}

package main

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/detect"
	"github.com/cortext/cortext/internal/media"
)

const (
	// maxChunk is the longest audio that is taken for part of a stream. What is longer is a whole utterance.
	maxChunk = 2 * media.SampleRate
	// maxGap is the longest wait between two chunks of one stream.
	maxGap = 5 * time.Second
	// maxStreams is how many sources are held. One more finishes them all.
	maxStreams = 256
	// hush is the silence that a stream is taken to begin with. Without it, a first
	// word that comes at once would be taken for the room's noise, and dropped.
	hush = media.SampleRate / 10
)

// A gatherer joins the chunks of audio that programs for 1.x send into the whole
// utterances that the engine needs. The zero value is ready.
type gatherer struct {
	mu      sync.Mutex
	streams map[string]*stream // by source
}

type stream struct {
	detect.Endpointer
	signal cortext.Signal // of the last chunk, with its time and without its media
	keep   bool           // whether its originals are kept
}

// add takes a signal's samples and returns the signals that are now due. A
// natural chunk joins its source's stream, and any other audio is the end of that.
func (g *gatherer) add(s cortext.Signal, samples []float32, keep bool, now time.Time) (due []cortext.Signal, _ error) {
	if _, err := media.FromSamples(samples); err != nil && len(samples) > 0 {
		return nil, badArgument{err} // now, before it can spoil an utterance
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	open := g.streams[s.Source]
	if open != nil && (now.Sub(open.signal.Time) > maxGap || open.keep != keep) {
		due, open = g.take(s.Source), nil
	} else if open == nil && len(g.streams) == maxStreams {
		due = g.take(slices.Sorted(maps.Keys(g.streams))...)
	}
	if open == nil {
		open = &stream{keep: keep}
		open.Add(make([]float32, hush))
	}
	s.Media, s.Time = nil, now
	open.signal = s

	if s.Retention != cortext.Natural || len(samples) > maxChunk {
		delete(g.streams, s.Source)
		return append(due, open.signalOf(slices.Concat(unhushed(open.Held()), samples))), nil
	}
	if g.streams == nil {
		g.streams = map[string]*stream{}
	}
	g.streams[s.Source] = open
	for _, u := range open.Add(samples) {
		due = append(due, open.signalOf(unhushed(u.Samples)))
	}
	return due, nil
}

// finish ends a source's stream, and returns the utterance that was open, if one was.
func (g *gatherer) finish(source string) []cortext.Signal {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.take(source)
}

// finishAll is finish for every source.
func (g *gatherer) finishAll() []cortext.Signal {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.take(slices.Sorted(maps.Keys(g.streams))...)
}

func (g *gatherer) take(sources ...string) (due []cortext.Signal) {
	for _, source := range sources {
		if open := g.streams[source]; open != nil {
			for _, u := range open.Flush() {
				due = append(due, open.signalOf(unhushed(u.Samples)))
			}
			delete(g.streams, source)
		}
	}
	return due
}

// unhushed returns samples without the zeros that they begin with.
func unhushed(samples []float32) []float32 {
	for len(samples) > 0 && samples[0] == 0 {
		samples = samples[1:]
	}
	return samples
}

// signalOf returns the signal of an utterance. With no samples, it only closes its unit.
func (s *stream) signalOf(samples []float32) cortext.Signal {
	signal := s.signal
	if len(samples) == 0 {
		signal.Retention = cortext.Boundary
		return signal
	}
	if signal.Media = cortext.Samples(samples); !s.keep {
		signal.Media = signal.Media.Keeping(nil, "")
	}
	return signal
}

package models

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/transcript"
)

// A SampleReader supplies finite 16 kHz mono samples, and io.EOF after the last.
type SampleReader = transcript.Reader

// A Segment is about a sentence of a transcript, with its place in the recording. Its text is trimmed and valid UTF-8.
type Segment = transcript.Segment

// A Hearing is what a recording holds.
type Hearing struct {
	Segments []Segment // in order and without overlap; none if nobody speaks
	Language string    // the one spoken longest, as a code such as "en"; empty if nobody speaks
	Sound    []float32 // see [Whisper.Sound]
	Duration time.Duration
}

// A Whisper transcribes speech and turns sounds into vectors. It is safe for concurrent use. With one kernel set, its
// results do not depend on the number of threads.
type Whisper struct {
	encoder speechEncoder
	decoder speechDecoder
	writers sync.Pool

	guard guard
}

// OpenWhisper opens a Whisper model. The first call for a file quantises it into the cache; later ones only map the
// result. One call to Hear or Sound uses at most the given number of threads, or every core if that is 0.
func OpenWhisper(ctx context.Context, cache hub.Cache, ggufPath string, threads int) (*Whisper, error) {
	threads, err := usableThreads(threads)
	if err != nil {
		return nil, err
	}
	w := new(Whisper)
	w.writers.New = func() any {
		return &writer{encoder: &w.encoder, decoder: &w.decoder, encoding: encoding{sequence: sequence{threads: threads}}}
	}
	if err = open(ctx, &w.encoder, cache, ggufPath, "encoder"); err == nil {
		err = open(ctx, &w.decoder, cache, ggufPath, "decoder")
	}
	if err == nil && w.encoder.Width != w.decoder.Width {
		err = fmt.Errorf("read %s: encoder has a width of %d, decoder of %d", ggufPath, w.encoder.Width, w.decoder.Width)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open speech model: %w", err), w.Close())
	}
	return w, nil
}

// Dim returns the length of a sound's vector, a multiple of 64.
func (w *Whisper) Dim() int { return 2 * int(w.encoder.Width) }

// Fingerprint identifies the model by its hyperparameters, vocabulary and weights, and by how it makes a sound's
// vector. It does not depend on the file's path or description, the machine, or the kernel set.
func (w *Whisper) Fingerprint() string {
	sum := sha256.Sum256(slices.Concat(w.encoder.Fingerprint[:], w.decoder.Fingerprint[:], []byte(soundRecipe)))
	return hex.EncodeToString(sum[:])
}

// Close waits for calls to Hear and Sound to finish and releases the weights. Calling it again does nothing.
func (w *Whisper) Close() error {
	return w.guard.release(&w.encoder, &w.decoder)
}

// Hear transcribes a recording of any length, in the language spoken. It holds half a minute of samples at a time.
func (w *Whisper) Hear(ctx context.Context, r SampleReader) (Hearing, error) {
	var scribe transcript.Scribe
	sound, err := w.listen(ctx, r, func(wr *writer, window []float32) error {
		return scribe.Add(window, func(samples []float32, expected string) (transcript.Draft, error) {
			return wr.draft(ctx, samples, expected)
		})
	})
	if err != nil {
		return Hearing{}, err
	}
	return Hearing{scribe.Segments(), scribe.Language(), sound, scribe.Duration()}, nil
}

// Sound returns a unit vector for how a recording sounds, the same as Hear does but at a fraction of the cost. The
// cosine between two is about 0.15 for unlike sounds, and seldom above 0.5.
func (w *Whisper) Sound(ctx context.Context, r SampleReader) ([]float32, error) {
	return w.listen(ctx, r, func(*writer, []float32) error { return nil })
}

// listen returns a recording's sound, and passes each window on.
func (w *Whisper) listen(ctx context.Context, r SampleReader, also func(*writer, []float32) error) ([]float32, error) {
	if err := w.guard.enter(); err != nil {
		return nil, err
	}
	defer w.guard.leave()
	wr := w.writers.Get().(*writer)
	defer w.writers.Put(wr)
	var m moments
	err := transcript.Windows(r, func(window []float32) error {
		if err := ctx.Err(); err != nil { // silence runs no network, which would notice
			return err
		}
		if err := w.encoder.measure(ctx, &wr.encoding, window, &m); err != nil {
			return err
		}
		return also(wr, window)
	})
	if err != nil {
		return nil, err
	}
	return w.encoder.usual.vector(&m)
}

package models

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/cortext/cortext/models/hub"
)

// PictureSide is the width and height, in pixels, of the pictures that [SigLIP] reads.
const PictureSide = 224

// A SigLIP turns pictures and texts into vectors of one space, in which a picture lies near its descriptions. It is
// safe for concurrent use. With one kernel set, a vector is the same to the bit whatever the number of threads.
type SigLIP struct {
	cache       hub.Cache
	path        string
	threads     int
	dim         int
	fingerprint string
	scale, bias float32

	guard
	pictures lazy[pictureTower]
	captions lazy[captionTower]
}

// OpenSigLIP reads the header of the file that the hub makes of [hub.Pictures]. The network for pictures and that for
// texts are each mapped on first use, and quantised into the cache if that is their first use ever. One call uses at
// most the given number of threads, or every core if that is 0.
func OpenSigLIP(ctx context.Context, cache hub.Cache, ggufPath string, threads int) (*SigLIP, error) {
	threads, err := usableThreads(threads)
	if err != nil {
		return nil, err
	}
	s := &SigLIP{cache: cache, path: ggufPath, threads: threads}
	if err := errors.Join(ctx.Err(), read(ggufPath, s.describe)); err != nil {
		return nil, fmt.Errorf("open picture model: %w", err)
	}
	return s, nil
}

func (s *SigLIP) describe(p *packer) {
	s.dim = int(p.shape("siglip", "siglip.text.").Width)
	if width := int(p.shape("siglip", "siglip.vision.").Width); width != s.dim {
		p.fail(fmt.Errorf("vectors have %d dimensions for pictures and %d for texts", width, s.dim))
	}
	s.fingerprint = get(p, p.file.String, "general.source.sha256")
	var logit [2]float32
	p.floats("logit_scale", logit[:1], 1)
	p.floats("logit_bias", logit[1:], 1)
	s.scale, s.bias = float32(math.Exp(float64(logit[0]))), logit[1]
}

// Dim returns the length of a vector.
func (s *SigLIP) Dim() int { return s.dim }

// Fingerprint identifies the model by the SHA-256 of the checkpoint that it was converted from.
func (s *SigLIP) Fingerprint() string { return s.fingerprint }

// Logit turns the cosine between a picture and a text into the model's log odds that the text is the picture's caption.
func (s *SigLIP) Logit(cosine float32) float32 { return cosine*s.scale + s.bias }

// Picture returns the unit vector of a picture that is PictureSide pixels square. It ignores alpha.
func (s *SigLIP) Picture(ctx context.Context, picture *image.NRGBA) ([]float32, error) {
	if size := picture.Rect.Size(); size != image.Pt(PictureSide, PictureSide) {
		return nil, fmt.Errorf("picture is %d by %d pixels, want %d by %[3]d", size.X, size.Y, PictureSide)
	}
	if err := s.enter(); err != nil {
		return nil, err
	}
	defer s.leave()
	n, err := openTower(ctx, s, &s.pictures, "pictures")
	if err != nil {
		return nil, err
	}
	return n.encode(ctx, s.threads, picture)
}

// Text returns the unit vector of a text. The model knows English, and reads the first 63 tokens: some 45 words.
func (s *SigLIP) Text(ctx context.Context, text string) ([]float32, error) {
	if err := s.enter(); err != nil {
		return nil, err
	}
	defer s.leave()
	n, err := openTower(ctx, s, &s.captions, "text")
	if err != nil {
		return nil, err
	}
	return n.encode(ctx, s.threads, text)
}

// Close waits for calls to finish and releases the weights. Calling it again does nothing.
func (s *SigLIP) Close() error { return s.release(&s.pictures.network, &s.captions.network) }

// A lazy is a network that is opened on first use.
type lazy[N any] struct {
	mu      sync.Mutex
	opened  bool
	network N
}

// openTower returns one of the networks of s, which the caller has entered. After a failure it tries again.
func openTower[N any, P interface {
	*N
	network
}](ctx context.Context, s *SigLIP, l *lazy[N], part string) (P, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.opened {
		if err := open(ctx, P(&l.network), s.cache, s.path, part); err != nil {
			return nil, fmt.Errorf("open picture model: %w", err)
		}
		l.opened = true
	}
	return &l.network, nil
}

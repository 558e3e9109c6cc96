package cortext

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// A viewer is the picture model, and a listener a speech model.
type (
	viewer interface {
		io.Closer
		Fingerprint() string
		Picture(context.Context, *image.NRGBA) ([]float32, error)
		Text(context.Context, string) ([]float32, error)
		Logit(cosine float32) float32
	}
	listener interface {
		io.Closer
		Fingerprint() string
		Hear(context.Context, models.SampleReader) (models.Hearing, error)
		Sound(context.Context, models.SampleReader) ([]float32, error)
	}
)

// A source says where a media model may come from. A recall never waits for a download.
type source bool

const (
	fromCache source = false
	fromHub   source = true
)

// sense returns a media model, having checked it against the one that a store has pinned under its name.
func sense[M interface {
	io.Closer
	Fingerprint() string
}](ctx context.Context, s *shelf, name string, from source, pinned store.Model, open func(hub.Cache, string) (M, error)) (model M, err error) {
	if from == fromCache && !s.has(name) {
		return model, fmt.Errorf(`%w: %s; "cortext_cli models fetch %[2]s" downloads it`, ErrNoModel, name)
	}
	model, err = take(ctx, s, name, func(cache hub.Cache) (model M, err error) {
		path, err := cache.Fetch(ctx, name)
		if err != nil {
			return model, err
		}
		return open(cache, path)
	})
	if err == nil && pinned.Name == name {
		err = pinned.Accept(store.Model{Name: name, Fingerprint: model.Fingerprint()})
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", ErrNoModel, err)
	}
	return model, err
}

func (s *shelf) viewer(ctx context.Context, from source, pinned store.Model) (viewer, error) {
	fresh := from == fromHub && pinned.Name == ""
	return sense(ctx, s, hub.Pictures, from, pinned, func(cache hub.Cache, path string) (viewer, error) {
		model, err := models.OpenSigLIP(ctx, cache, path, s.options.Threads)
		if err == nil && fresh {
			// The half that reads queries takes seconds to pack, which a store's first picture can
			// better spare than its first question. If this fails, that tries again and reports.
			_, _ = model.Text(ctx, "")
		}
		return model, err
	})
}

func (s *shelf) listener(ctx context.Context, name string, from source, pinned store.Model) (listener, error) {
	return sense(ctx, s, name, from, pinned, func(cache hub.Cache, path string) (listener, error) {
		return models.OpenWhisper(ctx, cache, path, s.options.Threads)
	})
}

// speechModel returns the name of the model that transcribes, given the one that the store's sounds are pinned to.
func (e *Engine) speechModel(pinned store.Model) string {
	return cmp.Or(e.options.SpeechModel, pinned.Name, hub.Speech)
}

// pinned returns the store's model for the media of a modality, which is zero if it has none yet.
func (e *Engine) pinned(ctx context.Context, modality string) (m store.Model, err error) {
	if e.store != nil {
		err = e.store.View(ctx, func(tx *store.Tx) error {
			m, err = tx.MediaModel(modality)
			return err
		})
	}
	return m, err
}

// Prepare downloads and loads the models that a modality needs, so that the first signal does not wait for them.
func (e *Engine) Prepare(ctx context.Context, modality string) error {
	return e.call(ctx, func() error {
		if err := memory.CheckModality(modality); err != nil {
			return err
		}
		if _, err := e.encoder(ctx); err != nil || modality == Text {
			return err
		}
		blank := Samples([]float32{0})
		if modality == Image {
			blank = Pixels([]byte{0}, 1, 1, 1)
		}
		_, err := e.examine(ctx, blank, fromHub)
		return err
	})
}

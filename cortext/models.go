package cortext

import (
	"context"
	"errors"
	"image"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// A ModelStatus describes a model that Cortext knows: its Name, Role and Repository,
// its DownloadSize in bytes, and whether it is Cached at its Path.
type ModelStatus = hub.Status

// Models lists the named models, and says which are in the cache.
func Models() ([]ModelStatus, error) {
	cache, err := hub.Default()
	return cache.List(), err
}

// FetchModel downloads a named model, unless it is in the cache, and returns its
// path. It also packs it for this machine, which a hook may never have time for.
func FetchModel(ctx context.Context, name string, o Options) (string, error) {
	cache, err := cacheFor(o)
	if err != nil {
		return "", err
	}
	path, err := cache.Fetch(ctx, name)
	if err != nil {
		return "", err
	}
	s := newShelf(o)
	return path, errors.Join(s.pack(ctx, name), s.close())
}

// pack opens every part of a named model.
func (s *shelf) pack(ctx context.Context, name string) (err error) {
	switch name {
	case hub.Text, hub.Multilingual:
		_, err = s.encoder(ctx, name)
	case hub.Judge:
		_, err = s.judge(ctx)
	case hub.Pictures:
		var model viewer
		if model, err = s.viewer(ctx, fromHub, store.Model{}); err == nil {
			_, err = model.Picture(ctx, image.NewNRGBA(image.Rect(0, 0, models.PictureSide, models.PictureSide)))
		}
	default:
		_, err = s.listener(ctx, name, fromHub, store.Model{})
	}
	return err
}

func cacheFor(o Options) (hub.Cache, error) {
	cache, err := hub.Default()
	cache.Progress, cache.Offline = o.Fetching, o.Offline
	return cache, err
}

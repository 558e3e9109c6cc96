package cortext

import (
	"context"
	"errors"
	"image"
	"maps"
	"sync"

	"github.com/cortext/cortext/internal/detect"
	"github.com/cortext/cortext/operations"
)

// errHeard ends the search for a sound.
var errHeard = errors.New("not silent")

// filter drops silence and an unchanged scene before any model runs. It passes
// all that the caller chose to keep, to caption or to ask with.
func (p *process) filter(ctx context.Context) error {
	s := p.draft.specimen
	if s == nil || p.Unfiltered || p.deliberate() || p.Retention == Ephemeral || p.draft.Text != "" {
		return nil
	}
	if p.Screened = s.modality; s.modality == Audio {
		err := s.eachWindow(ctx, func(window []float32) error {
			if !detect.Silent(window) {
				return errHeard
			}
			return nil
		})
		if errors.Is(err, errHeard) {
			return nil
		}
		if err == nil {
			p.Filtered = operations.DroppedSilence
		}
		return s.blame(err)
	}
	picture, err := s.picture(ctx)
	if err != nil {
		return s.blame(err)
	}
	s.picture = func(context.Context) (image.Image, error) { return picture, nil }
	if scene := p.scenes.get(p.camera()); scene.Changed(picture) {
		p.scene = &scene
	} else {
		p.Filtered = operations.DroppedRepetition
	}
	return nil
}

// A camera is a source of pictures in a scope.
type camera struct{ scope, source string }

func (p *process) camera() camera { return camera{p.draft.Scope, p.draft.Source} }

// maxCameras is how many scenes are held. One more lets each camera's next picture through.
const maxCameras = 1024

// scenes holds what each camera last showed. It lasts as long as the engine.
type scenes struct {
	mu   sync.Mutex
	last map[camera]detect.Scene
}

func (s *scenes) get(c camera) detect.Scene {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last[c]
}

func (s *scenes) set(c camera, scene detect.Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil || len(s.last) >= maxCameras {
		s.last = map[camera]detect.Scene{}
	}
	s.last[c] = scene
}

func (s *scenes) reset(scope string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.last, func(c camera, _ detect.Scene) bool { return c.scope == scope })
}

package capture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/cortext/cortext/internal/detect"
)

const (
	// looksPerSecond is how many frames are decoded and compared. A scene has
	// settled when two looks agree.
	looksPerSecond = 2
	lookTime       = time.Second / looksPerSecond
	// slideTime is so long that a frame which lasts it is a settled scene by itself.
	slideTime = time.Second
	// motionTime is how long a change may go on before it is kept unsettled.
	motionTime = 2 * time.Second
	// burstPictures may be kept before the interval between pictures applies.
	burstPictures = 20
	// Once a scene that never rests has had restlessPictures, the interval is restlessFactor times as long.
	restlessPictures, restlessFactor = 1000, 12

	jpegQuality = 85
)

// A frame comes either decoded or as a JPEG.
type frame struct {
	picture image.Image
	jpeg    []byte
}

// A watcher picks the frames to keep: a scene once it has settled into something
// new, and now and then one that will not settle.
type watcher struct {
	*feed
	frameTime time.Duration
	limits    []*rate.Limiter // a picture has to pass them all

	frames int64
	latest frame
	place  Event // of latest

	moving, kept detect.Scene
	looked       time.Time // at a frame
	unchanged    time.Time // when the scene was last the kept one
}

// scanPictures emits the changes of scene in frames that come frameTime apart.
// After a burst it emits one an interval, and after hours of that fewer still.
func scanPictures(ctx context.Context, read func() (frame, error), frameTime, interval time.Duration, f *feed) error {
	w := &watcher{feed: f, frameTime: frameTime, limits: []*rate.Limiter{
		rate.NewLimiter(rate.Every(interval), burstPictures),
		rate.NewLimiter(rate.Every(restlessFactor*interval), restlessPictures),
	}}
	err := pump(ctx, read, w.add, w.stalled)
	f.end()
	if w.decode() {
		w.keep()
	}
	if err == nil && ctx.Err() == nil && w.kept == (detect.Scene{}) {
		return errors.New("the input holds no picture that can be read")
	}
	return err
}

func (w *watcher) add(next frame) {
	w.reach(time.Duration(w.frames) * w.frameTime)
	w.frames++
	w.latest, w.place = next, w.at(w.position)
	if w.frames == 1 {
		w.unchanged = w.place.Time
	}
	if w.place.Time.Sub(w.looked) >= lookTime-min(w.frameTime, lookTime)/2 {
		w.look(w.place.Time, w.frameTime >= slideTime)
	}
}

// stalled takes the last frame to be what is still there.
func (w *watcher) stalled() {
	if !w.dated {
		w.look(time.Now(), true)
	}
}

func (w *watcher) look(now time.Time, still bool) {
	if !w.decode() {
		return
	}
	w.looked = now
	settled := !w.moving.Changed(w.latest.picture) || still
	if trial := w.kept; !trial.Changed(w.latest.picture) {
		w.unchanged = now
		return
	}
	due := settled || now.Sub(w.unchanged) >= motionTime
	if !due || slices.ContainsFunc(w.limits, func(l *rate.Limiter) bool { return l.TokensAt(now) < 1 }) {
		return
	}
	for _, l := range w.limits {
		l.AllowN(now, 1)
	}
	w.unchanged = now
	w.keep()
}

// decode reports whether the latest frame has a picture.
func (w *watcher) decode() bool {
	if w.latest.picture == nil && w.latest.jpeg != nil {
		var err error
		if w.latest.picture, err = decodeJPEG(w.latest.jpeg); err != nil {
			w.latest = frame{}
			w.damaged.Add(1)
		}
	}
	return w.latest.picture != nil
}

// keep emits the latest frame, if it differs from the last that was kept.
func (w *watcher) keep() {
	if !w.kept.Changed(w.latest.picture) {
		return
	}
	event := w.place
	if event.JPEG = w.latest.jpeg; event.JPEG == nil {
		var encoded bytes.Buffer
		_ = jpeg.Encode(&encoded, w.latest.picture, &jpeg.Options{Quality: jpegQuality}) // fails only past 65,535 pixels a side
		event.JPEG = encoded.Bytes()
	}
	w.emit(event)
}

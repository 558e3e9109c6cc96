package cortext

import (
	"context"
	"errors"
	"image"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
)

// The real picture and speech models are large, and tests/media has them. These
// stand-ins let the tests here say exactly what is seen and heard.
type standIn struct{ calls atomic.Int64 }

func (*standIn) Close() error        { return nil }
func (*standIn) Fingerprint() string { return "stand-in" }

// A colourist sees only a picture's first pixel, and knows three words.
type colourist struct{ standIn }

func (c *colourist) Picture(_ context.Context, picture *image.NRGBA) ([]float32, error) {
	c.calls.Add(1)
	v := make([]float32, 64)
	for i := range v {
		v[i] = float32(math.Sin(float64(i)*float64(picture.Pix[0]+picture.Pix[1]+picture.Pix[2]))) * 10 // unique, and small
	}
	v[0], v[1], v[2] = float32(picture.Pix[0]), float32(picture.Pix[1]), float32(picture.Pix[2])
	return v, nil
}

func (c *colourist) Text(_ context.Context, text string) ([]float32, error) {
	c.calls.Add(1)
	v := make([]float32, 64)
	v[63] = 0.01
	for i, word := range []string{"red", "green", "blue"} {
		v[i] = float32(strings.Count(text, word))
	}
	return v, nil
}

func (*colourist) Logit(cosine float32) float32 { return 20*cosine - 18 }

func swatch(r, g, b byte) *Media {
	return Pixels([]byte(strings.Repeat(string([]byte{r, g, b}), 64*48)), 64, 48, 3)
}

// A decoder hears in a recording the text that [speech] put there, a sentence every five seconds.
type decoder struct{ standIn }

func (d *decoder) Hear(_ context.Context, r models.SampleReader) (h models.Hearing, err error) {
	d.calls.Add(1)
	var text []byte
	h.Sound = make([]float32, 64)
	for sample := make([]float32, 1); err == nil; {
		var n int
		if n, err = r.Read(sample); n > 0 && sample[0] > 0 {
			text = append(text, byte(math.Round(float64(sample[0])*256)))
		} else if n > 0 && sample[0] < 0 {
			h.Sound[int(math.Round(float64(-sample[0])*64))%64]++
		}
	}
	for sentence := range strings.Lines(string(text)) {
		h.Segments = append(h.Segments, models.Segment{From: h.Duration, To: h.Duration + 5*time.Second, Text: strings.TrimSpace(sentence)})
		h.Duration, h.Language = h.Duration+5*time.Second, "en"
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return h, err
}

func (d *decoder) Sound(ctx context.Context, r models.SampleReader) ([]float32, error) {
	h, err := d.Hear(ctx, r)
	return h.Sound, err
}

// noise is a sound of a pitch from 1 to 63, and of some length.
func noise(pitch, bursts int) []float32 {
	samples := make([]float32, 4000*bursts)
	for i := range samples {
		if i%4000 < 2000 && i%2 == 0 {
			samples[i] = -float32(pitch) / 64
		}
	}
	return samples
}

func speech(sentences ...string) *Media {
	samples := noise(32, 4)
	for _, b := range []byte(strings.Join(sentences, "\n")) {
		samples = append(samples, float32(b)/256)
	}
	return Samples(samples)
}

// equip gives an engine the stand-ins.
func equip(e *Engine) (*colourist, *decoder) {
	c, d := new(colourist), new(decoder)
	for name, model := range map[string]io.Closer{hub.Pictures: c, hub.Speech: d} {
		e.shelf.slots[name] = &slot{turn: make(chan struct{}, 1), model: model}
		e.shelf.slots[name].opened.Store(true)
	}
	return c, d
}

func openEquipped(t *testing.T, o Options) *Engine {
	t.Helper()
	e := open(t, o)
	equip(e)
	return e
}

// withoutMediaModels leaves only the text models to be had, and returns the count of attempts to download others.
func withoutMediaModels(t *testing.T) *atomic.Int64 {
	t.Helper()
	dir, requests := t.TempDir(), new(atomic.Int64)
	for _, name := range []string{hub.Text, hub.Judge} {
		path, err := FetchModel(t.Context(), name, Options{})
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, filepath.Base(path)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("CORTEXT_MODEL_CACHE_DIR", dir)
	t.Setenv("HF_ENDPOINT", server.URL)
	return requests
}

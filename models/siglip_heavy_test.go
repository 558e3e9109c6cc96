//go:build heavy

package models

import (
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"testing"

	"github.com/cortext/cortext/models/hub"
)

// A figure is a box (left, top, right, bottom), or the circle within it.
type figure struct {
	Colour [3]uint8
	Box    [4]int
	Round  bool
}

// drawing paints figures on white, as tools/reference/siglip_vectors.py does.
func drawing(figures []figure) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, PictureSide, PictureSide))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for _, f := range figures {
		left, top, right, bottom := f.Box[0], f.Box[1], f.Box[2], f.Box[3]
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if dx, dy := 2*x-left-right, 2*y-top-bottom; !f.Round || dx*dx+dy*dy <= (right-left)*(right-left) {
					picture.SetNRGBA(x, y, color.NRGBA{f.Colour[0], f.Colour[1], f.Colour[2], 255})
				}
			}
		}
	}
	return picture
}

func TestPictureModelAccuracy(t *testing.T) {
	var cases []struct {
		Text          string
		Shapes        []figure
		Logit         float64
		TextVector    []byte `json:"text_vector"`
		PictureVector []byte `json:"picture_vector"`
	}
	must(0, json.Unmarshal(must(os.ReadFile("testdata/siglip.json")), &cases))
	cache := must(hub.Default())
	s := openSigLIP(t, cache, must(cache.Fetch(t.Context(), hub.Pictures)), 0)
	// Stores pin this value.
	if want := "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"; s.Fingerprint() != want {
		t.Errorf("fingerprint is %s, want %s", s.Fingerprint(), want)
	}
	eachKernelSet(t, func(t *testing.T) {
		check := func(what string, got []float32, levels []byte) {
			want := make([]float32, len(levels))
			for i, level := range levels {
				want[i] = float32(int8(level))
			}
			c := cosine(got, want)
			if t.Logf("%.50s: cosine is %.4f", what, c); !(c >= leastCosine) {
				t.Fail()
			}
		}
		for _, c := range cases {
			text := must(s.Text(t.Context(), c.Text))
			check("text "+c.Text, text, c.TextVector)
			if c.Shapes == nil {
				continue
			}
			picture := must(s.Picture(t.Context(), drawing(c.Shapes)))
			check("picture of "+c.Text, picture, c.PictureVector)
			// One unit is a cosine of 0.0085.
			if got := s.Logit(float32(cosine(text, picture))); !(math.Abs(float64(got)-c.Logit) < 1) {
				t.Errorf("%s: logit is %.2f, want %.2f", c.Text, got, c.Logit)
			}
		}
	})
}

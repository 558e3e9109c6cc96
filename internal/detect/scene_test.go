package detect

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"
)

// room returns a picture of overlapping boxes, some of them bright enough to clip.
func room(r *rand.Rand, width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	paint(picture, picture.Rect, color.Gray{110})
	for range 40 {
		x, y := r.IntN(width), r.IntN(height)
		shade := func() uint8 { return uint8(r.IntN(256)) }
		paint(picture, image.Rect(x, y, x+r.IntN(width/3), y+r.IntN(height/3)), color.RGBA{shade(), shade(), shade(), 255})
	}
	return picture
}

func paint(picture *image.RGBA, box image.Rectangle, c color.Color) *image.RGBA {
	draw.Draw(picture, box, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

// develop returns a copy in which f has changed each channel of each pixel.
func develop(picture *image.RGBA, f func(value float64, y int) float64) *image.RGBA {
	out := image.NewRGBA(picture.Rect)
	for i, value := range picture.Pix {
		if out.Pix[i] = value; i%4 != 3 {
			out.Pix[i] = uint8(min(max(f(float64(value), i/picture.Stride), 0), 255))
		}
	}
	return out
}

func compress(t testing.TB, picture image.Image, quality int) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestScene(t *testing.T) {
	const width, height = 400, 300
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 1))
		base := room(r, width, height)
		object := image.Rect(0, 0, width/20, height/20).Add(image.Pt(r.IntN(width-20), r.IntN(height-15)))
		paint(base, object.Inset(-5), color.RGBA{40, 130, 40, 255})
		noisy := func(sigma float64) *image.RGBA {
			return develop(base, func(v float64, _ int) float64 { return v + sigma*r.NormFloat64() })
		}
		exposed := func(gain float64) *image.RGBA {
			return develop(base, func(v float64, _ int) float64 { return v * gain })
		}
		for name, c := range map[string]struct {
			image.Image
			changed bool
		}{
			"the same":     {base, false},
			"noise":        {noisy(4), false},
			"much noise":   {noisy(20), false},
			"a poor JPEG":  {compress(t, noisy(4), 40), false},
			"brighter":     {exposed(1.25), false},
			"darker":       {exposed(0.75), false},
			"flicker":      {develop(base, func(v float64, y int) float64 { return v * (1 + 0.08*math.Sin(float64(y)/15)) }), false},
			"empty":        {image.NewRGBA(image.Rectangle{}), false},
			"an object":    {paint(noisy(4), object, color.Gray{200}), true},
			"a red object": {paint(noisy(4), object, color.RGBA{200, 50, 40, 255}), true}, // as bright as the green behind it
			"one at dusk":  {paint(exposed(0.8), object, color.Gray{200}), true},
			"lights out":   {exposed(0.2), true},
			"another room": {room(r, width, height), true},
			"another size": {base.SubImage(image.Rect(1, 0, width, height)), true},
		} {
			var scene Scene
			if !scene.Changed(noisy(2)) {
				t.Fatal("the first picture is no change")
			}
			if got := scene.Changed(c.Image); got != c.changed {
				t.Errorf("seed %d, %s: got %v", seed, name, got)
			}
			if scene.Changed(c.Image) {
				t.Errorf("seed %d, %s: it is a change twice", seed, name)
			}
		}
	}
}

func TestASlowChangeAddsUp(t *testing.T) {
	var scene Scene
	picture, changes := room(rand.New(rand.NewPCG(1, 1)), 64, 48), 0
	for shade := range uint8(100) {
		if scene.Changed(paint(picture, image.Rect(8, 8, 16, 16), color.Gray{shade})) {
			changes++
		}
	}
	if changes < 4 || changes > 10 {
		t.Errorf("got %d changes", changes)
	}
}

func TestEveryKindOfPictureIsReadAlike(t *testing.T) {
	for _, box := range []image.Rectangle{image.Rect(0, 0, 1, 1), image.Rect(-7, 5, 60, 48)} {
		source := room(rand.New(rand.NewPCG(1, 1)), 67, 43)
		var scene Scene
		for i, picture := range []draw.Image{image.NewRGBA(box), image.NewNRGBA(box), image.NewRGBA64(box)} {
			draw.Draw(picture, box, source, image.Point{}, draw.Src)
			if got := scene.Changed(picture); got != (i == 0) {
				t.Errorf("%T of %v: got %v", picture, box, got)
			}
		}
	}
}

func BenchmarkSceneOn1080p(b *testing.B) {
	picture := room(rand.New(rand.NewPCG(1, 1)), 1920, 1080)
	for name, picture := range map[string]image.Image{"RGBA": picture, "YCbCr": compress(b, picture, 85)} {
		b.Run(name, func(b *testing.B) {
			var scene Scene
			for b.Loop() {
				scene.Changed(picture)
			}
		})
	}
}

package media

import (
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
)

// wantAlike compares two pictures by their mean difference, in levels of 255.
func wantAlike(t *testing.T, got, want image.Image, tolerance float64) {
	t.Helper()
	if got.Bounds().Size() != want.Bounds().Size() {
		t.Fatalf("got %v pixels, want %v", got.Bounds().Size(), want.Bounds().Size())
	}
	a, b, sum := imaging.Clone(got).Pix, imaging.Clone(want).Pix, 0.0
	for i := range a {
		sum += math.Abs(float64(a[i]) - float64(b[i]))
	}
	if mean := sum / float64(len(a)/4*3); mean > tolerance {
		t.Errorf("the pictures differ by %.2f levels, want at most %v", mean, tolerance)
	}
}

func TestPictureFormats(t *testing.T) {
	want := scene(96, 64)
	for name, file := range pictureFiles(want) {
		t.Run(name, func(t *testing.T) {
			if f := must(open(file)); f.Kind != Picture || f.MIME != "image/"+name {
				t.Errorf("got %s, %s", f.Kind, f.MIME)
			}
			wantAlike(t, loadPicture(t, file), want, map[string]float64{"jpeg": 3, "gif": 16}[name])
		})
	}
}

func TestAFrameKeepsItsPlaceOnTheScreen(t *testing.T) {
	part := image.NewPaletted(image.Rect(2, 3, 5, 4), color.Palette{color.Black})
	file := written(func(w io.Writer) error {
		return gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{part}, Delay: []int{0}, Config: image.Config{Width: 8, Height: 6}})
	})
	wantAlike(t, loadPicture(t, file), imaging.Paste(image.NewNRGBA(image.Rect(0, 0, 8, 6)), part, part.Rect.Min), 0)
}

func TestPicturesComeUpright(t *testing.T) {
	const width, height = 48, 32
	upright := scene(width, height)
	// EXIF names the sides of the scene on which the stored first row and first column lie.
	for i, sides := range []string{"top left", "top right", "bottom right", "bottom left", "left top", "right top", "right bottom", "left bottom"} {
		t.Run(sides, func(t *testing.T) {
			stored := image.NewNRGBA(image.Rect(0, 0, width, height))
			if i >= 4 {
				stored = image.NewNRGBA(image.Rect(0, 0, height, width))
			}
			for y := range height {
				for x := range width {
					right, bottom := width-1-x, height-1-y
					at := [8]image.Point{{x, y}, {right, y}, {right, bottom}, {x, bottom}, {y, x}, {y, right}, {bottom, right}, {bottom, x}}[i]
					stored.Set(at.X, at.Y, upright.At(x, y))
				}
			}
			wantAlike(t, loadPicture(t, jpegWithEXIF(stored, exifBlock(le, orientation(i+1), nil))), upright, 5)
			got := loadPicture(t, slices.Insert(PNG(stored), 33, pngPart("eXIf", exifBlock(be, orientation(i+1), nil))...))
			wantAlike(t, got, upright, 0)
			wantAlike(t, Square(got, 16), Square(upright, 16), 0.5)
		})
	}
}

func TestSquareIsPillowsBicubic(t *testing.T) {
	row := must(FromPixels([]byte{0, 40, 255, 90, 10, 200, 30, 120}, 8, 1, 1))
	// Image.frombytes("L", (8, 1), row).resize((side, side), Image.BICUBIC), first row.
	for _, want := range [][]byte{{84, 111, 96}, {0, 9, 109, 255, 129, 28, 42, 199, 77, 56, 125}} {
		square := Square(row, len(want))
		for x, level := range want {
			if got := square.NRGBAAt(x, 0).R; math.Abs(float64(got)-float64(level)) > 1 {
				t.Errorf("pixel %d of %d is %d, want %d", x, len(want), got, level)
			}
		}
	}
}

func TestAveragingFirstChangesLittle(t *testing.T) {
	const side = 32
	grainy, random := scene(803, 601), rand.New(rand.NewPCG(1, 2))
	for i := range grainy.Pix {
		if i%4 != 3 {
			grainy.Pix[i] = grainy.Pix[i]/2 + byte(random.IntN(128))
		}
	}
	grey := image.NewGray(grainy.Rect)
	draw.Draw(grey, grey.Rect, grainy, image.Point{}, draw.Src)
	for _, p := range []image.Image{grainy, grey, loadPicture(t, jpegFile(grainy)), grainy.SubImage(image.Rect(301, 7, 800, 600)), grainy.SubImage(image.Rect(0, 0, 803, 9))} {
		if reduce(p, reducingGap*side).Bounds().Dx() != reducingGap*side {
			t.Errorf("a %T was not reduced", p)
		}
		wantAlike(t, Square(p, side), imaging.Resize(p, side, side, imaging.CatmullRom), 1)
	}
}

func TestTransparencyNeverHidesTheContent(t *testing.T) {
	white, black, red := color.NRGBA{255, 255, 255, 255}, color.NRGBA{0, 0, 0, 255}, color.NRGBA{255, 0, 0, 255}
	for ink, background := range map[color.NRGBA]color.NRGBA{black: white, red: white, white: black} {
		logo := imaging.New(400, 400, color.NRGBA{0, 255, 0, 0})
		draw.Draw(logo, image.Rect(100, 100, 300, 300), image.NewUniform(ink), image.Point{}, draw.Src)
		square := Square(logo, 16)
		if corner, middle := square.NRGBAAt(0, 0), square.NRGBAAt(8, 8); corner != background || middle != ink || !square.Opaque() {
			t.Errorf("got %v on %v, want %v on %v", middle, corner, ink, background)
		}
	}
}

func TestFromPixels(t *testing.T) {
	pix := []byte{1, 2, 3, 4, 5, 6, 7, 8}
	for channels, want := range map[int]color.NRGBA{1: {2, 2, 2, 255}, 3: {4, 5, 6, 255}, 4: {5, 6, 7, 8}} {
		picture := loadPicture(t, PNG(must(FromPixels(pix[:2*channels], 1, 2, channels))))
		if got := color.NRGBAModel.Convert(picture.At(0, 1)); got != want {
			t.Errorf("%d channels: got %v, want %v", channels, got, want)
		}
	}
	for size, want := range map[[3]int]string{
		{2, 2, 3}: "take 12 bytes, got 8", {1, 1, 4}: "take 4 bytes, got 8", {2, 2, 2}: "2 channels",
		{0, 2, 4}: "empty", {-1, -2, 4}: "empty", {math.MaxInt, 2, 4}: "too large", {20000, 20000, 3}: "268 megapixels",
	} {
		_, err := FromPixels(pix, size[0], size[1], size[2])
		wantRefusal(t, err, want)
	}
}

func BenchmarkPhoto(b *testing.B) {
	f := must(open(jpegWithEXIF(scene(4032, 3024), exifBlock(le, rotateRight, nil))))
	for b.Loop() {
		Square(must(f.Picture(b.Context())), 224)
	}
}

package media

import (
	"bytes"
	"image"
	"image/png"

	"github.com/cortext/cortext/internal/memory"
)

const (
	maxPixels = 1 << 28 // a 200-megapixel phone, with room to spare
	maxSide   = 1 << 17 // twice what JPEG allows, for long screenshots
)

func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return memory.Invalid("a picture of %dx%d pixels is empty", width, height)
	case width > maxSide || height > maxSide || width > maxPixels/height:
		return memory.Invalid("a picture of %dx%d pixels is too large: the limit is %d megapixels, and %d pixels a side", width, height, maxPixels/1_000_000, maxSide)
	}
	return nil
}

// FromPixels returns the picture whose rows lie in pix, top first and without
// padding. A pixel is 1 byte (grey), 3 (RGB) or 4 (RGBA, not premultiplied).
// The picture may share pix.
func FromPixels(pix []byte, width, height, channels int) (image.Image, error) {
	if channels != 1 && channels != 3 && channels != 4 {
		return nil, memory.Invalid("pixels have %d channels, want 1 (grey), 3 (RGB) or 4 (RGBA)", channels)
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	if want := width * height * channels; len(pix) != want {
		return nil, memory.Invalid("%dx%d pixels of %d channels take %d bytes, got %d", width, height, channels, want, len(pix))
	}
	bounds := image.Rect(0, 0, width, height)
	switch channels {
	case 1:
		return &image.Gray{Pix: pix, Stride: width, Rect: bounds}, nil
	case 4:
		return &image.NRGBA{Pix: pix, Stride: 4 * width, Rect: bounds}, nil
	}
	picture := image.NewNRGBA(bounds)
	for i := range width * height {
		from, to := pix[3*i:3*i+3], picture.Pix[4*i:4*i+4]
		to[0], to[1], to[2], to[3] = from[0], from[1], from[2], 0xff
	}
	return picture, nil
}

// PNG returns a file that holds the picture exactly, or nil if it has no pixels.
func PNG(picture image.Image) []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if encoder.Encode(&file, picture) != nil {
		return nil
	}
	return file.Bytes()
}

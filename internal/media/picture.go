package media

import (
	"context"
	"image"

	"github.com/disintegration/imaging"

	"github.com/cortext/cortext/internal/memory"
)

// Picture decodes the file and turns it upright.
func (f *File) Picture(context.Context) (image.Image, error) {
	picture, err := imaging.Decode(f.content(), imaging.AutoOrientation(true))
	if err != nil {
		return nil, memory.Invalid("%v", err)
	}
	return picture, nil
}

// Square returns the picture stretched to side by side opaque pixels.
func Square(picture image.Image, side int) *image.NRGBA {
	return imaging.Resize(picture, side, side, imaging.CatmullRom)
}

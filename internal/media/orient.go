package media

import (
	"image"
	"image/color"
	"sync"

	"github.com/disintegration/imaging"
)

// An orientation is what must be done to a picture to make it upright, in
// EXIF's numbering.
type orientation int

const (
	flipLeftRight orientation = iota + 2
	rotateHalf
	flipTopBottom
	transpose
	rotateRight
	transverse
	rotateLeft
)

var turns = [...]func(image.Image) *image.NRGBA{
	flipLeftRight: imaging.FlipH,
	rotateHalf:    imaging.Rotate180,
	flipTopBottom: imaging.FlipV,
	transpose:     imaging.Transpose,
	rotateRight:   imaging.Rotate270,
	transverse:    imaging.Transverse,
	rotateLeft:    imaging.Rotate90,
}

// A turned picture is only made upright when a pixel is asked for. [Square]
// asks for none: it shrinks first, and turns what is left.
type turned struct {
	stored      image.Image
	orientation orientation
	upright     func() *image.NRGBA
}

func turn(stored image.Image, o orientation) image.Image {
	if o < flipLeftRight || o > rotateLeft {
		return stored
	}
	return &turned{stored, o, sync.OnceValue(func() *image.NRGBA { return turns[o](stored) })}
}

func (t *turned) ColorModel() color.Model { return color.NRGBAModel }
func (t *turned) At(x, y int) color.Color { return t.upright().At(x, y) }

func (t *turned) Bounds() image.Rectangle {
	size := t.stored.Bounds().Size()
	if t.orientation >= transpose {
		size.X, size.Y = size.Y, size.X
	}
	return image.Rectangle{Max: size}
}

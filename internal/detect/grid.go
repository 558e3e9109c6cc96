package detect

import (
	"image"
	"image/color"
)

// A picture is summed up in a grid of cells, each the mean of a few pixels, so
// the cost does not depend on its size.
const (
	gridColumns, gridRows = 32, 24
	cellPixels            = 16
)

type cell struct {
	luma      float32 // from 0 to 255
	blue, red float32 // chromas, around 0
	contrast  float32 // between the brightest pixel and the darkest
}

type grid [gridRows][gridColumns]cell

// sample fills g from a picture that is not empty. No two pixels of a cell share
// a row or column, so an edge that trembles changes only one of them.
func (g *grid) sample(picture image.Image) {
	const stagger = 7 // shares no factor with cellPixels
	bounds, at := picture.Bounds(), pixelReader(picture)
	place := func(step, steps, length int) int { return int(int64(2*step+1) * int64(length) / int64(2*steps)) }
	for row := range g {
		var sums [gridColumns]struct {
			luma, blue, red int
			bright, dark    uint8 // dark counts down from white
		}
		for i := range cellPixels {
			y := bounds.Min.Y + place(row*cellPixels+i, gridRows*cellPixels, bounds.Dy())
			for column := range sums {
				x := bounds.Min.X + place(column*cellPixels+i*stagger%cellPixels, gridColumns*cellPixels, bounds.Dx())
				luma, blue, red := at(x, y)
				sum := &sums[column]
				sum.luma += int(luma)
				sum.blue += int(blue)
				sum.red += int(red)
				sum.bright, sum.dark = max(sum.bright, luma), max(sum.dark, 255-luma)
			}
		}
		for column, sum := range sums {
			g[row][column] = cell{
				luma: float32(sum.luma) / cellPixels, blue: float32(sum.blue)/cellPixels - 128, red: float32(sum.red)/cellPixels - 128,
				contrast: float32(sum.bright - (255 - sum.dark)),
			}
		}
	}
}

// pixelReader returns a reader that allocates nothing for the usual kinds of picture.
func pixelReader(picture image.Image) func(x, y int) (luma, blue, red uint8) {
	packed := func(pix []uint8, stride int, origin image.Point) func(x, y int) (uint8, uint8, uint8) {
		return func(x, y int) (uint8, uint8, uint8) {
			rgb := pix[(y-origin.Y)*stride+(x-origin.X)*4:]
			return color.RGBToYCbCr(rgb[0], rgb[1], rgb[2])
		}
	}
	switch p := picture.(type) {
	case *image.YCbCr:
		return func(x, y int) (uint8, uint8, uint8) {
			c := p.COffset(x, y)
			return p.Y[p.YOffset(x, y)], p.Cb[c], p.Cr[c]
		}
	case *image.RGBA:
		return packed(p.Pix, p.Stride, p.Rect.Min)
	case *image.NRGBA:
		return packed(p.Pix, p.Stride, p.Rect.Min)
	}
	return func(x, y int) (uint8, uint8, uint8) {
		r, g, b, _ := picture.At(x, y).RGBA()
		return color.RGBToYCbCr(uint8(r>>8), uint8(g>>8), uint8(b>>8))
	}
}

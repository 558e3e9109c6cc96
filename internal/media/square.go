package media

import (
	"image"

	"github.com/disintegration/imaging"
)

// Square returns the picture stretched to side by side opaque pixels, as
// Pillow's bicubic filter does. Transparency shows white, or black where the
// content is itself white.
func Square(picture image.Image, side int) *image.NRGBA {
	if t, ok := picture.(*turned); ok {
		return turns[t.orientation](Square(t.stored, side))
	}
	square := imaging.Resize(reduce(picture, reducingGap*side), side, side, imaging.CatmullRom)
	flatten(square)
	return square
}

// reducingGap is how many pixels a side, for each of the result, are left by
// the cheap averaging that comes before the bicubic filter.
const reducingGap = 4

// reduce averages a large picture down to side pixels each way, in its own
// colour space. Small pictures and rare kinds are returned as they are.
func reduce(picture image.Image, side int) image.Image {
	from := picture.Bounds()
	size := from.Size()
	to := image.Rect(0, 0, min(size.X, side), min(size.Y, side))
	if size.X*size.Y <= 2*to.Dx()*to.Dy() {
		return picture
	}
	switch p := picture.(type) {
	case *image.YCbCr:
		// Chroma is addressed from the origin, so only whole pictures are easy.
		if from.Min == (image.Point{}) {
			chroma := chromaSize(p)
			small := &image.YCbCr{YStride: to.Dx(), CStride: to.Dx(), SubsampleRatio: image.YCbCrSubsampleRatio444, Rect: to}
			small.Y = plane{p.Y, p.YStride, 1, size}.average(to.Max)
			small.Cb = plane{p.Cb, p.CStride, 1, chroma}.average(to.Max)
			small.Cr = plane{p.Cr, p.CStride, 1, chroma}.average(to.Max)
			return small
		}
	case *image.Gray:
		return &image.Gray{Pix: plane{p.Pix, p.Stride, 1, size}.average(to.Max), Stride: to.Dx(), Rect: to}
	case *image.RGBA:
		return &image.RGBA{Pix: plane{p.Pix, p.Stride, 4, size}.average(to.Max), Stride: 4 * to.Dx(), Rect: to}
	case *image.NRGBA:
		if p.Opaque() { // otherwise invisible colours would bleed
			return reduce((*image.RGBA)(p), side)
		}
	}
	return picture
}

func chromaSize(p *image.YCbCr) image.Point {
	last := p.Rect.Max.Sub(image.Pt(1, 1))
	return image.Pt(p.COffset(last.X, 0)+1, p.COffset(0, last.Y)/p.CStride+1)
}

type plane struct {
	pix              []byte
	stride, channels int
	size             image.Point
}

// average returns the plane at another size, each pixel the mean of the area that it covers.
func (p plane) average(to image.Point) []byte {
	out := make([]byte, 0, to.X*to.Y*p.channels)
	sums := make([]uint32, p.size.X*p.channels) // down each column
	columns, area := spans(p.size.X, to.X), float32(p.size.X)*float32(p.size.Y)
	for _, rows := range spans(p.size.Y, to.Y) {
		clear(sums)
		for y, weight := range rows.weights {
			for x, level := range p.pix[(rows.first+y)*p.stride:][:len(sums)] {
				sums[x] += weight * uint32(level)
			}
		}
		for _, column := range columns {
			for channel := range p.channels {
				var sum int64
				for x, weight := range column.weights {
					sum += int64(weight) * int64(sums[(column.first+x)*p.channels+channel])
				}
				out = append(out, byte(float32(sum)/area+0.5))
			}
		}
	}
	return out
}

// A span is the pixels that one pixel of the result overlaps, and by how much.
type span struct {
	first   int
	weights []uint32 // they add up to the length of the whole source
}

func spans(from, to int) []span {
	all := make([]span, to)
	for i := range all {
		start, end := i*from, (i+1)*from // a source pixel is to units wide
		all[i].first = start / to
		for pixel := all[i].first; pixel*to < end; pixel++ {
			all[i].weights = append(all[i].weights, uint32(min(end, (pixel+1)*to)-max(start, pixel*to)))
		}
	}
	return all
}

// faint is the mean distance from white, of 255, below which content would be lost on white.
const faint = 24

// flatten makes the picture opaque.
func flatten(p *image.NRGBA) {
	var cover, ink int
	for i := 0; i < len(p.Pix); i += 4 {
		alpha := int(p.Pix[i+3])
		cover += alpha
		ink += alpha * int(255-min(p.Pix[i], p.Pix[i+1], p.Pix[i+2]))
	}
	background := 255
	if ink < faint*cover {
		background = 0
	}
	for i := 0; i < len(p.Pix); i += 4 {
		alpha := int(p.Pix[i+3])
		for c := i; c < i+3; c++ {
			p.Pix[c] = byte((int(p.Pix[c])*alpha + background*(255-alpha) + 127) / 255)
		}
		p.Pix[i+3] = 255
	}
}

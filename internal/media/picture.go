package media

import (
	"bufio"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"

	"github.com/cortext/cortext/internal/memory"
)

// Picture decodes the file, or the first frame of an animation, upright.
func (f *File) Picture(ctx context.Context) (image.Image, error) {
	if f.format.picture == nil {
		return nil, memory.Invalid("the file is %s audio, not a picture", f.format.name)
	}
	return decode(ctx, f.format.name, func() (image.Image, error) {
		picture, err := f.format.picture(ctx, f.content(ctx))
		if err != nil {
			return nil, err
		}
		if err := checkSize(picture.Bounds().Dx(), picture.Bounds().Dy()); err != nil {
			return nil, err
		}
		if p, ok := picture.(*image.Paletted); ok {
			// An index past the palette would panic in a goroutine of the resizer.
			for len(p.Palette) < 256 {
				p.Palette = append(p.Palette, color.Black)
			}
		}
		return turn(picture, f.orientation), nil
	})
}

// The most pixels that a byte of each format can describe.
const (
	jpegDensity = 8 * 64   // a bit for each block
	pngDensity  = 8 * 1032 // a bit for each pixel, at deflate's best
	gifDensity  = 4096     // the longest code
	bmpDensity  = 8
	tiffDensity = 1 << 16 // a bit for each blank row of a fax
	anyDensity  = maxPixels
)

// A codec is a decoder in the manner of the standard library's. These allocate
// whatever a header asks for, so the header is checked first.
type codec struct {
	config  func(io.Reader) (image.Config, error)
	decode  func(io.Reader) (image.Image, error)
	density int64
}

func (c codec) read(_ context.Context, r *io.SectionReader) (image.Image, error) {
	config, err := c.config(buffered(r))
	if err != nil {
		return nil, err
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	if int64(config.Width*config.Height)/c.density > r.Size() {
		return nil, errTruncated
	}
	return c.decode(buffered(r))
}

// buffered reads r from its start. It keeps ReadAt, without which the TIFF
// decoder would hold the whole file in memory.
func buffered(r *io.SectionReader) io.Reader {
	return struct {
		*bufio.Reader
		io.ReaderAt
	}{bufio.NewReaderSize(rest(r, 0), 64<<10), r}
}

func jpegTags(r *io.SectionReader) tags {
	const app1, startOfScan = "\xe1", 0xda
	segment := func(head []byte, _ int64) frame {
		switch {
		case head[0] != 0xff || head[1] == startOfScan:
			return frame{}
		case head[1] == 0xff: // a fill byte
			return frame{header: 1}
		}
		return frame{name: string(head[1:2]), header: 4, body: int64(be.Uint16(head[2:])) - 2}
	}
	for c := range chunks(r, 2, segment) {
		if c.name != app1 {
			continue
		}
		if head, _ := peek(c.body, int64(len(exifPrefix))); string(head) == exifPrefix {
			return exifTags(c.body)
		}
	}
	return tags{}
}

const pngSignature = 8

func pngChunk(head []byte, _ int64) frame {
	return frame{name: string(head[4:8]), header: 8, body: int64(be.Uint32(head)), trailer: 4}
}

func pngTags(r *io.SectionReader) tags {
	return exifChunk(chunks(r, pngSignature, pngChunk), "eXIf")
}

func decodePNG(ctx context.Context, r *io.SectionReader) (image.Image, error) {
	if _, err := find(chunks(r, pngSignature, pngChunk), "IEND"); err != nil {
		return nil, err
	}
	return codec{png.DecodeConfig, png.Decode, pngDensity}.read(ctx, r)
}

func decodeGIF(ctx context.Context, r *io.SectionReader) (image.Image, error) {
	if err := skimGIF(bufio.NewReader(rest(r, 0))); err != nil {
		return nil, err
	}
	first, err := codec{gif.DecodeConfig, gif.Decode, gifDensity}.read(ctx, r)
	if err != nil {
		return nil, err
	}
	screen, err := gif.DecodeConfig(buffered(r))
	return onScreen(first, first.Bounds().Min, screen), err
}

// onScreen places a frame of an animation, which may leave out transparent margins.
func onScreen(part image.Image, corner image.Point, screen image.Config) image.Image {
	whole := image.Rect(0, 0, screen.Width, screen.Height)
	if part.Bounds() == whole {
		return part
	}
	canvas := image.NewNRGBA(whole)
	draw.Draw(canvas, whole.Add(corner), part, part.Bounds().Min, draw.Src)
	return canvas
}

// skimGIF reads as far as the trailer, since the decoder stops after one frame.
func skimGIF(r *bufio.Reader) (err error) {
	last := func(size int) (b byte) { // of the next size bytes
		if err == nil {
			_, _ = r.Discard(size - 1) // ReadByte fails too
			b, err = r.ReadByte()
		}
		return b
	}
	palette := func(flags byte) int { return int(flags>>7) * 3 << (flags&7 + 1) }
	last(2 + palette(last(11)))
	for {
		switch last(1) {
		case '!': // an extension and its label
			last(1)
		case ',': // a frame and its code size
			last(palette(last(9)) + 1)
		default:
			return err
		}
		for size := last(1); size > 0; {
			size = last(int(size) + 1)
		}
	}
}

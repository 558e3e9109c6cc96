package media

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/disintegration/imaging"
)

// ffmpeg has long decoded HEVC and AV1, but many installed versions cannot read
// the HEIF container. So that is taken apart here, and ffmpeg gets its tiles as
// the frames of a bare video stream.
const (
	hevcStream demuxer = "hevc"
	av1Stream  demuxer = "obu"
)

// heifTags leaves EXIF's orientation out: it only repeats the picture's own properties.
func heifTags(r *io.SectionReader) tags {
	h, err := readHEIF(r)
	if err != nil || h.exif == nil || len(h.exif.extents) == 0 {
		return tags{}
	}
	block := h.exif.extents[0]
	skip := fieldsOf(section(block, 0, 4)).int(4)
	return tags{time: exifTags(rest(block, 4+int64(skip))).time}
}

func decodeHEIF(ctx context.Context, r *io.SectionReader) (image.Image, error) {
	h, err := readHEIF(r)
	if err != nil {
		return nil, err
	}
	// Tiles may share data, but not so much as to fill memory.
	limit := 2*r.Size() + 16<<20
	canvas, err := decodeItem(ctx, h.primary, limit)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(h.primary.auxiliaries, isAlpha); i >= 0 {
		alpha, err := decodeItem(ctx, h.primary.auxiliaries[i], limit)
		if err != nil {
			return nil, err
		}
		if alpha.Rect != canvas.Rect {
			alpha = imaging.Resize(alpha, canvas.Rect.Dx(), canvas.Rect.Dy(), imaging.Linear)
		}
		for at := 0; at < len(canvas.Pix); at += 4 {
			canvas.Pix[at+3] = alpha.Pix[at]
		}
	}
	return present(h.primary, canvas), nil
}

func isAlpha(it *item) bool {
	urn := it.property("auxC").data
	return bytes.Contains(urn, []byte("auxiliary:alpha\x00")) || bytes.Contains(urn, []byte("hevc:2015:auxid:1\x00"))
}

func decodeItem(ctx context.Context, it *item, limit int64) (*image.NRGBA, error) {
	g, err := gridOf(it)
	if err != nil {
		return nil, err
	}
	kind, stream, err := g.stream(limit)
	if err != nil {
		return nil, err
	}
	filter := fmt.Sprintf("scale=%d:%d:flags=bicubic+accurate_rnd+full_chroma_int%s",
		g.tile.X, g.tile.Y, cmp.Or(colourOptions(it), colourOptions(g.tiles[0])))
	p, err := kind.start(ctx, bytes.NewReader(stream), "-filter:v", filter, "-pix_fmt", "rgba", "-f", "rawvideo")
	if err != nil {
		return nil, err
	}
	defer p.stop()
	return g.assemble(p)
}

// maxTiles covers the largest picture with tiles of 256 pixels; phones use 512.
const maxTiles = 4096

// A grid is a picture cut into tiles of one size, which may overhang its right and bottom.
type grid struct {
	size, tile image.Point
	columns    int
	tiles      []*item
}

func gridOf(picture *item) (grid, error) {
	g, rows := grid{columns: 1, tiles: []*item{picture}}, 1
	if picture.kind == "grid" {
		f := picture.read(maxFields)
		width := 2 << (f.int(2) & 1)
		rows, g.columns = f.int(1)+1, f.int(1)+1
		g.size, g.tiles = image.Pt(f.int(width), f.int(width)), picture.tiles
		if f.err != nil {
			return grid{}, f.err
		}
		if len(g.tiles) != rows*g.columns || len(g.tiles) > maxTiles {
			return grid{}, fmt.Errorf("a grid of %dx%d has %d tiles, of %d at most", g.columns, rows, len(g.tiles), maxTiles)
		}
	}
	f := g.tiles[0].property("ispe")
	f.int(4) // version and flags
	g.tile = image.Pt(f.int(4), f.int(4))
	g.size = cmp.Or(g.size, g.tile)
	covered := image.Pt(g.columns*g.tile.X, rows*g.tile.Y)
	if err := cmp.Or(f.err, checkSize(g.size.X, g.size.Y), checkSize(covered.X, covered.Y)); err != nil {
		return grid{}, err
	}
	if g.size.X > covered.X || g.size.Y > covered.Y {
		return grid{}, errors.New("its tiles do not cover it")
	}
	return g, nil
}

// stream joins the tiles into a video of about limit bytes at most.
func (g grid) stream(limit int64) (kind demuxer, stream []byte, err error) {
	for _, tile := range g.tiles {
		data := tile.read(limit - int64(len(stream)))
		switch {
		case data.err != nil:
			err = data.err
		case len(data.data) == 0:
			err = errTruncated
		case tile.kind == "hvc1" && kind != av1Stream:
			kind = hevcStream
			stream, err = appendHEVC(stream, tile.property("hvcC"), data)
		case tile.kind == "av01" && kind != hevcStream:
			const temporalDelimiter = "\x12\x00"
			kind, stream = av1Stream, append(append(stream, temporalDelimiter...), data.data...)
		default:
			err = fmt.Errorf("pictures coded as %q are not supported", tile.kind)
		}
		if err != nil {
			return "", nil, err
		}
	}
	return kind, stream, nil
}

// appendHEVC appends a picture as a sequence of its own: its parameter sets,
// then its data, each unit after a start code in place of its length.
func appendHEVC(stream []byte, config, data *fields) ([]byte, error) {
	const startCode, endOfSequence = "\x00\x00\x00\x01", "\x48\x01"
	config.bytes(21) // profile, level and sampling, which the parameter sets repeat
	lengthSize := config.int(1)&3 + 1
	for range config.times(config.int(1)) {
		config.int(1) // the type of the units
		for range config.times(config.int(2)) {
			stream = append(append(stream, startCode...), config.bytes(config.int(2))...)
		}
	}
	for len(data.data) > 0 && data.err == nil {
		stream = append(append(stream, startCode...), data.bytes(data.int(lengthSize))...)
	}
	return append(stream, startCode+endOfSequence...), cmp.Or(config.err, data.err)
}

// colourOptions tells ffmpeg's scaler how the item's colours are coded, if the
// container says so. Otherwise the video stream does.
func colourOptions(it *item) string {
	for _, property := range it.properties {
		if property.name != "colr" {
			continue
		}
		if f := fieldsOf(property.body); string(f.bytes(4)) == "nclx" {
			f.int(4) // primaries and transfer
			matrix := cmp.Or(map[int]string{1: "bt709", 9: "bt2020", 10: "bt2020"}[f.int(2)], "bt601")
			return ":in_color_matrix=" + matrix + ":in_range=" + [...]string{"limited", "full"}[f.int(1)>>7]
		}
	}
	return ""
}

// assemble reads the tiles' RGBA pixels into place.
func (g grid) assemble(pixels *process) (*image.NRGBA, error) {
	var canvas *image.NRGBA
	row := make([]byte, 4*g.tile.X)
	for i := range g.tiles {
		left, top := i%g.columns*g.tile.X, i/g.columns*g.tile.Y
		for y := top; y < top+g.tile.Y; y++ {
			if _, err := io.ReadFull(pixels, row); err != nil {
				return nil, err
			}
			if canvas == nil { // only now is there more to go on than a header
				canvas = image.NewNRGBA(image.Rectangle{Max: g.size})
			}
			if left < g.size.X && y < g.size.Y {
				copy(canvas.Pix[canvas.PixOffset(left, y):canvas.PixOffset(g.size.X, y)], row)
			}
		}
	}
	_, err := pixels.Read(row) // a failure comes last
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return canvas, nil
}

// present crops, rotates and mirrors, in the order that the standard fixes.
func present(it *item, canvas *image.NRGBA) image.Image {
	var picture image.Image = canvas
	f := it.property("clap")
	fraction := func() float64 { return float64(int32(f.int(4))) / float64(max(f.int(4), 1)) }
	if width, height, dx, dy := fraction(), fraction(), fraction(), fraction(); f.err == nil {
		corner := image.Pt(int(dx+(float64(canvas.Rect.Dx())-width)/2), int(dy+(float64(canvas.Rect.Dy())-height)/2))
		picture = canvas.SubImage(image.Rect(0, 0, int(width), int(height)).Add(corner))
	}
	picture = turn(picture, [...]orientation{0, rotateLeft, rotateHalf, rotateRight}[it.property("irot").int(1)&3])
	if f := it.property("imir"); f.err == nil {
		picture = turn(picture, [...]orientation{flipTopBottom, flipLeftRight}[f.int(1)&1])
	}
	return picture
}

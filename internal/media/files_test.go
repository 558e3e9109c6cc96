package media

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"io"
	"math"
	"slices"

	"github.com/mewkiz/flac"
	flacframe "github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// scene is a smooth picture with no symmetry, in which black and white both occur.
func scene(width, height int) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			u, v := float64(x)/float64(width), float64(y)/float64(height)
			p.SetNRGBA(x, y, color.NRGBA{byte(255 * u), byte(255 * v), byte(127.5 - 127.5*math.Cos(9*u*v)), 255})
		}
	}
	return p
}

func tone(hertz float64, rate, length int) []float32 {
	samples := make([]float32, length)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return samples
}

func written(write func(io.Writer) error) []byte {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func pack(order binary.ByteOrder, values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		data = must(binary.Append(data, order, value))
	}
	return data
}

func jpegFile(p image.Image) []byte {
	return written(func(w io.Writer) error { return jpeg.Encode(w, p, &jpeg.Options{Quality: 95}) })
}

func pictureFiles(p image.Image) map[string][]byte {
	first, second := image.NewPaletted(p.Bounds(), palette.Plan9), image.NewPaletted(p.Bounds(), palette.WebSafe)
	draw.Draw(first, first.Rect, p, image.Point{}, draw.Src)
	return map[string][]byte{
		"jpeg": jpegFile(p),
		"png":  PNG(p),
		"bmp":  written(func(w io.Writer) error { return bmp.Encode(w, p) }),
		"tiff": written(func(w io.Writer) error { return tiff.Encode(w, p, nil) }),
		"gif": written(func(w io.Writer) error {
			return gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{first, second}, Delay: []int{1, 1}})
		}),
	}
}

// exifBlock puts the orientation in the first directory and the texts in the second.
func exifBlock(order binary.ByteOrder, o orientation, texts map[uint16]string) []byte {
	const second = 8 + 2 + 2*exifEntrySize + 4
	block := pack(order, map[binary.ByteOrder]string{le: "II", be: "MM"}[order], uint16(42), uint32(8), uint16(2),
		uint16(exifOrientation), uint16(3), uint32(1), uint16(o), uint16(0),
		uint16(exifDirectory), uint16(4), uint32(1), uint32(second), uint32(0), uint16(len(texts)))
	values := make([]byte, 4)
	for tag, text := range texts {
		block = append(block, pack(order, tag, uint16(2), uint32(len(text)+1), uint32(second+2+len(texts)*exifEntrySize+len(values)))...)
		values = append(values, text+"\x00"...)
	}
	return append(block, values...)
}

func jpegWithEXIF(p image.Image, block []byte) []byte {
	return slices.Insert(jpegFile(p), 2, pack(be, "\xff\xe1", uint16(len(block)+8), exifPrefix, block)...)
}

func pngPart(name string, body []byte) []byte {
	return pack(be, uint32(len(body)), name, body, crc32.ChecksumIEEE(append([]byte(name), body...)))
}

func resizedPNG(file []byte, width, height uint32) []byte {
	return patched(file, pngSignature, string(pngPart("IHDR", pack(be, width, height, file[24:29]))))
}

func riff(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return pack(le, name, uint32(len(body)), body, make([]byte, len(body)&1))
}

func box(name string, values ...any) []byte {
	body := pack(be, values...)
	return pack(be, uint32(len(body)+8), name, body)
}

// mp4File has the outline of a recording, and no sound.
func mp4File(handler string, created uint32) []byte {
	table := box("minf", box("stbl", box("stco", uint32(0), uint32(1), uint32(28))))
	return slices.Concat(box("ftyp", "mp42", uint32(0), "isom"), box("mdat", "data"),
		box("moov", box("mvhd", uint32(0), created), box("trak", box("mdia", box("hdlr", uint64(0), handler), table))))
}

// heifFile lays HEVC tiles out as an iPhone does: under a grid, whose own data is inline.
func heifFile(size, tile image.Point, config []byte, tiles [][]byte, transforms ...[]byte) []byte {
	const flags, version1, version2 = uint32(0), uint32(1 << 24), uint32(2 << 24)
	file, count := box("ftyp", "heic", flags, "mif1"), uint16(len(tiles)+1)
	grid := pack(be, uint16(0), byte((size.Y-1)/tile.Y), byte((size.X-1)/tile.X), uint16(size.X), uint16(size.Y))
	kinds := box("infe", version2, uint16(1), uint16(0), "grid")
	extents := pack(be, []uint16{1, 1, 0, 1}, uint32(0), uint32(len(grid)))
	uses := pack(be, uint16(1), byte(len(transforms)))
	for i := range transforms {
		uses = append(uses, byte(0x83+i))
	}
	var ids []uint16
	var data []byte
	for i, coded := range tiles {
		id := uint16(i + 2)
		kinds = append(kinds, box("infe", version2, id, uint16(0), "hvc1")...)
		extents = append(extents, pack(be, []uint16{id, 0, 0, 1}, uint32(len(file)+8+len(data)), uint32(len(coded)))...)
		uses = append(uses, pack(be, id, "\x02\x81\x02")...)
		ids, data = append(ids, id), append(data, coded...)
	}
	properties := box("ipco", box("hvcC", config), box("ispe", flags, uint32(tile.X), uint32(tile.Y)), slices.Concat(transforms...))
	return slices.Concat(file, box("mdat", data), box("meta", flags,
		box("pitm", flags, uint16(1)), box("iinf", flags, count, kinds), box("iref", flags, box("dimg", uint16(1), count-1, ids)),
		box("iprp", properties, box("ipma", flags, uint32(count), uses)), box("idat", grid), box("iloc", version1, "\x44\x00", count, extents)))
}

func flacFile(samples []float32, rate uint32) []byte {
	const blockSize = 1000
	return written(func(w io.Writer) error {
		encoder := must(flac.NewEncoder(w, &meta.StreamInfo{BlockSizeMin: blockSize, BlockSizeMax: blockSize, SampleRate: rate, NChannels: 1, BitsPerSample: 16, NSamples: uint64(len(samples))}))
		for block := range slices.Chunk(samples, blockSize) {
			subframe := &flacframe.Subframe{SubHeader: flacframe.SubHeader{Pred: flacframe.PredVerbatim}, NSamples: len(block)}
			for _, sample := range block {
				subframe.Samples = append(subframe.Samples, int32(sample*(1<<15)))
			}
			header := flacframe.Header{HasFixedBlockSize: true, BlockSize: uint16(len(block)), SampleRate: rate, BitsPerSample: 16}
			if err := encoder.WriteFrame(&flacframe.Frame{Header: header, Subframes: []*flacframe.Subframe{subframe}}); err != nil {
				return err
			}
		}
		return encoder.Close()
	})
}

// silentMP3 has mono frames of 96 bytes and 1,152 samples at 48 kHz.
func silentMP3(frames int) []byte {
	return bytes.Repeat(append([]byte("\xff\xfb\x14\xc0"), make([]byte, 92)...), frames)
}

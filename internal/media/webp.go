package media

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"io"
	"math"
	"slices"

	"golang.org/x/image/webp"
)

const riffHeader = 12

func riffChunk(head []byte, _ int64) frame {
	size := int64(le.Uint32(head[4:]))
	return frame{name: string(head[:4]), header: 8, body: size, trailer: size & 1}
}

func webpTags(r *io.SectionReader) tags {
	return exifChunk(chunks(r, riffHeader, riffChunk), "EXIF")
}

func decodeWebP(ctx context.Context, r *io.SectionReader) (image.Image, error) {
	if _, err := find(chunks(r, 0, riffChunk), "RIFF"); err != nil {
		return nil, err
	}
	first, err := find(chunks(r, riffHeader, riffChunk), "ANMF")
	if err != nil {
		return decodeStillWebP(ctx, r)
	}
	screen, err := webp.DecodeConfig(buffered(r))
	if err != nil {
		return nil, err
	}
	if err := checkSize(screen.Width, screen.Height); err != nil {
		return nil, err
	}
	still, corner, err := extractFrame(first)
	if err != nil {
		return nil, err
	}
	picture, err := decodeStillWebP(ctx, still)
	if err != nil {
		return nil, err
	}
	return onScreen(picture, corner, screen), nil
}

func decodeStillWebP(ctx context.Context, r *io.SectionReader) (image.Image, error) {
	picture, err := codec{webp.DecodeConfig, webp.Decode, anyDensity}.read(ctx, r)
	switch p := picture.(type) {
	case *image.YCbCr:
		expandRange(p)
	case *image.NYCbCrA:
		expandRange(&p.YCbCr)
	}
	return picture, err
}

// extractFrame makes a file of one frame, since the decoder reads no animations.
func extractFrame(animated *io.SectionReader) (still *io.SectionReader, corner image.Point, err error) {
	const frameHeader, alphaFlag = 16, 0x10
	data, err := peek(animated, animated.Size())
	if err != nil || len(data) < frameHeader {
		return nil, corner, cmp.Or(err, errTruncated)
	}
	corner = image.Pt(int(le.Uint32(data)&0xffffff), int(le.Uint32(data[3:])&0xffffff)).Mul(2)
	size, content, flags := data[6:12], data[frameHeader:], []byte{0, 0, 0, 0}
	if bytes.HasPrefix(content, []byte("ALPH")) {
		flags[0] = alphaFlag
	}
	file := slices.Concat([]byte("RIFF....WEBPVP8X\x0a\x00\x00\x00"), flags, size, content)
	le.PutUint32(file[4:], uint32(len(file)-8))
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), corner, nil
}

// expandRange converts lossy WebP's video levels, 16..235, to the full range
// that image.YCbCr assumes. Without it the picture is washed out.
func expandRange(p *image.YCbCr) {
	stretch := func(plane []byte, from, to, gain float64) {
		var table [256]byte
		for level := range table {
			table[level] = byte(min(max(math.Round((float64(level)-from)*gain+to), 0), 255))
		}
		for i, level := range plane {
			plane[i] = table[level]
		}
	}
	stretch(p.Y, 16, 0, 255.0/219)
	stretch(p.Cb, 128, 128, 255.0/224)
	stretch(p.Cr, 128, 128, 255.0/224)
}

package media

import (
	"bytes"
	"context"
	"io"
	"slices"
)

// ffmpeg takes a truncated Ogg or AIFF file for a short one, so their lengths are checked here.

const oggHeader = 27

func decodeOgg(ctx context.Context, r *io.SectionReader) (track, error) {
	page := func(head []byte, left int64) frame {
		if n := min(left, 4); string(head[:n]) != "OggS"[:n] {
			return frame{}
		}
		sizes := head[oggHeader:][:head[oggHeader-1]]
		f := frame{header: int64(oggHeader + len(sizes))}
		for _, size := range sizes {
			f.body += int64(size)
		}
		return f
	}
	if err := complete(chunks(r, 0, page)); err != nil {
		return track{}, err
	}
	return demuxer("ogg").decode(ctx, r)
}

func oggName(head []byte) string {
	switch {
	case bytes.Contains(head, []byte("OpusHead")):
		return "Ogg Opus"
	case bytes.Contains(head, []byte("\x01vorbis")):
		return "Ogg Vorbis"
	}
	return "Ogg"
}

func decodeAIFF(ctx context.Context, r *io.SectionReader) (track, error) {
	form := func(head []byte, _ int64) frame {
		return frame{name: string(head[:4]), header: 8, body: int64(be.Uint32(head[4:]))}
	}
	if _, err := find(chunks(r, 0, form), "FORM"); err != nil {
		return track{}, err
	}
	return demuxer("aiff").decode(ctx, r)
}

// matroskaHasVideo looks for the name of a video codec in the list of tracks.
func matroskaHasVideo(head []byte) bool {
	return slices.ContainsFunc([]string{"V_VP8", "V_VP9", "V_AV1", "V_MPEG", "V_MJPEG", "V_FFV1", "V_THEORA", "V_MS/"},
		func(codec string) bool { return bytes.Contains(head, []byte(codec)) })
}

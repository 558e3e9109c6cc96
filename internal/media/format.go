package media

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/cortext/cortext/internal/memory"
)

// A format has one of picture and audio.
type format struct {
	name, mime string
	picture    func(context.Context, *io.SectionReader) (image.Image, error)
	audio      func(context.Context, *io.SectionReader) (track, error)
	// tags, if set, finds what it can: damaged metadata spoils no file.
	tags func(*io.SectionReader) tags
}

// formatOf returns the format for a sniffed type, or the zero format if it is
// not one that can be read. Containers that hold video are not.
func formatOf(mime string, head []byte, r *io.SectionReader) format {
	switch mime {
	case "image/jpeg":
		return format{name: "JPEG", mime: mime, picture: codec{jpeg.DecodeConfig, jpeg.Decode, jpegDensity}.read, tags: jpegTags}
	case "image/png", "image/apng":
		return format{name: "PNG", mime: "image/png", picture: decodePNG, tags: pngTags}
	case "image/gif":
		return format{name: "GIF", mime: mime, picture: decodeGIF}
	case "image/webp":
		return format{name: "WebP", mime: mime, picture: decodeWebP, tags: webpTags}
	case "image/bmp":
		return format{name: "BMP", mime: mime, picture: codec{bmp.DecodeConfig, bmp.Decode, bmpDensity}.read}
	case "image/tiff":
		return format{name: "TIFF", mime: mime, picture: codec{tiff.DecodeConfig, tiff.Decode, tiffDensity}.read, tags: exifTags}
	case "image/heic", "image/heif", "image/heic-sequence", "image/heif-sequence":
		return format{name: "HEIC", mime: "image/heic", picture: decodeHEIF, tags: heifTags}
	case "image/avif":
		return format{name: "AVIF", mime: mime, picture: decodeHEIF, tags: heifTags}
	case "audio/wav":
		return format{name: "WAV", mime: mime, audio: decodeWAV, tags: wavTags}
	case "audio/flac":
		return format{name: "FLAC", mime: mime, audio: decodeFLAC}
	case "audio/mpeg":
		return format{name: "MP3", mime: mime, audio: decodeMP3}
	case "audio/ogg":
		return format{name: oggName(head), mime: mime, audio: decodeOgg}
	case "audio/aiff":
		return format{name: "AIFF", mime: mime, audio: decodeAIFF}
	case "audio/aac":
		return format{name: "AAC", mime: mime, audio: demuxer("aac").decode}
	case "audio/amr":
		return format{name: "AMR", mime: mime, audio: demuxer("amr").decode}
	case "video/webm", "video/matroska":
		if !matroskaHasVideo(head) {
			return format{name: "WebM", mime: strings.Replace(mime, "video", "audio", 1), audio: demuxer("matroska").decode}
		}
	case "audio/mp4", "audio/x-m4a", "video/mp4", "video/3gpp", "video/3gpp2":
		if strings.HasPrefix(mime, "audio/") || !mp4HasVideo(r) {
			return format{name: "M4A", mime: "audio/mp4", audio: decodeMP4, tags: mp4Tags}
		}
	}
	return format{}
}

// headSize holds every signature, and a Matroska file's list of tracks.
const headSize = 8 << 10

// detect returns the file's format, and the file less any ID3 tags at its
// start, which taggers put before other audio than MP3 too.
func detect(r *io.SectionReader) (format, *io.SectionReader, error) {
	head, err := peek(r, headSize)
	if err != nil {
		return format{}, nil, err
	}
	mime := sniff(head)
	if mime == "audio/mpeg" && bytes.HasPrefix(head, []byte("ID3")) {
		if r, err = skipID3(r); err != nil {
			return format{}, nil, err
		}
		if head, err = peek(r, headSize); err != nil {
			return format{}, nil, err
		}
		if inner := sniff(head); strings.HasPrefix(inner, "audio/") {
			mime = inner
		}
	}
	if found := formatOf(mime, head, r); found.name != "" {
		return found, r, nil
	}
	switch family, _, _ := strings.Cut(mime, "/"); {
	case family == "image":
		err = memory.Invalid("pictures of type %s cannot be read: convert the file to JPEG or PNG", mime)
	case family == "audio":
		err = memory.Invalid("audio of type %s cannot be read: convert the file to WAV or FLAC", mime)
	case family == "video":
		err = memory.Invalid("the file is a video (%s), not a picture or audio", mime)
	case mime == "application/octet-stream":
		err = memory.Invalid("the file is not a picture or audio of any known format")
	default:
		err = memory.Invalid("the file is %s, not a picture or audio", mime)
	}
	return format{}, nil, err
}

func sniff(head []byte) string {
	if len(head) >= 12 {
		switch string(head[:4]) + string(head[8:12]) { // variants that the library lacks
		case "RF64WAVE":
			return "audio/wav"
		case "FORMAIFC":
			return "audio/aiff"
		}
	}
	mime, _, _ := strings.Cut(mimetype.Detect(head).String(), ";")
	return mime
}

package server

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/disintegration/imaging"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/media"
	"github.com/cortext/cortext/internal/wire"
)

// harmless are the types that a browser may show. An import can give an original any other, SVG and HTML among them.
var harmless = []string{
	"image/jpeg", "image/png", "image/gif", "image/webp", "image/bmp", "image/tiff", "image/heic", "image/avif",
	"audio/wav", "audio/flac", "audio/mpeg", "audio/ogg", "audio/aiff", "audio/aac", "audio/amr", "audio/webm", "audio/mp4",
}

// The sides of a preview, in pixels.
const leastSide, usualSide, mostSide = 16, 480, 2048

// An attached is a memory with an original, and the filter that found it.
type attached struct {
	cortext.Memory
	filter cortext.Filter
}

func (s *Server) attached(r *http.Request, c *caller) (a attached, err error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return a, refuse(wire.Invalid, "a memory's ID is a whole number")
	}
	if a.filter.Scope, err = c.scopeIn(r, c.Scope); err != nil {
		return a, err
	}
	s.upkeep.use(a.filter.Scope)
	found, err := s.engine.Get(r.Context(), a.filter, id)
	if err != nil {
		return a, err
	}
	if a.Memory = found[0]; !a.Media.Kept() {
		return a, refuse(wire.NotFound, "memory %d has no picture or recording that was kept", id)
	}
	return a, nil
}

func (s *Server) original(w *response, r *http.Request, c *caller) error {
	a, err := s.attached(r, c)
	if err != nil {
		return err
	}
	if slices.Contains(harmless, a.Media.MIME) {
		w.Header().Set("Content-Type", a.Media.MIME)
	} else {
		asDownload(w.Header())
	}
	if strings.Contains(r.Header.Get("Range"), ",") { // each range would read the original from its start
		r.Header.Del("Range")
	}
	content := &seeker{size: a.Media.Bytes, stream: func(w io.Writer) error {
		return s.engine.Original(r.Context(), a.filter, a.ID, revocable{w, r.Context(), s, c})
	}}
	defer content.stop()
	http.ServeContent(w, r, "", time.Time{}, content)
	return content.err
}

// A seeker reads a stream from any offset, by skipping what comes before.
type seeker struct {
	stream       wire.Stream
	size, offset int64
	pipe         *io.PipeReader // nil before the first read
	done         chan struct{}
	err          error
}

func (s *seeker) Seek(offset int64, whence int) (int64, error) {
	s.stop()
	s.offset = offset + [...]int64{io.SeekStart: 0, io.SeekCurrent: s.offset, io.SeekEnd: s.size}[whence]
	return s.offset, nil
}

func (s *seeker) Read(buffer []byte) (n int, err error) {
	if s.pipe == nil {
		var w *io.PipeWriter
		s.pipe, w = io.Pipe()
		s.done = make(chan struct{})
		go func() {
			defer close(s.done)
			w.CloseWithError(s.stream(w))
		}()
		_, err = io.CopyN(io.Discard, s.pipe, s.offset)
	}
	if err == nil {
		n, err = s.pipe.Read(buffer)
	}
	// The stream checks its hash at the end, so the last bytes wait for that.
	if s.offset += int64(n); err == nil && s.offset >= s.size {
		if _, err = io.Copy(io.Discard, s.pipe); err != nil {
			n = 0
		}
	}
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

func (s *seeker) stop() {
	if s.pipe != nil {
		s.pipe.Close()
		<-s.done
		s.pipe = nil
	}
}

// previewOf names a preview by its original's hash and its side.
type previewOf struct {
	hash string
	side int
}

func (s *Server) preview(w *response, r *http.Request, c *caller) (err error) {
	side := usualSide
	if query := r.URL.Query(); query.Has("size") {
		if side, err = strconv.Atoi(query.Get("size")); err != nil || side < leastSide || side > mostSide {
			return refuse(wire.Invalid, "the size must be from %d to %d pixels", leastSide, mostSide)
		}
	}
	a, err := s.attached(r, c)
	if err != nil {
		return err
	}
	if a.Modality != cortext.Image || a.Media.Bytes > maxUploadBytes {
		return refuse(wire.Invalid, "memory %d is not a picture of at most %d bytes", a.ID, maxUploadBytes)
	}
	key := previewOf{a.Media.SHA256, side}
	small, ok := s.previews.get(key)
	if !ok {
		if small, err = s.shrink(r.Context(), a, side); err != nil {
			return err
		}
		s.previews.put(key, small, len(small))
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, err = w.Write(small)
	return err
}

// shrink returns a picture as an upright JPEG that fits in a square.
func (s *Server) shrink(ctx context.Context, a attached, side int) ([]byte, error) {
	if err := s.limits.decoders.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.limits.decoders.Release(1)
	var original, small bytes.Buffer
	if err := s.engine.Original(ctx, a.filter, a.ID, &original); err != nil {
		return nil, err
	}
	file, err := media.Open(bytes.NewReader(original.Bytes()), int64(original.Len()))
	if err != nil {
		return nil, err
	}
	picture, err := file.Picture(ctx)
	if err != nil {
		return nil, err
	}
	fitted := imaging.Fit(picture, side, side, imaging.Linear)
	paper := imaging.New(fitted.Rect.Dx(), fitted.Rect.Dy(), color.White) // JPEG has no transparency
	err = jpeg.Encode(&small, imaging.Overlay(paper, fitted, image.Point{}, 1), &jpeg.Options{Quality: 85})
	return small.Bytes(), err
}

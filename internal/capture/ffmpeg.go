package capture

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNoFFmpeg means that ffmpeg is not on the PATH.
var ErrNoFFmpeg = errors.New("reading a camera or a video file needs ffmpeg, which is not on the PATH")

// longestSide bounds a picture from ffmpeg, in pixels.
const longestSide = 1280

// Video returns the source of a video file. After a burst, it gives one picture an interval.
func Video(ctx context.Context, path string, interval time.Duration) (Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Source{}, err
	}
	if !info.Mode().IsRegular() {
		return Source{}, fmt.Errorf("%s is not a file", path)
	}
	// A name must not be taken for an option or a URL, nor a playlist reach the network.
	input := []string{"-protocol_whitelist", "file", "-i", "file:" + path}
	s, err := throughFFmpeg(path, input, interval)
	if err != nil {
		return Source{}, err
	}
	if s.Start, err = probeStart(ctx, input, info.ModTime()); err != nil {
		return Source{}, fmt.Errorf("read %s: %w", path, err)
	}
	return s, nil
}

// probeStart returns the date in a video, or else its length before it was last written.
func probeStart(ctx context.Context, input []string, written time.Time) (time.Time, error) {
	output, err := startChild(ctx, strings.TrimSpace, "ffprobe", append([]string{
		"-loglevel", "error", "-select_streams", "V:0", "-of", "json",
		"-show_entries", "stream=index:format=duration:format_tags=creation_time",
	}, input...)...)
	if err != nil {
		return time.Time{}, err
	}
	defer output.Close()
	text, err := io.ReadAll(output)
	if err != nil {
		return time.Time{}, err
	}
	var probe struct {
		Streams []struct{}
		Format  struct {
			Duration float64 `json:",string"`
			Tags     struct {
				Created string `json:"creation_time"`
			}
		}
	}
	if err := json.Unmarshal(text, &probe); err != nil {
		return time.Time{}, fmt.Errorf("ffprobe: %w", err)
	}
	if len(probe.Streams) == 0 {
		return time.Time{}, errors.New("it holds no video")
	}
	// A camera whose clock was never set writes 1904 or 1970.
	if created, err := time.Parse(time.RFC3339, probe.Format.Tags.Created); err == nil && created.Year() > 1970 {
		return created.Local(), nil
	}
	return written.Add(-seconds(probe.Format.Duration)), nil
}

// throughFFmpeg returns the source of an input of ffmpeg. Frames come raw, so
// that only those which are kept need be compressed.
func throughFFmpeg(name string, input []string, interval time.Duration) (Source, error) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return Source{}, ErrNoFFmpeg
	}
	filters := fmt.Sprintf("fps=%d:round=up:eof_action=pass,scale='min(%[2]d,iw)':'min(%[2]d,ih)':force_original_aspect_ratio=decrease"+
		":out_color_matrix=bt601:out_range=full,format=yuvj420p", looksPerSecond, longestSide)
	args := slices.Concat([]string{"-nostdin", "-loglevel", "error"}, input,
		[]string{"-map", "0:V:0", "-vf", filters, "-f", "yuv4mpegpipe", "-flush_packets", "1", "-"})
	return Source{
		Name: name,
		open: func(ctx context.Context, _ *feed) (io.ReadCloser, error) {
			return startChild(ctx, strings.TrimSpace, "ffmpeg", args...)
		},
		scan: func(ctx context.Context, r io.Reader, f *feed) error {
			return scanPictures(ctx, (&y4m{r: bufio.NewReader(r)}).next, lookTime, interval, f)
		},
	}, nil
}

// A y4m reads ffmpeg's YUV4MPEG2: a line with the size, and then for each frame
// a line and three planes.
type y4m struct {
	r      *bufio.Reader
	bounds image.Rectangle
}

func (y *y4m) next() (frame, error) {
	if y.bounds.Empty() {
		header, err := y.r.ReadSlice('\n')
		if err != nil {
			return frame{}, err
		}
		size := &y.bounds.Max
		_, err = fmt.Sscanf(string(header), "YUV4MPEG2 W%d H%d", &size.X, &size.Y)
		if err != nil || y.bounds.Empty() || max(size.X, size.Y) > longestSide {
			return frame{}, fmt.Errorf("ffmpeg wrote the header %.40q", header)
		}
	}
	if _, err := y.r.ReadSlice('\n'); err != nil {
		return frame{}, err
	}
	picture := image.NewYCbCr(y.bounds, image.YCbCrSubsampleRatio420)
	for _, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
		if _, err := io.ReadFull(y.r, plane); err != nil {
			return frame{}, err
		}
	}
	return frame{picture: picture}, nil
}

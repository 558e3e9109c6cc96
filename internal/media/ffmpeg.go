package media

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"sync"
)

// A demuxer is ffmpeg's name for a container.
//
// ffmpeg is told the container and allowed no protocol but its two pipes, so
// nothing in a file can lead it to open another, and no copy touches the disk.
type demuxer string

// options returns ffmpeg's arguments up to its input.
func (d demuxer) options() []string {
	var strictness []string
	switch d {
	case hevcStream, av1Stream:
		strictness = []string{"-xerror", "-r", "1"} // tiles have no times, and none may be dropped or repeated
	case "aac", "amr", "flac":
		strictness = []string{"-xerror"} // a bad packet is the only sign of truncation
	default:
		strictness = []string{"-max_error_rate", "0.01"} // recorders leave the odd bad packet, which players skip
	}
	return append(strictness, "-nostdin", "-loglevel", "error", "-max_pixels", strconv.Itoa(maxPixels),
		"-protocol_whitelist", "pipe", "-f", string(d), "-i", "pipe:0")
}

// A process is a running ffmpeg. Reading gives its output and then, in place
// of io.EOF, its failure.
type process struct {
	output io.Reader
	wait   func() error
	kill   context.CancelFunc
	log    *tail // to be read only after wait
}

// start runs ffmpeg until its input ends, ctx is done or stop is called.
func (d demuxer) start(ctx context.Context, input io.Reader, outputOptions ...string) (*process, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, errNoFFmpeg
	}
	ctx, kill := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, program, slices.Concat(d.options(), outputOptions, []string{"pipe:1"})...)
	var log tail
	cmd.Stdin, cmd.Stderr = input, &log
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, systemError{fmt.Errorf("start ffmpeg: %w", err)}
	}
	wait := sync.OnceValue(func() error { return log.failure(cmd.Wait()) })
	return &process{bufio.NewReaderSize(output, 64<<10), wait, kill, &log}, nil
}

func (p *process) Read(buffer []byte) (int, error) {
	n, err := p.output.Read(buffer)
	if err == io.EOF {
		if failure := p.wait(); failure != nil {
			return n, failure
		}
	}
	return n, err
}

// stop returns once the process has gone and its input is no longer read.
func (p *process) stop() {
	p.kill()
	_ = p.wait() // it was killed, or Read has reported it
}

// decode gives the first audio track at its own rate and with all its
// channels, so that every format is checked, mixed and resampled alike.
func (d demuxer) decode(ctx context.Context, r *io.SectionReader) (track, error) {
	return d.decodeStream(ctx, r)
}

func (d demuxer) decodeStream(ctx context.Context, r io.Reader) (track, error) {
	p, err := d.start(ctx, r, "-map", "0:a:0", "-map_metadata", "-1", "-codec:a", "pcm_f32le", "-flush_packets", "0", "-f", "wav")
	if err != nil {
		return track{}, err
	}
	var decoded track
	header, err := readWAVHeader(p)
	if err == nil {
		decoded, err = decodePCM(p, header.pcm())
	}
	if err != nil {
		p.stop()
		return track{}, err
	}
	decoded.stop = p.stop
	decoded.skipped = func() bool { return p.wait() == nil && len(*p.log) > 0 } // it prints nothing but errors
	return decoded, nil
}

// tail keeps the end of ffmpeg's messages.
type tail []byte

const tailSize = 1 << 10

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-tailSize, 0):]
	return len(p), nil
}

// failure joins the messages to the result of waiting for the process.
func (t *tail) failure(err error) error {
	said := func(phrase string) bool { return bytes.Contains(*t, []byte(phrase)) }
	switch { // the Matroska, MP4 and Ogg demuxers report these losses, and yet succeed
	case said("File ended prematurely"), said("partial file"):
		return errTruncated
	case said("CRC mismatch"):
		return errors.New("a checksum is wrong")
	case errors.As(err, new(*exec.ExitError)):
		line, _, _ := bytes.Cut(bytes.TrimSpace(*t), []byte("\n"))
		return fmt.Errorf("ffmpeg: %w: %q", err, line)
	}
	return err
}

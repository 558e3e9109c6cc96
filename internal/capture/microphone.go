package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cortext/cortext/internal/media"
)

// Only the recorder, cmd/cortext_mic, links PortAudio. Loading that library and
// its sound systems would add a millisecond to every start of the main program.
const (
	// Recorder is its name. Each line of its own on stderr begins with that and a colon.
	Recorder = "cortext_mic"
	// Overrun is the line by which it reports that the device lost samples.
	Overrun = Recorder + ": overrun"
)

// ErrNoRecorder means that the program was built without PortAudio, or has been
// moved away from its recorder.
var ErrNoRecorder = errors.New("reading a microphone needs the program " + Recorder + ", which is neither beside this one nor on the PATH")

func findRecorder() (string, error) {
	if self, err := os.Executable(); err == nil {
		if self, err = filepath.EvalSymlinks(self); err == nil {
			if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), Recorder)); err == nil {
				return path, nil
			}
		}
	}
	if path, err := exec.LookPath(Recorder); err == nil {
		return path, nil
	}
	return "", ErrNoRecorder
}

// startRecorder ignores the sound systems, which complain of each device that is absent.
func startRecorder(ctx context.Context, overrun func(), args ...string) (io.ReadCloser, error) {
	path, err := findRecorder()
	if err != nil {
		return nil, err
	}
	return startChild(ctx, func(line string) (complaint string) {
		if line == Overrun {
			overrun()
			return ""
		}
		_, complaint, _ = strings.Cut(line, Recorder+": ")
		return complaint
	}, path, args...)
}

// Microphones lists the devices that can record.
func Microphones(ctx context.Context) (devices []Device, err error) {
	list, err := startRecorder(ctx, func() {})
	if err != nil {
		return nil, err
	}
	defer list.Close()
	if err := json.NewDecoder(list).Decode(&devices); err != nil {
		return nil, fmt.Errorf("list microphones: %w", err)
	}
	return devices, nil
}

// Microphone returns the source of the device with that ID or part of a name,
// or of the default one.
func Microphone(ctx context.Context, wanted string) (Source, error) {
	devices, err := Microphones(ctx)
	if err != nil {
		return Source{}, err
	}
	device, err := choose(devices, "microphone", wanted)
	if err != nil {
		return Source{}, err
	}
	return Source{
		Name: fmt.Sprintf("microphone %q", device.Name),
		open: func(ctx context.Context, f *feed) (io.ReadCloser, error) {
			return startRecorder(ctx, func() { f.overruns.Add(1) }, device.Name, strconv.Itoa(device.Rate))
		},
		scan: func(ctx context.Context, r io.Reader, f *feed) error {
			return scanSound(ctx, r, media.Format{Rate: device.Rate, Channels: 1, Encoding: "s16le"}, f)
		},
	}, nil
}

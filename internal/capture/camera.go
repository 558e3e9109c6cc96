package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A driver is how ffmpeg reaches the cameras of an operating system.
type driver struct {
	list []string // the arguments that list them
	// entry matches a camera in that list, with its id and name.
	entry string
	input func(id string) []string
}

func driverOf(system string) driver {
	switch system {
	case "darwin":
		return driver{
			list:  []string{"-f", "avfoundation", "-list_devices", "true", "-i", ""},
			entry: `\] \[(?P<id>\d+)\] (?P<name>.+)`,
			// Most cameras refuse the default rate of 29.97.
			input: func(id string) []string {
				return []string{"-f", "avfoundation", "-framerate", "30", "-i", id + ":none"}
			},
		}
	case "windows":
		return driver{
			list:  []string{"-f", "dshow", "-list_devices", "true", "-i", "none"},
			entry: `"(?P<name>.+)" \(.*video.*\)\s+.*Alternative name "(?P<id>.+)"`,
			input: func(id string) []string { return []string{"-f", "dshow", "-i", "video=" + id} },
		}
	}
	return driver{
		list:  []string{"-sources", "v4l2"},
		entry: `(?P<id>/dev/\S+) \[(?P<name>.*)\]`,
		input: func(id string) []string { return []string{"-f", "v4l2", "-i", id} },
	}
}

// cameras reads a list. The first is the default.
func (d driver) cameras(list string) (devices []Device) {
	// AVFoundation also lists microphones, and screens, which must never pass for a camera.
	list, _, _ = strings.Cut(list, "AVFoundation audio devices")
	entry := regexp.MustCompile(d.entry)
	for _, match := range entry.FindAllStringSubmatch(list, -1) {
		if name := strings.TrimSpace(match[entry.SubexpIndex("name")]); !strings.HasPrefix(name, "Capture screen") {
			devices = append(devices, Device{ID: match[entry.SubexpIndex("id")], Name: name})
		}
	}
	// Video4Linux lists them in the order of their folder.
	if len(devices) > 0 && strings.HasPrefix(devices[0].ID, "/dev/") {
		slices.SortFunc(devices, func(a, b Device) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	}
	if len(devices) > 0 {
		devices[0].Default = true
	}
	return devices
}

// Cameras lists the cameras that ffmpeg finds.
func Cameras(ctx context.Context) ([]Device, error) {
	d := driverOf(runtime.GOOS)
	list, err := exec.CommandContext(ctx, "ffmpeg", append([]string{"-hide_banner"}, d.list...)...).CombinedOutput()
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNoFFmpeg
	case err != nil && !exited: // after a list, ffmpeg may fail for want of an input
		return nil, err
	}
	return d.cameras(string(list)), ctx.Err()
}

// Camera returns the source of the camera with that ID or part of a name, or of
// the first. After a burst, it gives one picture an interval.
func Camera(ctx context.Context, wanted string, interval time.Duration) (Source, error) {
	device := Device{ID: wanted, Name: wanted}
	if !strings.HasPrefix(wanted, "/dev/") { // links such as /dev/v4l/by-id/... are not listed
		devices, err := Cameras(ctx)
		if err != nil {
			return Source{}, err
		}
		if device, err = choose(devices, "camera", wanted); err != nil {
			return Source{}, err
		}
	}
	return throughFFmpeg(fmt.Sprintf("camera %q", device.Name), driverOf(runtime.GOOS).input(device.ID), interval)
}

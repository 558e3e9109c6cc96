//go:build heavy && linux

package live_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

// porch is 20 s of a noisy, flickering scene, in which a small red box appears at 10 s.
const porch = "-f lavfi -i smptebars=size=321x241:rate=10 -t 20 -vf format=yuv444p," +
	"drawbox=x=60:y=190:w=24:h=20:color=red:t=fill:enable='gte(t,10)',eq=contrast=1+0.03*sin(7*t):eval=frame,noise=alls=12:allf=t"

func TestOnlyChangesOfSceneAreStored(t *testing.T) {
	for name, watch := range map[string]func(h *home) []byte{
		"a dated video": func(h *home) []byte {
			h.ffmpeg(porch + " -c:v ffv1 -metadata creation_time=2026-07-14T09:00:00Z ./-porch:1.mkv")
			return h.cli("camera", "--json", "--", "-porch:1.mkv")
		},
		"an undated video": func(h *home) []byte {
			h.ffmpeg(porch + " -c:v mpeg4 -q:v 5 porch.mp4")
			ended := time.Date(2026, 7, 14, 9, 0, 20, 0, time.UTC)
			h.check(os.Chtimes(filepath.Join(h.dir, "porch.mp4"), ended, ended))
			return h.cli("camera", "--json", "porch.mp4")
		},
		"multipart MJPEG": func(h *home) []byte {
			return h.run(h.ffmpeg(porch+" -q:v 8 -f mpjpeg -"), "cortext_cli", "camera", "--json", "--fps", "10", "--time", "2026-07-14 09:00")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			out := watch(h)
			events := decodeAll[event](h, out)
			if len(events) != 2 {
				t.Fatalf("printed %s", out)
			}
			for i, e := range events {
				m, want := e.Memory, time.Date(2026, 7, 14, 9, 0, 10*i, 5e8, time.UTC)
				if m == nil || m.Modality != cortext.Image || !m.Overheard || !m.Time.Equal(want) {
					t.Fatalf("at %v s, stored %+v", e.Offset, m)
				}
				file := fmt.Sprint(i, ".jpg")
				h.cli("get", fmt.Sprint(m.ID), "--output", file)
				picture, err := jpeg.Decode(bytes.NewReader(h.run(nil, "cat", file)))
				h.check(err)
				if r, g, _, _ := picture.At(72, 200).RGBA(); (r > 0xE000 && g < 0x2000) != (i == 1) {
					t.Errorf("in picture %d, the box's place is %v", i, picture.At(72, 200))
				}
			}
		})
	}
}

const cameraDevice = "/dev/video9"

// installCamera stands in for a device, which a test cannot make: a script gives
// the real ffmpeg another input in its place, at the pace of a camera.
func (h *home) installCamera(input string) {
	h.Helper()
	ffmpeg, err := exec.LookPath("ffmpeg")
	h.check(err)
	script := fmt.Sprintf(`#!/bin/sh
[ "$5 $7" = "v4l2 %s" ] || exit 1
shift 7
exec %s -nostdin -loglevel error -re %s "$@"
`, cameraDevice, ffmpeg, input)
	h.check(os.WriteFile(filepath.Join(h.dir, "ffmpeg"), []byte(script), 0o700))
	h.env = append(h.env, "PATH="+h.dir+":"+os.Getenv("PATH"))
}

func TestCtrlCStopsACamera(t *testing.T) {
	h := newHome(t)
	h.installCamera("-f lavfi -i smptebars")
	camera := h.start(nil, "camera", "--device", cameraDevice)
	camera.await("[#1 · camera")
	camera.interrupt()
	if !slices.Contains(camera.seen, "stored 1 memory") {
		t.Errorf("printed %q", camera.seen)
	}
}

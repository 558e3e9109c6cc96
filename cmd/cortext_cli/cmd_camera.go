package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/capture"
)

type cameraOptions struct {
	liveOptions
	frameTime, interval time.Duration
}

func newCameraCommand(a *app) *cobra.Command {
	o := cameraOptions{frameTime: time.Second / 30, interval: 10 * time.Second}
	cmd := &cobra.Command{
		Use:   "camera [VIDEO | -]",
		Short: "Watch a camera or a video, and keep each new scene",
		Long: `Pass each change of scene through the control loop, and print what is stored and
each memory that is raised. A camera or a video file needs ffmpeg; MJPEG on stdin
does not. Ctrl-C stops, and keeps what was seen.`,
		Example: `  cortext_cli camera --source porch --capacity 5000
  cortext_cli camera holiday.mp4
  rpicam-vid -t 0 --codec mjpeg -o - | cortext_cli camera`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := runCamera(cmd.Context(), a, o, args)
			if errors.Is(err, capture.ErrNoFFmpeg) {
				return hinted{err, `install it ("apt install ffmpeg", "brew install ffmpeg" or "winget install ffmpeg"), or pipe in MJPEG`}
			}
			return err
		},
	}
	f := cmd.Flags()
	f.Var(setter(func(value string) (err error) {
		if o.interval, err = time.ParseDuration(value); err != nil || o.interval < 0 || o.interval > 24*time.Hour {
			return errors.New("want a duration from 0 to 24h, such as 30s")
		}
		return nil
	}), "interval", "after a burst of 20 pictures, keep one in this `DURATION` (default 10s)")
	f.Var(setter(func(value string) error {
		fps, err := strconv.ParseFloat(value, 64)
		if inRange := 0.001 <= fps && fps <= 1000; err != nil || !inRange {
			return errors.New("want a number from 0.001 to 1000")
		}
		o.frameTime = time.Duration(float64(time.Second) / fps)
		return nil
	}), "fps", "stdin has `N` frames a second (default 30)")
	addLiveFlags(cmd, a, &o.liveOptions, "camera")
	return cmd
}

func runCamera(ctx context.Context, a *app, o cameraOptions, args []string) error {
	if o.list {
		return a.printDevices(capture.Cameras(ctx))
	}
	input, err := o.input(args)
	if err != nil {
		return err
	}
	var source capture.Source
	switch input {
	case "":
		source, err = capture.Camera(ctx, o.device, o.interval)
	case "-":
		source = capture.MJPEG(os.Stdin, o.frameTime, o.interval)
	default:
		source, err = capture.Video(ctx, input, o.interval)
	}
	if err != nil {
		return err
	}
	r := relay{app: a, liveOptions: o.liveOptions, verb: "watching", modality: cortext.Image, media: func(e capture.Event) *cortext.Media {
		return cortext.Encoded(e.JPEG)
	}}
	return r.run(ctx, source, input)
}

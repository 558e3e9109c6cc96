//go:build unix

// Command pictures runs Cortext's picture model for pictures.py, which interleaves it with its peers.
//
// Each line of input is a picture or a text, and gets one line of reply.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"image"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
)

type request struct {
	RGBA []byte `json:"rgba"`
	Text string `json:"text"`
}

type reply struct {
	CPU    float64   `json:"cpu"`  // milliseconds
	Wall   float64   `json:"wall"` // milliseconds
	Vector []float32 `json:"vector"`
}

func main() {
	threads := flag.Int("threads", 1, "threads to use, or 0 for every core")
	flag.Parse()
	if err := serve(context.Background(), *threads); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, threads int) error {
	cache, err := hub.Default()
	if err != nil {
		return err
	}
	path, err := cache.Fetch(ctx, hub.Pictures)
	if err != nil {
		return err
	}
	model, err := models.OpenSigLIP(ctx, cache, path, threads)
	if err != nil {
		return err
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var req request
		if err := in.Decode(&req); err != nil {
			return err
		}
		picture := image.NewNRGBA(image.Rect(0, 0, models.PictureSide, models.PictureSide))
		copy(picture.Pix, req.RGBA)
		var rep reply
		start, used := time.Now(), cpuTime()
		if req.RGBA != nil {
			rep.Vector, err = model.Picture(ctx, picture)
		} else {
			rep.Vector, err = model.Text(ctx, req.Text)
		}
		if err != nil {
			return err
		}
		rep.CPU, rep.Wall = (cpuTime()-used).Seconds()*1000, time.Since(start).Seconds()*1000
		if err := out.Encode(rep); err != nil {
			return err
		}
	}
	return model.Close()
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

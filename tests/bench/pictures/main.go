//go:build unix

// Command pictures runs Cortext's picture model for pictures.py, which interleaves it with its peers.
//
// Each line of input is a picture or a text, and gets one line of reply.
package main

import (
	"context"
	"image"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/tests/bench/contestant"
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
	ctx := context.Background()
	s := contestant.Set(ctx, hub.Pictures)
	model, err := models.OpenSigLIP(ctx, s.Cache, s.Path, s.Threads)
	contestant.Check(err)
	contestant.Serve(func(req request) (rep reply, err error) {
		picture := image.NewNRGBA(image.Rect(0, 0, models.PictureSide, models.PictureSide))
		copy(picture.Pix, req.RGBA)
		start, used := time.Now(), contestant.CPUTime()
		if req.RGBA != nil {
			rep.Vector, err = model.Picture(ctx, picture)
		} else {
			rep.Vector, err = model.Text(ctx, req.Text)
		}
		rep.CPU, rep.Wall = (contestant.CPUTime()-used).Seconds()*1000, time.Since(start).Seconds()*1000
		return rep, err
	})
	contestant.Check(model.Close())
}

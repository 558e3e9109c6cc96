//go:build unix

// Command speech runs Cortext's speech model for speech.py, which interleaves it with CTranslate2.
//
// Each line of input is a recording, and gets one line of reply.
package main

import (
	"context"
	"encoding/binary"
	"io"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/tests/bench/contestant"
)

type recording []float32

func (r *recording) Read(samples []float32) (int, error) {
	n := copy(samples, *r)
	if *r = (*r)[n:]; len(*r) == 0 {
		return n, io.EOF
	}
	return n, nil
}

func main() {
	ctx := context.Background()
	s := contestant.Set(ctx, hub.Speech)
	model, err := models.OpenWhisper(ctx, s.Cache, s.Path, s.Threads)
	contestant.Check(err)
	contestant.Serve(func(raw []byte) (map[string]any, error) {
		samples := make(recording, len(raw)/4)
		if _, err := binary.Decode(raw, binary.LittleEndian, []float32(samples)); err != nil {
			return nil, err
		}
		start, used := time.Now(), contestant.CPUTime()
		hearing, err := model.Hear(ctx, &samples)
		cpu, wall := contestant.CPUTime()-used, time.Since(start)
		return map[string]any{"cpu": cpu.Seconds() * 1000, "wall": wall.Seconds() * 1000, "hearing": hearing}, err
	})
}

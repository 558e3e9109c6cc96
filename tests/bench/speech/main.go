//go:build unix

// Command speech runs Cortext's speech model for speech.py, which interleaves it with CTranslate2.
//
// Each line of input is a recording, and gets one line of reply.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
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
	name, threads := flag.String("model", hub.Speech, "a speech model"), flag.Int("threads", 1, "0 is every core")
	flag.Parse()
	ctx, cache := context.Background(), must(hub.Default())
	model := must(models.OpenWhisper(ctx, cache, must(cache.Fetch(ctx, *name)), *threads))
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var raw []byte
		must(0, in.Decode(&raw))
		samples := make(recording, len(raw)/4)
		must(0, binary.Read(bytes.NewReader(raw), binary.LittleEndian, []float32(samples)))

		var before, after syscall.Rusage
		start := must(time.Now(), syscall.Getrusage(syscall.RUSAGE_SELF, &before))
		hearing := must(model.Hear(ctx, &samples))
		wall := must(time.Since(start), syscall.Getrusage(syscall.RUSAGE_SELF, &after))
		cpu := time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
		must(0, out.Encode(map[string]any{"cpu": cpu.Seconds() * 1000, "wall": wall.Seconds() * 1000, "hearing": hearing}))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

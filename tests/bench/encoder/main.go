// Command encoder times Cortext's text encoder for encoder.py, which interleaves it with ONNX Runtime.
//
// Each line of input is a request and gets one line of reply. The encoder is opened once, on the first request, and
// that request's first time includes opening it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"time"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
)

type request struct {
	Texts  []string `json:"texts"`
	Repeat int      `json:"repeat"`
}

type reply struct {
	Kernels      string    `json:"kernels"`
	Milliseconds []float64 `json:"ms"`     // of each repeat
	Tokens       int       `json:"tokens"` // in all the texts
	Vector       []float32 `json:"vector"` // of the first passage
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
	path, err := cache.Fetch(ctx, hub.Text)
	if err != nil {
		return err
	}
	var encoder *models.Encoder
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var req request
		if err := in.Decode(&req); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		rep := reply{Kernels: csrc.Active()}
		var result [][]models.Passage
		for range req.Repeat {
			start := time.Now()
			if encoder == nil {
				if encoder, err = models.OpenEncoder(ctx, cache, path, threads); err != nil {
					return err
				}
			}
			if result, err = encoder.Encode(ctx, req.Texts); err != nil {
				return err
			}
			rep.Milliseconds = append(rep.Milliseconds, time.Since(start).Seconds()*1000)
		}
		for _, passages := range result {
			for _, p := range passages {
				rep.Tokens += p.Tokens
			}
		}
		rep.Vector = result[0][0].Vector
		if err := out.Encode(rep); err != nil {
			return err
		}
	}
}

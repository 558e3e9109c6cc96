// Command encoder times Cortext's text encoder for encoder.py and llama.py, which interleave it with its peers.
//
// Each line of input is a request and gets one line of reply. The encoder is opened once, on the first request, and
// that request's first time includes opening it.
package main

import (
	"context"
	"time"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
	_ "github.com/cortext/cortext/models/llama"
	"github.com/cortext/cortext/tests/bench/contestant"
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
	ctx := context.Background()
	s := contestant.Set(ctx, hub.Text)
	var encoder models.TextModel
	contestant.Serve(func(req request) (rep reply, err error) {
		var result [][]models.Passage
		for range req.Repeat {
			start := time.Now()
			if encoder == nil {
				if encoder, err = models.OpenText(ctx, s.Cache, s.Path, s.Threads, 0); err != nil {
					return rep, err
				}
			}
			if result, err = encoder.Encode(ctx, req.Texts); err != nil {
				return rep, err
			}
			rep.Milliseconds = append(rep.Milliseconds, time.Since(start).Seconds()*1000)
		}
		for _, passages := range result {
			for _, p := range passages {
				rep.Tokens += p.Tokens
			}
		}
		rep.Kernels, rep.Vector = csrc.Active(), result[0][0].Vector
		return rep, nil
	})
}

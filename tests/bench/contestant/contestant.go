// Package contestant is the set-up of a program that runs one model for a benchmark, which interleaves it with its peers.
package contestant

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"

	"github.com/cortext/cortext/models/hub"
)

// A Setting is what opening the model takes.
type Setting struct {
	Cache   hub.Cache
	Path    string
	Threads int
}

// Set reads the flags and fetches the model, by default the given one. Like [Serve], it ends the program on an error.
func Set(ctx context.Context, model string) (s Setting) {
	flag.IntVar(&s.Threads, "threads", 1, "threads to use, or 0 for every core")
	flag.StringVar(&s.Path, "model", model, "a named model, or a GGUF file")
	flag.Parse()
	var err error
	if s.Cache, err = hub.Default(); err == nil && hub.Known(s.Path) {
		s.Path, err = s.Cache.Fetch(ctx, s.Path)
	}
	Check(err)
	return s
}

// Serve gives each line of JSON on the standard input one line of reply.
func Serve[Request, Reply any](answer func(Request) (Reply, error)) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var request Request
		Check(in.Decode(&request))
		reply, err := answer(request)
		Check(err)
		Check(out.Encode(reply))
	}
}

// Check ends the program if there is an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

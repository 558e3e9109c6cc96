// Go times calls through the Go package, for tests/bench/doors.py, which describes what it reads and writes.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/wire"
	"github.com/cortext/cortext/tests/bench/contestant"
)

func main() {
	ctx, out := context.Background(), bufio.NewWriter(os.Stdout)
	e, err := cortext.Open(ctx, os.Args[1], cortext.Options{})
	contestant.Check(err)
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		method, request, found := strings.Cut(in.Text(), " ")
		if !found {
			contestant.Check(out.Flush())
			continue
		}
		call := prepare(ctx, e, method, request)
		start := time.Now()
		contestant.Check(call())
		fmt.Fprintln(out, time.Since(start).Seconds()*1000)
	}
	contestant.Check(e.Close())
}

// prepare decodes a request, which a Go program has no need to, and returns its call of the engine.
func prepare(ctx context.Context, e *cortext.Engine, method, request string) func() error {
	switch method {
	case "backup":
		return func() error {
			_, err := e.Backup(ctx, io.Discard, cortext.BackupOptions{})
			return err
		}
	case "sync":
		remote, err := bucket.Open(ctx, gjson.Get(request, "name").Str)
		contestant.Check(err)
		return func() error {
			defer remote.Close()
			_, err := e.Sync(ctx, remote, cortext.SyncOptions{})
			return err
		}
	}
	m := wire.Methods[slices.IndexFunc(wire.Methods, func(m wire.Method) bool { return m.Name == method })]
	decoded, err := m.Decode(wire.Message{JSON: []byte(request)})
	contestant.Check(err)
	return func() error {
		reply, err := m.Answer(ctx, e, decoded)
		if stream, ok := reply.(wire.Stream); ok {
			return stream(io.Discard)
		}
		return err
	}
}

package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/cortext/cortext/internal/lines"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// openInput opens a file that the user named, where "-" is stdin. Commands do
// so before they open the store, so that a mistyped name leaves no new store.
func openInput(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	return os.Open(path)
}

// interruptible returns r with reads that end when ctx does. A read of a
// terminal or a pipe would otherwise wait through Ctrl-C.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	pr, pw := io.Pipe()
	context.AfterFunc(ctx, func() { pw.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(pw, r)
		pw.CloseWithError(err)
	}()
	return pr
}

// eachBatch hands do the lines of in that are waiting, and flushes what it printed.
func (a *app) eachBatch(ctx context.Context, in *os.File, what string, do func([]lines.Line) error) error {
	advance := a.inputProgress(in, what)
	for batch, err := range lines.Batches(ctx, in) {
		if err != nil {
			return err
		}
		if err := do(batch); err != nil {
			return err
		}
		if err := a.flush(); err != nil {
			return err
		}
		advance(batch)
	}
	return nil
}

// inputProgress returns a function that counts a batch as done: against the
// size of a file, or in lines for a pipe.
func (a *app) inputProgress(in *os.File, what string) func([]lines.Line) {
	info, err := in.Stat()
	if err != nil || !a.showsProgress() || isTerminal(in) {
		return func([]lines.Line) {}
	}
	var done int64
	advance := func(batch []lines.Line) {
		if !info.Mode().IsRegular() {
			done += int64(len(batch))
			a.progress.show(what, done, 0, false)
			return
		}
		for _, line := range batch {
			done += int64(len(line.Text) + len("\n"))
		}
		a.progress.show(what, done, info.Size(), true)
	}
	advance(nil)
	return advance
}

// A tally counts lines, and turns any that failed into the command's error.
type tally struct {
	lines, failed int
	first         error
}

func (t *tally) add(number int, err error) {
	t.lines++
	if err == nil {
		return
	}
	if t.failed++; t.first == nil {
		t.first = fmt.Errorf("line %d: %w", number, err)
	}
}

func (t *tally) err() error {
	if t.failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %s failed, first %w", t.failed, counted(t.lines, "line", "lines"), t.first)
}

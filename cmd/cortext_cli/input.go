package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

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

// agrees asks a question on the terminal, and reports whether the answer is yes.
func (a *app) agrees(ctx context.Context, question string) bool {
	if a.answers == nil {
		a.answers = bufio.NewReader(interruptible(ctx, os.Stdin))
	}
	a.progress.clear()
	_ = a.flush() // the last flush reports it
	fmt.Fprintf(&escaper{w: os.Stderr}, "%s [y/N] ", question)
	answer, err := a.answers.ReadString('\n')
	if err != nil {
		a.say("") // leave the question's line
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}

// watchedLines is the most lines between two steps of a progress bar: about a
// second's work.
const watchedLines = 1024

// eachBatch hands do the lines of in that are waiting, and flushes what it printed.
func (a *app) eachBatch(ctx context.Context, in *os.File, what string, do func([]lines.Line) error) error {
	step, advance := math.MaxInt, func([]lines.Line) {}
	if a.showsProgress() && !isTerminal(in) {
		step, advance = watchedLines, a.progress.follow(in, what)
	}
	for batch, err := range lines.Batches(ctx, in, lines.MaxBytes) {
		if err != nil {
			return err
		}
		for part := range slices.Chunk(batch, step) {
			if err := cmp.Or(do(part), a.flush()); err != nil {
				return err
			}
			advance(part)
		}
	}
	return nil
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
		t.first = fmt.Errorf("line %d: %v", number, err) //nolint:errorlint // hints for a whole command do not fit one line
	}
}

func (t *tally) err() error {
	if t.failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %s failed, first %w", t.failed, counted(t.lines, "line", "lines"), t.first)
}

package main

import (
	"cmp"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/cortext/cortext/internal/lines"
)

const (
	// progressDelay spares work that is over in a moment a flickering bar.
	progressDelay = 300 * time.Millisecond
	// progressInterval is the least time between two drawings.
	progressInterval = 100 * time.Millisecond
	// progressWidth leaves room for a label and the figures in 80 columns.
	progressWidth = 12
)

// A progress draws one bar at a time on stderr. It is safe for concurrent use.
type progress struct {
	following atomic.Bool

	mu    sync.Mutex
	what  string
	began time.Time
	bar   *progressbar.ProgressBar
	drawn bool
}

func (p *progress) fetching(model string, done, total int64) {
	p.show("fetching "+model, done, total, true)
}

// working shows a task of the engine, unless it is one batch of a followed input.
func (p *progress) working(task string, done, total int64) {
	if !p.following.Load() {
		p.show(task, done, total, false)
	}
}

// follow returns a function that counts lines of in as done: in bytes against
// the size of a file, and one by one for a pipe. A pipe is shown only while it
// has a backlog, since a program that talks line by line is not long work.
func (p *progress) follow(in *os.File, what string) func([]lines.Line) {
	var done, size int64
	if info, err := in.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	p.following.Store(true)
	p.show(what, 0, size, size > 0)
	return func(batch []lines.Line) {
		for _, line := range batch {
			if done++; size > 0 { // the one is its line ending
				done += int64(len(line.Text))
			}
		}
		if size > 0 || len(batch) == watchedLines {
			p.show(what, done, size, size > 0)
		} else {
			p.clear()
		}
	}
}

// show draws a bar, or only a count if total is not positive.
func (p *progress) show(what string, done, total int64, inBytes bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if 0 < total && total <= done {
		p.erase()
		p.what = ""
		return
	}
	if what != p.what {
		p.erase()
		p.what, p.began, p.bar = what, time.Now(), newBar(what, total, inBytes)
	}
	if time.Since(p.began) >= progressDelay {
		_ = p.bar.Set64(done) // a bar that cannot be drawn is no reason to stop the work
		p.drawn = true
	}
}

func newBar(what string, total int64, inBytes bool) *progressbar.ProgressBar {
	const unknown = -1
	bar := progressbar.NewOptions64(cmp.Or(total, unknown),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(what),
		progressbar.OptionSetWidth(progressWidth),
		progressbar.OptionThrottle(progressInterval),
		progressbar.OptionSetSpinnerChangeInterval(0), // so that no goroutine draws unasked
		progressbar.OptionShowBytes(inBytes),
		progressbar.OptionShowTotalBytes(total > 0),
		progressbar.OptionShowCount(),
	)
	bar.StartWithoutRender()
	return bar
}

func (p *progress) visible() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.drawn
}

// clear frees the terminal's line until the next update.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progress) erase() {
	if p.drawn {
		_ = p.bar.Clear() // as in show
		p.drawn = false
	}
}

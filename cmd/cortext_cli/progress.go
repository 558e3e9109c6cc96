package main

import (
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/cortext/cortext/cortext"
)

const (
	// progressDelay spares work that is over in a moment a flickering bar.
	progressDelay = 300 * time.Millisecond
	// progressInterval is the least time between two drawings.
	progressInterval = 100 * time.Millisecond
	// progressWidth leaves room for a label and the figures in 80 columns.
	progressWidth = 20
)

// A progress draws one bar at a time on stderr. It is safe for concurrent use.
type progress struct {
	mu    sync.Mutex
	what  string
	began time.Time
	bar   *progressbar.ProgressBar
	drawn bool
}

// listener returns the function that hears of the engine's work. A download is
// named after its model's repository and counted in bytes, the rest in memories.
func (p *progress) listener() func(what string, done, total int64) {
	models, _ := cortext.Models() // without a folder for models, nothing is downloaded
	return func(what string, done, total int64) {
		if slices.ContainsFunc(models, func(m cortext.ModelStatus) bool { return path.Base(m.Repository) == what }) {
			p.show("fetching "+what, done, total, true)
		} else {
			p.show(what, done, total, false)
		}
	}
}

// show draws a bar, or only a count if total is not positive.
func (p *progress) show(what string, done, total int64, inBytes bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if finished := 0 < total && total <= done; finished || what != p.what {
		p.erase()
		p.what, p.began, p.bar = what, time.Now(), nil
	}
	if time.Since(p.began) < progressDelay {
		return
	}
	if total <= 0 {
		total = -1
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(what),
			progressbar.OptionSetWidth(progressWidth),
			progressbar.OptionThrottle(progressInterval),
			progressbar.OptionSetSpinnerChangeInterval(0), // no goroutine draws behind our back
			progressbar.OptionShowBytes(inBytes),
			progressbar.OptionShowTotalBytes(total > 0),
			progressbar.OptionShowCount(),
		)
	}
	_ = p.bar.Set64(done) // a bar that cannot be drawn is no reason to stop the work
	p.drawn = true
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

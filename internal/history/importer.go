package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/secrets"
	"github.com/cortext/cortext/internal/watch"
)

// An Importer stores the conversations in files, and Cortext's own exports. It
// tells their formats by content, and what it has stored once it never adds again.
type Importer struct {
	Engine *cortext.Engine
	// Scope, if given, takes all conversations. Otherwise those of a coding agent
	// go to the scope of their folder, and the rest to the default scope.
	Scope      cortext.Scope
	Exclusions secrets.Exclusions
	// Warn, if set, hears of each line or file that was bad. It is told no content.
	Warn func(error)
	// Progress, if set, hears how many turns have been dealt with.
	Progress func(turns int)

	// Report adds up what all calls have done, failed ones too.
	Report Report

	pending      []cortext.Note
	pendingBytes int
}

// A Report counts turns, and the lines of exports, by what became of them.
// Refused also counts the files of a folder that could not be read.
type Report struct {
	cortext.Imported
	// Undated are those of Added that had no time of their own.
	Undated int `json:"undated,omitempty"`
	// Files counts the files of conversations by format.
	Files   map[string]int `json:"files,omitempty"`
	Skipped map[Reason]int `json:"skipped,omitempty"`
}

func count[K comparable](m *map[K]int, key K, n int) {
	if *m == nil {
		*m = map[K]int{}
	}
	(*m)[key] += n
}

// ErrUnknownFormat means that a file holds neither conversations nor an export.
var ErrUnknownFormat = errors.New("this is neither an export nor a conversation in a known format")

// A storeError ends an import, whereas a bad file is passed over.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// Path imports a file, or all the files that it knows in a folder and below it.
func (im *Importer) Path(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if abs, _ := filepath.Abs(path); im.Exclusions.Match(abs) {
		return fmt.Errorf("%s matches an exclusion pattern", path)
	}
	if info.IsDir() {
		return im.files(ctx, im.list(path, true))
	}
	return im.file(ctx, path, false)
}

// Stream imports what r holds, which cannot be a zip archive.
func (im *Importer) Stream(ctx context.Context, name string, r io.Reader) error {
	return im.read(ctx, input{Reader: r, name: name, modified: time.Now()})
}

// Watch imports a file or a folder and then whatever changes there, until ctx
// ends. After each round it calls done, which may read and clear the Report.
func (im *Importer) Watch(ctx context.Context, path string, done func() error) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	first := true
	for changes := range watch.Follow(ctx, watch.Interval, func() []string { return im.list(path, first) }) {
		first = false
		if err := cmp.Or(im.files(ctx, changes.Changed), done()); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// files imports files that nobody named one by one, and so may be anything.
func (im *Importer) files(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if err := im.passOver(ctx, im.file(ctx, path, true)); err != nil {
			return err
		}
	}
	return nil
}

// passOver counts the error of one file among many, unless it must end the import.
func (im *Importer) passOver(ctx context.Context, err error) error {
	switch _, fatal := errors.AsType[storeError](err); {
	case fatal || ctx.Err() != nil:
		return cmp.Or(ctx.Err(), err)
	case errors.Is(err, ErrUnknownFormat):
		count(&im.Report.Skipped, Unknown, 1)
	case err != nil:
		im.Report.Refused++
		im.warn(err)
	}
	return nil
}

func (im *Importer) warn(err error) {
	if im.Warn != nil {
		im.Warn(err)
	}
}

// export imports Cortext's own format.
func (im *Importer) export(ctx context.Context, in input) error {
	if !im.Scope.IsZero() {
		return errors.New("--scope does not apply: each memory of an export goes to the scope that it names")
	}
	n, err := im.Engine.Import(ctx, in, func(line int, err error) { im.warn(fmt.Errorf("%s: line %d: %w", in.name, line, err)) })
	r := &im.Report
	r.Added, r.Known, r.Forgotten, r.Refused = r.Added+n.Added, r.Known+n.Known, r.Forgotten+n.Forgotten, r.Refused+n.Refused
	return err
}

// A batch keeps every core busy, and bounds the memory that an import holds.
const (
	batchNotes = 1024
	batchBytes = 1 << 20
)

func (im *Importer) queue(ctx context.Context, n cortext.Note) error {
	im.pending, im.pendingBytes = append(im.pending, n), im.pendingBytes+len(n.Text)
	if len(im.pending) < batchNotes && im.pendingBytes < batchBytes {
		return nil
	}
	return im.flush(ctx)
}

func (im *Importer) flush(ctx context.Context) error {
	notes, r := im.pending, &im.Report
	if im.pending, im.pendingBytes = nil, 0; len(notes) == 0 {
		return nil
	}
	receipts, _ := im.Engine.RememberAll(ctx, notes) // each receipt has its own error
	var warning string
	for i, receipt := range receipts {
		switch warning = cmp.Or(warning, receipt.Warning); {
		case errors.Is(receipt.Err, cortext.ErrInvalid):
			r.Refused++
			im.warn(receipt.Err)
		case receipt.Err != nil:
			return storeError{receipt.Err}
		case receipt.Replayed:
			r.Known++
		case receipt.Forgotten:
			r.Forgotten++
		case notes[i].Undated:
			r.Undated++
			fallthrough
		default:
			r.Added++
		}
	}
	if warning != "" {
		im.warn(errors.New(warning))
	}
	if im.Progress != nil {
		im.Progress(r.Added + r.Known + r.Forgotten)
	}
	return nil
}

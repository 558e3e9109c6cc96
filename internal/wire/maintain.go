package wire

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
)

// Consolidate is the request of consolidate.
type Consolidate struct {
	InScope
	// DeadlineMS is about how long it may take. Zero is no limit.
	DeadlineMS uint32 `json:"deadline_ms,omitempty"`
}

func consolidate(ctx context.Context, e *cortext.Engine, r *Consolidate) (cortext.Consolidation, error) {
	var deadline time.Time
	if r.DeadlineMS > 0 {
		deadline = time.Now().Add(time.Duration(r.DeadlineMS) * time.Millisecond)
	}
	return e.Consolidate(ctx, r.Scope, deadline)
}

func export(ctx context.Context, e *cortext.Engine, f *Filter) (Stream, error) {
	return func(w io.Writer) error { return e.Export(ctx, f.Filter, w) }, nil
}

// Import is the request of import. It has no fields: its data are the export.
type Import struct{ data []byte }

func (r *Import) settle(m Message) error { //nolint:unparam // it is a request
	r.data = m.Data
	return nil
}

// maxLineFailures is how many of an import's refused lines are reported.
const maxLineFailures = 100

// Imported is the reply of import.
type Imported struct {
	cortext.Imported
	// Failures are the first of the lines that were refused.
	Failures []LineFailure `json:"failures"`
}

// A LineFailure is the answer to a line that was refused or could not be served.
type LineFailure struct {
	Error string `json:"error"`
	Line  int    `json:"line"`
}

func importAll(ctx context.Context, e *cortext.Engine, r *Import) (Imported, error) {
	failures := []LineFailure{}
	counts, err := e.Import(ctx, bytes.NewReader(r.data), func(line int, err error) {
		if len(failures) < maxLineFailures {
			failures = append(failures, LineFailure{err.Error(), line})
		}
	})
	return Imported{counts, failures}, err
}

// Check is the request of check.
type Check struct {
	plain
	// Repair first rebuilds all that is derived from the memories.
	Repair bool `json:"repair,omitempty"`
}

// Checked is the reply of check.
type Checked struct {
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
}

// CheckedWith returns the reply of a check that found the given problems, if any.
func CheckedWith(problems []string) Checked { return Checked{len(problems) == 0, listOf(problems)} }

func check(ctx context.Context, e *cortext.Engine, r *Check) (Checked, error) {
	if r.Repair {
		if err := e.Reindex(ctx, ""); err != nil {
			return Checked{}, err
		}
	}
	problems, err := e.Check(ctx)
	return CheckedWith(problems), err
}

// Reindex is the request of reindex.
type Reindex struct {
	Model string `json:"model"`
}

func (r *Reindex) settle(m Message) error {
	named, _ := cortext.Models() // the names do not depend on the cache
	if !m.Files && !slices.ContainsFunc(named, func(s cortext.ModelStatus) bool { return s.Name == r.Model }) {
		return memory.Invalid("the model must be a named one here, and not a file")
	}
	if r.Model == "" {
		return memory.Invalid("the model to convert to is not named")
	}
	return nil
}

func reindex(ctx context.Context, e *cortext.Engine, r *Reindex) (cortext.Stats, error) {
	if err := e.Reindex(ctx, r.Model); err != nil {
		return cortext.Stats{}, err
	}
	return e.Stats(ctx, cortext.Filter{})
}

// Prepare is the request of prepare.
type Prepare struct {
	plain
	Modality string `json:"modality"`
}

func prepare(ctx context.Context, e *cortext.Engine, r *Prepare) (Nothing, error) {
	return Nothing{}, e.Prepare(ctx, r.Modality)
}

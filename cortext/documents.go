package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

type (
	// A Piece is the Text at one [Place] in a file, with any Symbols that it defines.
	Piece = memory.Piece
	// A Place is a Line, a Page, a Paragraph, or a Row of a Sheet, counted from 1.
	Place = memory.Place
	// A Stamp is the Folder that a file was indexed from, and its Version then.
	Stamp = store.Stamp
)

// A Document is a file for [Engine.Index] to mirror.
type Document struct {
	// Path is absolute, with forward slashes.
	Path  string
	Stamp Stamp
	// Read returns what the file holds, and is nil if the file is gone. After an
	// error that matches [ErrInvalid] the file has no passages; any other leaves those that it had.
	Read func(context.Context) (Content, error)
}

// Content is the pieces of a file in their order, or else its picture or recording.
type Content struct {
	Pieces []Piece
	Media  *Media
	Time   time.Time
}

// Indexed counts what [Engine.Index] did.
type Indexed struct {
	// Files were read, Gone ones were removed, and Forgotten ones were left out.
	Files     int `json:"files"`
	Gone      int `json:"gone"`
	Forgotten int `json:"forgotten"`
	// These count passages. Withheld ones were forgotten, in the same file or another.
	Added    int `json:"added"`
	Kept     int `json:"kept"`
	Removed  int `json:"removed"`
	Withheld int `json:"withheld"`
	// Errors has one for each file that could not be read, which it names.
	Errors []error `json:"-"`
}

// Stamps returns, by path, those of the files in a folder that exactly one scope mirrors.
func (e *Engine) Stamps(ctx context.Context, scope Scope, folder string) (stamps map[string]Stamp, err error) {
	err = e.view(ctx, Filter{Scope: scope}, func(tx *store.Tx, _ memory.Selection) error {
		stamps, err = tx.Stamps(scope.String(), folder)
		return cmp.Or(admitScope(scope.String()), err)
	})
	return stamps, err
}

// Index makes a scope mirror some files. Each file's passages and stamp are
// replaced in one transaction. A passage that is still there keeps its ID, a text
// that the scope holds is not encoded again, secrets are redacted, and what was
// forgotten stays out. Passages neither supersede nor are superseded.
//
// A bad file does not stop the rest. The counts are true even after an error.
func (e *Engine) Index(ctx context.Context, scope Scope, documents []Document) (Indexed, error) {
	x := &indexing{Engine: e, scope: scope}
	err := e.use(ctx, Filter{Scope: scope}, func(memory.Selection) (err error) {
		if err = admitScope(scope.String()); err != nil || len(documents) == 0 {
			return err
		}
		if x.enc, err = e.encoder(ctx); err != nil {
			return err
		}
		if err = x.run(ctx, documents); err != nil || x.Removed == 0 {
			return err
		}
		if err = e.store.In(scope.String()).Erase(ctx, 0); errors.Is(err, ErrNotErased) {
			return nil // nothing was forgotten, and the next write finishes
		}
		return err
	})
	return x.Indexed, err
}

// An indexing is one call of Index.
type indexing struct {
	*Engine
	Indexed
	scope Scope
	enc   *encoder
}

// A mirror is a document on its way into the store.
type mirror struct {
	Document
	drafts    []*draft
	pieces    int // the drafts that it had before any was withheld
	replaces  bool
	forgotten bool
	err       error
}

// A batch of files shares one commit. It has batchBytes still to encode, or more
// if it replaces passages, since it then has to rebuild segments of the index.
const (
	batchFiles          = 2048
	batchPassages       = 8192
	replacingBatchBytes = 4 * batchBytes
)

// run reads one batch while it encodes the one before and stores the one before that.
func (x *indexing) run(ctx context.Context, documents []Document) error {
	group, ctx := errgroup.WithContext(ctx)
	read, encoded := make(chan []*mirror), make(chan []*mirror)
	send := func(to chan<- []*mirror, batch []*mirror) error {
		select {
		case to <- batch:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	group.Go(func() (err error) {
		defer fault.Catch(&err)
		defer close(read)
		for rest := documents; len(rest) > 0; {
			batch, err := x.readBatch(ctx, rest)
			if err != nil {
				return err
			}
			if rest, err = rest[len(batch):], send(read, batch); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() (err error) {
		defer fault.Catch(&err)
		defer close(encoded)
		for batch := range read {
			if err := x.encode(ctx, batch); err != nil {
				return err
			}
			if err := send(encoded, batch); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() (err error) {
		defer fault.Catch(&err)
		done := 0
		for batch := range encoded {
			if err := x.commit(ctx, batch); err != nil {
				return err
			}
			done += len(batch)
			x.options.Progress("indexing", int64(done), int64(len(documents)))
		}
		return nil
	})
	return group.Wait()
}

// readBatch reads as many of the first documents as make a batch.
func (x *indexing) readBatch(ctx context.Context, documents []Document) (batch []*mirror, err error) {
	for passages, size, room := 0, 0, batchBytes; len(batch) < min(len(documents), batchFiles) && passages < batchPassages && size < room; {
		m := &mirror{Document: documents[len(batch)]}
		if err := x.read(ctx, m); err != nil {
			return nil, err
		}
		if batch, passages = append(batch, m), passages+len(m.drafts); m.replaces {
			room = replacingBatchBytes
		}
		for _, d := range m.drafts {
			if d.media != nil {
				size += batchBytes / batchMedia
			} else if d.passages == nil {
				size += len(d.Text)
			}
		}
	}
	return batch, nil
}

// read gives a mirror its drafts, with the vectors that the store has for them.
func (x *indexing) read(ctx context.Context, m *mirror) error {
	if m.Read == nil {
		return nil
	}
	err := x.store.In(x.scope.String()).View(ctx, func(tx *store.Tx) (err error) {
		m.forgotten, err = tx.FileWasForgotten(x.scope.String(), m.Path)
		return err
	})
	if err != nil || m.forgotten {
		return err
	}
	m.drafts, m.err = x.draftsOf(ctx, m.Document)
	if m.pieces = len(m.drafts); m.pieces == 0 || m.drafts[0].media != nil {
		return ctx.Err()
	}
	return x.store.In(x.scope.String()).View(ctx, func(tx *store.Tx) error {
		held, err := tx.Document(x.scope.String(), m.Path)
		if m.replaces = len(held) > 0; err == nil {
			m.drafts, err = unforgotten(tx, m.drafts, held)
		}
		for i := 0; err == nil && i < len(m.drafts); i++ {
			m.drafts[i].passages, err = tx.Encoding(&m.drafts[i].Memory)
		}
		return err
	})
}

func (x *indexing) draftsOf(ctx context.Context, document Document) (drafts []*draft, err error) {
	if !utf8.ValidString(document.Path) {
		return nil, memory.Invalid("its name is not valid UTF-8")
	}
	content, err := document.Read(ctx)
	if err != nil {
		return nil, err
	}
	if content.Media != nil {
		content.Pieces = []Piece{{}}
	}
	for i, piece := range content.Pieces {
		d := newDraft(Note{
			Text: piece.Text, Media: content.Media, Scope: x.scope, Time: content.Time, Source: sourceIndex,
			Meta: piece.Meta(document.Path, i+1), Captured: true,
		}, new(Receipt))
		if err := d.admit(); err != nil {
			return nil, err
		}
		if d.Path() != document.Path {
			return nil, memory.Invalid("its name looks private or secret")
		}
		if d.Kind, d.Unrevised = KindPassage, false; !d.receipt.Private {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

const sourceIndex = "index"

// encode gives vectors to the drafts that lack them.
func (x *indexing) encode(ctx context.Context, batch []*mirror) error {
	var drafts []*draft
	for _, m := range batch {
		for _, d := range m.drafts {
			if d.passages == nil {
				drafts = append(drafts, d)
			}
		}
	}
	for len(drafts) > 0 {
		n := nextBatch(drafts)
		err := x.beholdAll(ctx, drafts[:n])
		if err == nil {
			err = x.enc.fill(ctx, drafts[:n])
		}
		if drafts = drafts[n:]; err != nil {
			return err
		}
	}
	return nil
}

// commit stores a batch, and counts it once that has succeeded.
func (x *indexing) commit(ctx context.Context, batch []*mirror) error {
	r := replacement{Indexed: x.Indexed, indexing: x, moved: map[int64]Meta{}}
	err := x.store.In(x.scope.String()).Update(ctx, func(tx *store.Tx) error {
		err := x.enc.pin(tx)
		for i := 0; err == nil && i < len(batch); i++ {
			err = r.replace(tx, batch[i])
		}
		if err != nil {
			return err
		}
		return tx.Relocate(r.moved, r.gone)
	})
	for _, m := range batch {
		for _, d := range m.drafts {
			d.release()
		}
		if m.err != nil && !strings.Contains(m.err.Error(), m.Path) { // those of media name it already
			m.err = fmt.Errorf("%s: %w", m.Path, m.err)
		}
		if m.err != nil {
			r.Errors = append(r.Errors, m.err)
		}
	}
	if err == nil {
		r.Removed += len(r.gone)
		x.Indexed = r.Indexed
	}
	return err
}

package cortext

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A Note is something to remember. Only Text or Media is required.
type Note struct {
	// Text is stored verbatim, less anything between <private> and </private>.
	Text string `json:"text"`
	// Media is a picture or a recording, of which Text is then the caption.
	// Speech in it is transcribed, and from then on behaves as text.
	Media *Media `json:"-"`
	// Key names the memory within its scope. Writing to a key again supersedes
	// what it held, or is a replay if nothing differs.
	Key   string `json:"key,omitempty"`
	Scope Scope  `json:"scope,omitzero"`
	// Time is when it was said. Zero, or a time in the future, means now. A note
	// that is identical to a memory, its Time included, is a replay.
	Time   time.Time `json:"time,omitzero"`
	Source string    `json:"source,omitempty"`
	// Speaker is who said it: a name, or [Assistant].
	Speaker string `json:"speaker,omitempty"`
	// Session groups the turns of one conversation, which then help to find each other.
	Session string   `json:"session,omitempty"`
	Kind    string   `json:"kind,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Meta    Meta     `json:"meta,omitempty"`
	// Replaces is the ID of a memory in the same scope that this one supersedes.
	Replaces int64 `json:"replaces,omitempty"`
	// Overheard says that nobody vouches for it. It then neither supersedes nor
	// outranks a note on the same fact.
	Overheard bool `json:"overheard,omitempty"`
	// ThroughMCP says that an agent wrote it with a tool. It is then Captured,
	// its Speaker is [Assistant], and its Source is [SourceMCP], which no other note may have.
	ThroughMCP bool `json:"-"`
	// NoRevise leaves the search for what this corrects to [Engine.Consolidate].
	NoRevise bool `json:"no_revise,omitempty"`
	// Captured says that it was taken automatically. Secrets in its text and
	// labels are then redacted first, and it is not stored if its Key was forgotten.
	Captured bool `json:"captured,omitempty"`
	// Occurrence is for a Captured turn whose Key stands for its words: 1 when they
	// are first said, 2 when they are said again, or [Live]. The note is a replay
	// if its key has that many memories.
	Occurrence int `json:"occurrence,omitempty"`
	// Undated says that Time is a guess, so the judge lets it supersede nothing.
	// It is kept in Meta as "undated".
	Undated bool `json:"undated,omitempty"`
}

// A Receipt says what became of a note.
type Receipt struct {
	ID  int64  `json:"id"`
	Key string `json:"key"`
	// Replayed says that the store held this already, as memory ID.
	Replayed bool `json:"replayed"`
	// Supersedes lists the memories that this one outdates.
	Supersedes []int64 `json:"supersedes"`
	// SupersededBy is set if the store already held something later that outdates it.
	SupersededBy int64 `json:"superseded_by,omitempty"`
	// Private says that all of the text was private, so that nothing was stored.
	Private bool `json:"private,omitempty"`
	// Forgotten says that the key of a Captured note was forgotten, so that nothing was stored.
	Forgotten bool `json:"forgotten,omitempty"`
	// Warning says why a memory that was stored could not be checked for
	// corrections, or its media not perceived. [Engine.Consolidate] catches up.
	// It also tells of a recording that could not all be decoded.
	Warning string `json:"warning,omitempty"`
	// Err says why the note was not stored.
	Err error `json:"-"`
}

// Remember stores a note and works out what it corrects. When it returns with
// no error the memory is on disk, and survives a crash or a loss of power.
func (e *Engine) Remember(ctx context.Context, n Note) (Receipt, error) {
	receipts, _ := e.RememberAll(ctx, []Note{n})
	return receipts[0], receipts[0].Err
}

// RememberAll is [Engine.Remember] for many notes, in order, and much faster:
// it encodes on all cores and shares commits. It always returns a receipt for
// each note. A bad note does not stop the rest; a failure of the store stops
// those after it. The error is nil only if no receipt has one.
func (e *Engine) RememberAll(ctx context.Context, notes []Note) ([]Receipt, error) {
	receipts, drafts := draftsOf(notes)
	err := e.use(ctx, Filter{}, func(memory.Selection) error {
		news, err := e.news(ctx, drafts)
		if err != nil {
			return err
		}
		if e.options.DryRun {
			for _, d := range news {
				d.committed = true
			}
			return nil
		}
		done := len(notes) - len(news)
		return e.write(ctx, news, e.put, func(batch []*draft) {
			e.reviseNew(ctx, batch)
			done += len(batch)
			e.options.Progress("remembering", int64(done), int64(len(notes)))
		})
	})
	for _, d := range drafts {
		if d.release(); !d.committed {
			*d.receipt = Receipt{Supersedes: []int64{}, Err: err}
		}
	}
	if i := slices.IndexFunc(receipts, func(r Receipt) bool { return r.Err != nil }); i >= 0 {
		return receipts, fmt.Errorf("note %d of %d: %w", i+1, len(notes), receipts[i].Err)
	}
	return receipts, nil
}

// draftsOf returns a receipt for each note, and a draft for each that has something to store.
func draftsOf(notes []Note) (receipts []Receipt, drafts []*draft) {
	receipts = make([]Receipt, len(notes))
	for i, n := range notes {
		d := newDraft(n, &receipts[i])
		if d.receipt.Err = d.admit(); d.receipt.Err == nil && !d.receipt.Private {
			drafts = append(drafts, d)
		}
	}
	return receipts, drafts
}

// A draft is a memory on its way into the store.
type draft struct {
	store.Record
	passages   []memory.Passage
	media      *Media // until it is opened
	specimen   *specimen
	original   *original // to keep
	replaces   int64
	revise     bool
	captured   bool
	occurrence int
	edges      []exportedEdge // of an imported memory, as are the links
	links      []exportedLink
	vectors    *exportedVectors
	receipt    *Receipt
	throughMCP bool
	committed  bool
}

func newDraft(n Note, receipt *Receipt) *draft {
	*receipt = Receipt{Supersedes: []int64{}}
	d := &draft{media: n.Media, replaces: n.Replaces, revise: !n.NoRevise, captured: n.Captured, occurrence: n.Occurrence, receipt: receipt}
	d.Unrevised = true
	d.Memory = Memory{
		Key: n.Key, Scope: n.Scope.String(), Time: n.Time, Source: n.Source, Speaker: n.Speaker,
		Session: n.Session, Kind: n.Kind, Tags: n.Tags, Meta: n.Meta, Modality: memory.Text, Text: n.Text,
		Overheard: n.Overheard,
	}
	if d.throughMCP = n.ThroughMCP; d.throughMCP {
		d.Source, d.Speaker, d.captured = SourceMCP, Assistant, true
	}
	if n.Undated {
		d.MarkUndated()
	}
	return d
}

// admit checks a note's draft, and says in its receipt if all of it was private.
func (d *draft) admit() error {
	if d.occurrence < Live || d.occurrence != 0 && (!d.captured || d.Key == "" || d.Session == "") {
		return memory.Invalid("an occurrence counts from 1, and needs a captured note with a key and a session")
	}
	err := admit(&d.Memory, d.media.perceptible())
	if err == nil && d.captured {
		redact(&d.Memory)
		err = admit(&d.Memory, true) // marks may have made it too long, or two tags the same
	}
	if err == nil && d.IsPassage() {
		err = memory.Invalid("the kind %q is kept for the passages of indexed files", KindPassage)
	}
	if err == nil && d.IsAlias() {
		err = memory.Invalid("the kind %q is kept for aliases", d.Kind)
	}
	if err == nil && d.Source == SourceMCP && !d.throughMCP {
		err = memory.Invalid("the source %q is kept for what agents write through MCP", SourceMCP)
	}
	if err == nil {
		d.receipt.Key, d.receipt.Private = d.Key, d.Text == "" && !d.media.perceptible()
	}
	return err
}

// release lets go of all that a draft needs only until it is stored.
func (d *draft) release() {
	d.specimen.close()
	d.passages, d.specimen, d.original = nil, nil, nil
}

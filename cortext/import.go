package cortext

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/store"
)

// Imported counts the lines of an import by what became of them.
type Imported struct {
	Added int `json:"added"`
	// Known memories were in the store already.
	Known int `json:"known"`
	// Forgotten memories were forgotten here, or hold nothing but private text.
	Forgotten int `json:"forgotten"`
	Refused   int `json:"refused"`
}

// Import adds the memories of an export that the store neither holds nor has
// forgotten, with their edges. A store that has never held a memory also takes
// their IDs; in any other, [Engine.Consolidate] then compares them with what
// was there. Refused, unless it is nil, hears of each bad line, and the rest go
// on. An import that was interrupted can simply be run again.
func (e *Engine) Import(ctx context.Context, r io.Reader, refused func(line int, err error)) (Imported, error) {
	im := &importer{Engine: e}
	err := e.use(ctx, Filter{}, func(memory.Selection) error {
		err := e.store.View(ctx, func(tx *store.Tx) (err error) {
			im.restoring, err = tx.IsNew()
			return err
		})
		if err != nil {
			return err
		}
		for batch, err := range lines.Batches(ctx, r, maxExportLine) {
			if err != nil {
				return err
			}
			var drafts []*draft
			for _, line := range batch {
				d, err := im.read(line)
				if err == nil {
					drafts = append(drafts, d)
				} else if im.Refused++; refused != nil {
					refused(line.Number, err)
				}
			}
			if err := im.add(ctx, drafts); err != nil {
				return err
			}
			e.options.Progress("importing", int64(im.Added+im.Known+im.Forgotten), -1)
		}
		return im.linkLoose(ctx)
	})
	return im.Imported, err
}

// maxExportLine has room for the largest original, in base64.
const maxExportLine = lines.MaxBytes + (MaxMediaBytes/3+1)*4

type importer struct {
	*Engine
	Imported
	restoring bool
	// loose are the edges of memories that were here already, and those whose
	// other end may be on a later line.
	loose []exportedEdge
}

func (im *importer) read(line lines.Line) (*draft, error) {
	var x exported
	if line.Err != nil {
		return nil, line.Err
	}
	in := struct {
		*exported
		Time     lines.Time `json:"time"`
		Claimed  lines.Time `json:"claimed"`
		Restated lines.Time `json:"restated"`
	}{&x, lines.Time{To: &x.Time}, lines.Time{To: &x.Claimed}, lines.Time{To: &x.Restated}}
	if err := lines.Decode(line.Text, &in); err != nil {
		return nil, err
	}
	if err := cmp.Or(x.admit(), x.validatePayload()); err != nil {
		return nil, err
	}
	// An ID near the limit would leave the store none for later memories.
	if !im.restoring || x.ID > store.MaxID/2 {
		x.ID = 0
	}
	x.Unrevised = (x.Unrevised || !im.restoring) && !x.IsPassage()
	// A key's edges follow from the versions that this store holds, which may be others.
	x.Edges = slices.DeleteFunc(x.Edges, func(e exportedEdge) bool { return e.Origin == memory.ByKey && !e.Undone })
	d := &draft{Record: x.Record, edges: x.Edges, links: x.Links, vectors: x.Vectors, receipt: new(Receipt)}
	if x.Media.Kept() {
		d.original = originalOf(x.Payload, x.Media.MIME)
	}
	return d, nil
}

// admit checks all of a line but its payload, and removes its private parts.
func (x *exported) admit() error {
	if x.UID == "" || x.Time.IsZero() {
		return memory.Invalid("the line has no uid or no time, so it is not from an export; new notes go to remember")
	}
	x.Modality = cmp.Or(x.Modality, Text)
	written := x.Text
	_, err := store.ParseUID(x.UID)
	for _, edge := range x.Edges {
		err = cmp.Or(err, edge.validate())
	}
	for _, link := range x.Links {
		err = cmp.Or(err, link.validate())
	}
	if !(-1 <= x.Use.Strength && x.Use.Strength <= 1) {
		return memory.Invalid("the strength of a use must be from -1 to 1")
	}
	if err := cmp.Or(err, x.validateMedia(), x.Vectors.validate(written), admit(&x.Memory, x.Modality != Text), admitTime(&x.Claimed), admitTime(&x.Restated)); err != nil {
		return err
	}
	if x.Spoken() && x.Text != written {
		return memory.Invalid("a transcript cannot have a private part")
	}
	if x.Text != written {
		x.Vectors = nil
	}
	return nil
}

func (x *exported) validatePayload() error {
	a, sum := cmp.Or(x.Media, new(Attachment)), sha256.Sum256(x.Payload)
	if a.Bytes != int64(len(x.Payload)) || a.Kept() && a.SHA256 != hex.EncodeToString(sum[:]) {
		return errPayload
	}
	return nil
}

var errPayload = memory.Invalid("the payload does not have the size and the SHA-256 that its media give")

// validateMedia checks that a line's modality, attachment and percept agree.
func (x *exported) validateMedia() error {
	a := x.Media
	switch {
	case x.Modality == Text && a == nil && x.Payload == nil && x.Percept == nil:
		return nil
	case x.Modality != Image && x.Modality != Audio && (x.Modality != Text || x.Percept != nil) || a == nil:
		return memory.Invalid("the modality must be %q, or else %q or %q with media", Text, Image, Audio)
	case len(a.SHA256) != hex.EncodedLen(sha256.Size):
		return errPayload
	case x.Percept != nil && (!hub.Known(x.Percept.Name) || x.Percept.Dimensions != len(x.Percept.Code) || !x.Percept.Usable()):
		return memory.Invalid("the percept is not one of a known model")
	case slices.ContainsFunc(a.Cues, func(c Span) bool { return c.Start < 0 || c.End < c.Start || len(x.Text) < c.End }):
		return memory.Invalid("a cue lies outside the text")
	}
	if a.Pending = x.Percept == nil && a.Kept() && !x.Spoken() && x.Modality != Text; !a.Kept() {
		return nil
	}
	return admitMIME(a.MIME)
}

func (x exportedEdge) validate() error {
	if !slices.Contains([]memory.Origin{memory.ByKey, memory.ByCaller, memory.ByJudge}, x.Origin) || x.Confidence < 0 || x.Confidence > 1 {
		return memory.Invalid(`an edge needs the origin "key", "caller" or "judge", and a confidence from 0 to 1`)
	}
	_, oldErr := store.ParseUID(x.Old)
	_, newErr := store.ParseUID(x.New)
	return cmp.Or(oldErr, newErr)
}

func (x exportedLink) validate() error {
	if x.Kind != memory.Anchor && x.Kind != memory.Reinforcement {
		return memory.Invalid("a link needs the kind %q or %q", memory.Anchor, memory.Reinforcement)
	}
	_, err := store.ParseUID(x.From)
	return err
}

// add stores the drafts that are news. It looks twice: first to spare the
// encoder, and again under the write lock to be sure.
func (im *importer) add(ctx context.Context, drafts []*draft) error {
	var news []*draft
	err := im.store.View(ctx, func(tx *store.Tx) error {
		for _, d := range drafts {
			if isNews, err := im.sift(tx, d); err != nil {
				return err
			} else if isNews {
				news = append(news, d)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if im.options.DryRun {
		im.Added, im.loose = im.Added+len(news), nil
		return nil
	}
	put := func(tx *store.Tx, d *draft) error {
		if isNews, err := im.sift(tx, d); err != nil || !isNews {
			return err
		}
		im.date(&d.Record)
		if err := insert(tx, d); err != nil {
			return err
		}
		if d.IsPassage() { // it may be of an older file, which the next Index is to settle
			if err := tx.Doubt(d.Scope, d.Path()); err != nil {
				return err
			}
		}
		if err := tie(tx, d.ID, d.links); err != nil {
			return err
		}
		loose, err := link(tx, d.edges)
		im.loose = append(im.loose, loose...)
		return err
	}
	return im.write(ctx, news, put, func(batch []*draft) {
		for _, d := range batch {
			if d.receipt.ID != 0 {
				im.Added++
			}
		}
	})
}

// sift reports whether a draft is news, and counts it if not.
func (im *importer) sift(tx *store.Tx, d *draft) (bool, error) {
	id, err := tx.IDOf(d.UID)
	if id != 0 {
		im.Known++
		im.loose = append(im.loose, d.edges...)
	}
	if err != nil || id != 0 {
		return false, err
	}
	forgotten, err := tx.WasForgotten(&d.Memory)
	if !forgotten && err == nil {
		forgotten, err = tx.Withholds(&d.Memory)
	}
	if forgotten = forgotten || d.Text == "" && d.Modality == Text; forgotten {
		im.Forgotten++
	}
	return !forgotten, err
}

func (im *importer) linkLoose(ctx context.Context) error {
	if len(im.loose) == 0 {
		return nil
	}
	return im.store.Update(ctx, func(tx *store.Tx) error {
		_, err := link(tx, im.loose)
		return err
	})
}

// tie adds the links to a memory from those that are in the store.
func tie(tx *store.Tx, to int64, links []exportedLink) error {
	for _, x := range links {
		from, err := tx.IDOf(x.From)
		if err := cmp.Or(err, tx.Tie(Link{From: from, To: to, Kind: x.Kind})); err != nil {
			return err
		}
	}
	return nil
}

// link adds edges, and returns those of which an end is not in the store.
func link(tx *store.Tx, edges []exportedEdge) (loose []exportedEdge, err error) {
	for _, x := range edges {
		older, oldErr := tx.IDOf(x.Old)
		newer, newErr := tx.IDOf(x.New)
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		if older == 0 || newer == 0 {
			loose = append(loose, x)
		} else if _, err := tx.Link(Edge{Old: older, New: newer, Origin: x.Origin, Confidence: x.Confidence, Undone: x.Undone}); err != nil {
			return nil, err
		}
	}
	return loose, nil
}

package cortext

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/memory"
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

package cortext

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// put stores one note, or finds that it is a replay, and fills in its receipt.
// A note that is refused has changed nothing, so the transaction goes on.
func (e *Engine) put(tx *store.Tx, d *draft) error {
	err := e.tryPut(tx, d)
	if errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound) {
		d.receipt.Err, err = err, nil
	}
	return err
}

var endOfTime = store.Moment{Micros: math.MaxInt64}

func (e *Engine) tryPut(tx *store.Tx, d *draft) (err error) {
	given := d.Time
	e.date(&d.Record)

	var latest, replaced *Memory
	if d.Key != "" {
		if latest, err = tx.Version(&d.Memory, endOfTime, store.Earlier); err != nil {
			return err
		}
	}
	if d.replaces != 0 {
		if replaced, err = one(tx, memory.Exactly(d.Scope), d.replaces); err != nil {
			return fmt.Errorf("replace %w", err)
		}
	}
	for _, old := range []*Memory{latest, replaced} {
		switch {
		case old == nil:
		case !operations.MaySupersede(old, &d.Memory):
			return memory.Invalid("an assistant cannot supersede memory %d, which is a person's", old.ID)
		case old.Time.After(d.Time) && (given.IsZero() || !d.Claimed.IsZero()):
			d.Time = old.Time // the clock has stepped back, but this is still the later word
		case old.Time.After(d.Time) && old == replaced:
			return memory.Invalid("memory %d was said after the note that is to replace it", old.ID)
		}
	}

	stored, err := replayOf(tx, d, given, latest)
	if err != nil {
		return err
	}
	if stored != nil {
		d.receipt.ID, d.receipt.Replayed, d.receipt.SupersededBy = stored.ID, true, stored.SupersededBy
	} else if err := insert(tx, d); err != nil {
		return err
	}
	if replaced == nil {
		return nil
	}
	return d.link(tx, Edge{Old: replaced.ID, New: d.receipt.ID, Origin: memory.ByCaller, Confidence: 1})
}

// date gives a record with no time, or a future one, the time of writing.
func (e *Engine) date(r *store.Record) {
	switch now := e.options.Now().Truncate(time.Microsecond); {
	case r.Time.IsZero():
		r.Time = now
	case r.Time.After(now):
		r.Claimed, r.Time = r.Time, now.In(r.Time.Location())
	}
}

// replayOf returns the memory that a draft repeats, if any: one with the same
// content and the same given time, or the current content of its key.
func replayOf(tx *store.Tx, d *draft, given time.Time, latest *Memory) (*Memory, error) {
	if !given.IsZero() {
		twins, err := tx.SaidAt(&d.Memory, given.UnixMicro())
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(twins, d.sameContent); i >= 0 {
			return &twins[i], nil
		}
	}
	if latest == nil || latest.SupersededBy != 0 || !d.sameContent(*latest) {
		return nil, nil
	}
	if d.Time.After(latest.Time) {
		return latest, tx.Restate(latest.ID, d.Time)
	}
	return latest, nil
}

func (d *draft) sameContent(m Memory) bool {
	return m.Text == d.Text && m.Source == d.Source && m.Speaker == d.Speaker && m.Session == d.Session &&
		m.Kind == d.Kind && slices.Equal(m.Tags, d.Tags) && reflect.DeepEqual(m.Meta, d.Meta)
}

// insert stores a draft, and links it in among the versions of its key by time,
// so that the order in which they arrive does not matter.
func insert(tx *store.Tx, d *draft) error {
	if err := tx.Insert(&d.Record, d.passages); err != nil {
		return err
	}
	if d.receipt.ID = d.ID; d.Key == "" {
		return nil
	}
	before, err := tx.Version(&d.Memory, store.MomentOf(d.Memory), store.Earlier)
	if err != nil {
		return err
	}
	after, err := tx.Version(&d.Memory, store.MomentOf(d.Memory), store.Later)
	if err != nil {
		return err
	}
	if after != nil {
		if err := d.link(tx, Edge{Old: d.ID, New: after.ID, Origin: memory.ByKey, Confidence: 1}); err != nil {
			return err
		}
	}
	if before == nil {
		return nil
	}
	if after != nil {
		if err := tx.DropKeyEdge(before.ID, after.ID); err != nil {
			return err
		}
	}
	if err := d.link(tx, Edge{Old: before.ID, New: d.ID, Origin: memory.ByKey, Confidence: 1}); err != nil {
		return err
	}
	return reinstate(tx, *before, d)
}

// reinstate handles A, B, A arriving as A, A, B. The second A was a replay, but
// now that B has come between them it is news, and gets a memory of its own.
func reinstate(tx *store.Tx, a Memory, b *draft) error {
	first, err := tx.Record(a)
	if err != nil || !first.Restated.After(b.Time) {
		return err
	}
	again := &draft{Record: store.Record{Memory: a}, receipt: new(Receipt)}
	again.ID, again.UID, again.Time = 0, "", first.Restated
	if again.passages, err = tx.Passages(a.ID); err != nil {
		return err
	}
	if err := errors.Join(tx.Unrestate(a.ID), insert(tx, again)); err != nil {
		return err
	}
	b.receipt.SupersededBy = again.ID
	return nil
}

// link adds an edge from or to a draft, and notes it in the receipt.
func (d *draft) link(tx *store.Tx, edge Edge) error {
	added, err := tx.Link(edge)
	if added {
		d.receipt.note(edge)
	}
	return err
}

func (r *Receipt) note(edge Edge) {
	if edge.Old == r.ID {
		r.SupersededBy = edge.New
	} else if !slices.Contains(r.Supersedes, edge.Old) {
		r.Supersedes = append(r.Supersedes, edge.Old)
	}
}

package cortext

import (
	"cmp"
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

func (e *Engine) tryPut(tx *store.Tx, d *draft) error {
	if settled, err := d.settle(tx); err != nil || settled {
		return err
	}
	given := d.Time
	e.date(&d.Record)
	latest, err := tx.Version(&d.Memory, endOfTime, store.Earlier)
	if err != nil {
		return err
	}
	var replaced *Memory
	if d.replaces != 0 {
		if replaced, err = one(tx, memory.Exactly(d.Scope), d.replaces); err != nil {
			return fmt.Errorf("replace %w", err)
		}
	}
	if given.IsZero() {
		if err := cmp.Or(keepOrder(tx, d), avoidTie(tx, d)); err != nil {
			return err
		}
	}
	for _, old := range []*Memory{latest, replaced} {
		if old != nil && old.Time.After(d.Time) && (given.IsZero() || !d.Claimed.IsZero()) {
			d.Time = old.Time // the clock has stepped back, but this is still the later word
		}
	}
	if replaced != nil && replaced.Time.After(d.Time) {
		return memory.Invalid("memory %d was said after the note that is to replace it", replaced.ID)
	}
	if err := d.maySupersede(replaced); err != nil {
		return err
	}

	stored, err := replayOf(tx, d, given, latest)
	if err != nil {
		return err
	}
	// To replace something later than itself, a memory has to be said again.
	if stored == nil || replaced != nil && memory.Chronological(*stored, *replaced) < 0 {
		d.Singular = stored == nil && !given.IsZero() && d.occurrence <= 1
		err = add(tx, d, latest)
	} else {
		err = replay(tx, d, stored, latest)
	}
	if err != nil || replaced == nil {
		return err
	}
	edge := Edge{Old: replaced.ID, New: d.receipt.ID, Origin: memory.ByCaller, Confidence: 1}
	added, err := tx.Link(edge)
	if added {
		d.receipt.note(edge)
	}
	return err
}

// longestStep is how far back a clock may step and be taken to be wrong now.
// Beyond that, it is taken to have been wrong before.
const longestStep = 30 * 24 * time.Hour

// keepOrder dates a draft no earlier than the last memory of its scope. Else a
// clock that steps back would let a fact supersede its own correction.
func keepOrder(tx *store.Tx, d *draft) error {
	last, err := tx.LastSaid(d.Scope)
	if step := last.Sub(d.Time); 0 < step && step <= longestStep {
		d.Time = d.Time.Add(step)
	}
	return err
}

// avoidTie moves a draft that brings its own UID past the memories of the same
// instant, since only a UID that the store makes is sure to win a tie.
func avoidTie(tx *store.Tx, d *draft) error {
	for instant := memory.Exactly(d.Scope); d.UID != ""; d.Time = instant.Until {
		instant.Since, instant.Until = d.Time, d.Time.Add(time.Microsecond)
		if tied, err := tx.IDs(instant); len(tied) == 0 {
			return err
		}
	}
	return nil
}

func (d *draft) maySupersede(old *Memory) error {
	switch {
	case old == nil || operations.MaySupersede(old, &d.Memory):
		return nil
	case old.IsPassage():
		return memory.Invalid("memory %d is a passage of a file: edit the file, or forget the passage", old.ID)
	case old.IsAlias():
		return memory.Invalid("memory %d is an alias: remove it, and add another", old.ID)
	case d.Overheard && !old.Overheard:
		return memory.Invalid("what was overheard cannot supersede memory %d, which was not", old.ID)
	}
	return fmt.Errorf("%w memory %d, which is a person's", ErrOutranked, old.ID)
}

// add inserts a note, unless it may not supersede the version of its key before it.
func add(tx *store.Tx, d *draft, before *Memory) (err error) {
	if before != nil && before.Time.After(d.Time) {
		if before, err = tx.Version(&d.Memory, store.Moment{Micros: d.Time.UnixMicro() + 1}, store.Earlier); err != nil {
			return err
		}
	}
	if err := d.maySupersede(before); err != nil {
		return err
	}
	return insert(tx, d)
}

// replay answers a note with the memory that it repeats. If that is what its
// key holds, it also notes how lately it was said, for reinstate.
func replay(tx *store.Tx, d *draft, stored, latest *Memory) error {
	d.receipt.ID, d.receipt.Replayed, d.receipt.SupersededBy = stored.ID, true, stored.SupersededBy
	if stored.Media == nil || !stored.Media.Pending {
		d.receipt.Warning = ""
	} else if d.receipt.Warning == "" {
		d.receipt.Warning = pendingWarning
	}
	if stored != latest || !d.Time.After(latest.Time) {
		return nil
	}
	return tx.Restate(latest.ID, d.Time)
}

// date gives a record with no time, or a future one, the time of writing.
func (e *Engine) date(r *store.Record) {
	now := e.options.Now().Truncate(time.Microsecond)
	if r.Restated.After(now) {
		r.Restated = now
	}
	switch {
	case r.Time.IsZero():
		r.Time = now
	case r.Time.After(now):
		r.Claimed, r.Time = r.Time, now.In(r.Time.Location())
	}
}

// replayOf returns the memory that a draft repeats, if any: one with the same
// content and the same given time, or the current content of its key.
func replayOf(tx *store.Tx, d *draft, given time.Time, latest *Memory) (*Memory, error) {
	if !given.IsZero() && d.occurrence <= 0 { // counted turns may share a time
		twins, err := tx.SaidAt(&d.Memory, given.UnixMicro())
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(twins, d.sameContent); i >= 0 {
			return &twins[i], nil
		}
	}
	if latest == nil || d.occurrence != 0 || latest.SupersededBy != 0 || !d.sameContent(*latest) {
		return nil, nil
	}
	return latest, nil
}

// sameContent ignores a transcript, which depends on the model that there was to make it.
func (d *draft) sameContent(m Memory) bool {
	return m.Caption() == d.Caption() && hashOf(m.Media) == hashOf(d.Media) && m.Source == d.Source && m.Speaker == d.Speaker && m.Session == d.Session &&
		m.Kind == d.Kind && slices.Equal(m.Tags, d.Tags) && reflect.DeepEqual(m.Meta, d.Meta)
}

func hashOf(a *Attachment) string {
	if a == nil {
		return ""
	}
	return a.SHA256
}

// keepMedia stores a draft's original. It leaves pending a percept that the store cannot compare with its others.
func keepMedia(tx *store.Tx, d *draft) error {
	if d.Percept != nil {
		if fits, err := tx.Fits(d.Modality, d.Percept); err != nil {
			return err
		} else if !fits {
			d.Percept, d.Media.Pending = nil, d.Media.Kept() && !d.Spoken()
		}
	}
	if d.original == nil {
		return nil
	}
	return tx.Keep(d.Scope, d.Media.SHA256, d.original.reader())
}

// insert is place, followed by reinstate.
func insert(tx *store.Tx, d *draft) error {
	if err := place(tx, d); err != nil {
		return err
	}
	return reinstate(tx, d)
}

// place stores a draft, and links it in among the versions of its key by time,
// so that the order in which they arrive does not matter.
func place(tx *store.Tx, d *draft) error {
	if err := keepMedia(tx, d); err != nil {
		return err
	}
	if err := tx.Insert(&d.Record, d.passages); err != nil {
		return err
	}
	d.receipt.ID = d.ID
	edges, err := tx.Chain(&d.Memory)
	if err != nil {
		return err
	}
	for _, edge := range edges {
		d.receipt.note(edge)
	}
	return nil
}

// saidAgain returns the version before b, if that was restated after b.
func saidAgain(tx *store.Tx, b *Memory) (*store.Record, error) {
	a, err := tx.Version(b, store.MomentOf(*b), store.Earlier)
	if a == nil {
		return nil, err
	}
	first, err := tx.Record(*a)
	if err != nil || !first.Restated.After(b.Time) {
		return nil, err
	}
	return &first, nil
}

// reinstate handles A, B, A arriving as A, A, B. The second A was a replay, but
// now that B has come between them it is news, and gets a memory of its own.
func reinstate(tx *store.Tx, b *draft) error {
	a, err := saidAgain(tx, &b.Memory)
	if a == nil {
		return err
	}
	again := &draft{Record: store.Record{Memory: a.Memory, Unrevised: true, Percept: a.Percept}, receipt: new(Receipt)}
	again.ID, again.UID, again.Time = 0, "", a.Restated
	if again.passages, err = tx.Passages(a.ID); err != nil {
		return err
	}
	if err := cmp.Or(tx.Unrestate(a.ID), insert(tx, again)); err != nil {
		return err
	}
	if slices.Contains(again.receipt.Supersedes, b.ID) {
		b.receipt.SupersededBy = again.ID
	}
	return nil
}

func (r *Receipt) note(edge Edge) {
	if edge.Old == r.ID {
		r.SupersededBy = edge.New
	} else if !slices.Contains(r.Supersedes, edge.Old) {
		r.Supersedes = append(r.Supersedes, edge.Old)
	}
}

package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// stepBytes bounds a step of draining, as stepMemories does.
const stepBytes = 8 << 10

// Drained reports a call of [Engine.Drain].
type Drained struct {
	// Count is the number of notes that left the spool.
	Count int
	// Warning says why one was dropped, or not checked for corrections.
	Warning string
}

// Drain stores the notes that wait in the store's [Spool], with their own
// times. A note leaves the spool after its commit and is a replay from then on,
// so each is stored once wherever a process dies. Drain works in small steps,
// and starts none but the first after the deadline, unless that is zero.
func (e *Engine) Drain(ctx context.Context, deadline time.Time) (d Drained, err error) {
	err = e.use(ctx, Filter{}, func(memory.Selection) error {
		return e.spool.locked(ctx, func(entries []fs.DirEntry) error {
			for i, step := range drainSteps(entries) {
				if i > 0 && !deadline.IsZero() && time.Now().After(deadline) {
					break
				}
				if err := e.drainStep(ctx, step, &d); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return d, err
}

// drainSteps keeps the order of the files, except that long ones go last: one
// that takes more time than any hook has must not hold up the rest.
func drainSteps(entries []fs.DirEntry) (steps [][]fs.DirEntry) {
	var long [][]fs.DirEntry
	var room int64
	for _, entry := range entries {
		info, err := entry.Info()
		switch last := len(steps) - 1; {
		case err != nil || info.Size() > stepBytes:
			long = append(long, []fs.DirEntry{entry})
		case last < 0 || info.Size() > room || len(steps[last]) == stepMemories:
			steps, room = append(steps, []fs.DirEntry{entry}), stepBytes-info.Size()
		default:
			steps[last], room = append(steps[last], entry), room-info.Size()
		}
	}
	return append(steps, long...)
}

func (e *Engine) drainStep(ctx context.Context, entries []fs.DirEntry, d *Drained) error {
	var files []*spooled
	var notes []Note
	for _, entry := range entries {
		switch n, err := e.spool.read(entry); {
		case errors.Is(err, errTorn):
			d.Warning = err.Error()
		case err != nil:
			return err
		case n != nil:
			files, notes = append(files, n), append(notes, n.Note)
		}
	}
	receipts, _ := e.RememberAll(ctx, notes)
	for i, r := range receipts {
		if errors.Is(r.Err, ErrInvalid) {
			r.Warning = fmt.Sprintf("a spooled note was refused: %v", r.Err)
		} else if r.Err != nil {
			return r.Err
		}
		if err := files[i].remove(); err != nil {
			return err
		}
		d.Count, d.Warning = d.Count+1, cmp.Or(d.Warning, r.Warning)
	}
	return nil
}

// drain is the stage of a pass over the whole store that empties the spool.
func (p *pass) drain(ctx context.Context) (int, error) {
	if p.scope != memory.Root {
		return 0, nil
	}
	d, err := p.Drain(ctx, p.deadline)
	if p.Warning = d.Warning; err == nil && d.Count > 0 {
		p.steps++
	}
	return d.Count, err
}

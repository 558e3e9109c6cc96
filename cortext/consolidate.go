package cortext

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A Consolidation reports a pass of [Engine.Consolidate].
type Consolidation struct {
	// Done is false if the deadline left work for another pass.
	Done bool `json:"done"`
	// Stages are those that ran, in order.
	Stages []Stage `json:"stages"`
	// Edges are the corrections that it found.
	Edges []Edge `json:"edges"`
	// Warning says why some pictures or recordings are still pending, or a spooled note was dropped.
	Warning string  `json:"warning,omitempty"`
	TotalMS float64 `json:"total_ms"`
}

// A Stage is one part of a consolidation, with what it counts: "drain" (notes
// that waited in the [Spool], if there were any and the pass covers the whole store), "perceive"
// (pending pictures and recordings, if there were any), "revise" (memories checked
// for corrections), "group" (memories put in a family of near-duplicates),
// "distil" (memories read for their topics) or "merge" (index segments built).
type Stage struct {
	Name  string  `json:"name"`
	Count int     `json:"count"`
	MS    float64 `json:"ms"`
}

// Consolidate does the work that writes leave for later. It perceives the media
// that were stored without their model, finds the corrections among memories that
// were stored without that check, groups near-duplicates under one hit, finds their
// topics, and merges the index. It deletes nothing, and looks only at what is new since the last
// pass. With no scope it covers the whole store.
//
// It keeps its work in small steps, and starts none but the first after the
// deadline, unless that is zero. Another pass goes on from there, as it does
// after a cancellation or a crash.
func (e *Engine) Consolidate(ctx context.Context, scope Scope, deadline time.Time) (Consolidation, error) {
	start, f := time.Now(), wholeByDefault(Filter{Scope: scope})
	p := &pass{Engine: e, Consolidation: Consolidation{Done: true, Edges: []Edge{}}, scope: f.Scope.String(), deadline: deadline}
	err := e.use(ctx, f, func(memory.Selection) error {
		byShard := func(stage func(context.Context) (int, error)) func(context.Context) (int, error) {
			return func(ctx context.Context) (int, error) { return p.byShard(ctx, f.Scope.String(), stage) }
		}
		for _, stage := range []struct {
			name string
			run  func(context.Context) (int, error)
		}{
			{"drain", p.drain}, {"perceive", byShard(p.perceive)}, {"revise", byShard(p.catchUp)},
			{"group", byShard(p.group)}, {"distil", byShard(p.distil)}, {"merge", byShard(p.merge)},
		} {
			began, before := time.Now(), p.steps
			count, err := stage.run(ctx)
			if p.steps > before || stage.name != "drain" && stage.name != "perceive" {
				p.Stages = append(p.Stages, Stage{stage.name, count, millisecondsSince(began)})
			}
			if err != nil || !p.Done {
				return err
			}
		}
		return nil
	})
	p.Done, p.TotalMS = p.Done && err == nil, millisecondsSince(start)
	return p.Consolidation, err
}

// A pass is a consolidation in progress.
type pass struct {
	*Engine
	Consolidation
	deadline time.Time
	steps    int

	// What the stage that is running works on.
	scope     string
	selection memory.Selection
	shard     *store.Store
}

// byShard runs a stage on a scope, a shard at a time, since only there do IDs tell what is new.
func (p *pass) byShard(ctx context.Context, scope string, stage func(context.Context) (int, error)) (total int, err error) {
	scopes, err := p.store.Apart(ctx, scope)
	for i := 0; err == nil && i < len(scopes) && (p.Done || p.steps == 0); i++ {
		p.scope, p.selection, p.shard = scopes[i], Filter{Scope: ScopeOf(scopes[i])}.Selection(), p.store.In(scopes[i])
		var count int
		count, err = stage(ctx)
		total += count
	}
	return total, err
}

// stepMemories is how many memories one step takes on: a few hundredths of a second's work.
const stepMemories = 32

// proceed reports whether there is time for another step.
func (p *pass) proceed() bool {
	p.steps++
	p.Done = p.steps == 1 || p.deadline.IsZero() || time.Now().Before(p.deadline)
	return p.Done
}

// inSteps calls do on the IDs that list returns, a step at a time.
func (p *pass) inSteps(ctx context.Context, what string, size int, list func(*store.Tx) ([]int64, error), do func([]int64) error) error {
	var ids []int64
	err := p.shard.View(ctx, func(tx *store.Tx) (err error) {
		ids, err = list(tx)
		return err
	})
	for done := 0; err == nil && done < len(ids) && p.proceed(); {
		step := ids[done:min(done+size, len(ids))]
		err, done = do(step), done+len(step)
		p.options.Progress(what, int64(done), int64(len(ids)))
	}
	return err
}

// since lists the memories that have come after a stage's mark.
func (p *pass) since(mark func(tx *store.Tx, scope string) (int64, error)) func(*store.Tx) ([]int64, error) {
	return func(tx *store.Tx) ([]int64, error) {
		last, err := mark(tx, p.scope)
		if err != nil {
			return nil, err
		}
		return tx.After(tx.Stated(p.selection), last)
	}
}

// perceive completes pending memories, one a step. One that it cannot must not hold up the rest of the pass.
func (p *pass) perceive(ctx context.Context) (done int, err error) {
	list := func(tx *store.Tx) ([]int64, error) { return tx.Pending(p.selection) }
	err = p.inSteps(ctx, "perceiving", 1, list, func(ids []int64) error {
		switch err := p.complete(ctx, ids[0]); {
		case err == nil:
			done++
		case errors.Is(err, ErrNoModel), errors.Is(err, ErrInvalid):
			p.Warning = fault.Warning(ctx, fmt.Sprintf("memory %d is still pending", ids[0]), err)
		case !errors.Is(err, ErrNotFound): // which means forgotten meanwhile
			return err
		}
		return nil
	})
	return done, err
}

func (p *pass) catchUp(ctx context.Context) (revised int, err error) {
	list := func(tx *store.Tx) ([]int64, error) { return tx.Unrevised(p.selection) }
	err = p.inSteps(ctx, "revising", stepMemories, list, func(ids []int64) error {
		edges, err := p.revise(ctx, p.shard, ids)
		if err == nil {
			revised, p.Edges = revised+len(ids), append(p.Edges, edges...)
		}
		return err
	})
	return revised, err
}

func (p *pass) group(ctx context.Context) (grouped int, err error) {
	list := p.since((*store.Tx).Grouped)
	err = p.inSteps(ctx, "grouping", stepMemories, list, func(ids []int64) error {
		var links []Link
		err := p.shard.View(ctx, func(tx *store.Tx) (err error) {
			links, err = kinships(tx, ids)
			return err
		})
		if err != nil {
			return err
		}
		return p.shard.Tidy(ctx, func(tx *store.Tx) error {
			for _, link := range links {
				if adopted, err := tx.Adopt(link.From, link.To); err != nil {
					return err
				} else if adopted {
					grouped++
				}
			}
			return tx.SetGrouped(p.scope, ids[len(ids)-1])
		})
	})
	return grouped, err
}

func (p *pass) merge(ctx context.Context) (built int, err error) {
	for more := true; more && err == nil && p.proceed(); {
		if more, err = p.shard.Compact(ctx); more {
			built++
		}
	}
	return built, err
}

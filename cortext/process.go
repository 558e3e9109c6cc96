package cortext

import (
	"context"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A Retention says what [Engine.Process] may do with a signal. The empty one is Natural.
type Retention string

// The retentions.
const (
	// Natural stores the signal unless it is silence, filler or a repetition.
	Natural Retention = "natural"
	// Durable stores it whatever it is, and closes its unit.
	Durable Retention = "durable"
	// Boundary is Natural, and closes its unit.
	Boundary Retention = "boundary"
	// Ephemeral only retrieves. It changes nothing, on disk or in later packets.
	Ephemeral Retention = "ephemeral"
)

// A Signal is one input of a stream. Its Text may be empty, unless it is
// Durable. One with a Key or with Replaces is stored like a Durable one. Media
// that are not stored so deliberately count as Overheard, and should hold whole
// utterances: a word that is cut in two is lost.
type Signal struct {
	Note
	Retention Retention `json:"retention,omitempty"`
	// Embedding asks for the signal's embedding in the packet.
	Embedding bool `json:"include_embedding,omitempty"`
	// Unfiltered lets silence and an unchanged scene reach the models.
	Unfiltered bool `json:"unfiltered,omitempty"`
}

// A Packet is the context of a signal.
type Packet struct {
	// Retrieved are the stored memories that bear on the signal, the best first.
	Retrieved []Hit
	// ShouldInterrupt says that the first of them is worth raising now. It is
	// then current, and no question.
	ShouldInterrupt bool
	// Working is the scope's working memory, the oldest first.
	Working []Memory
	// Warning says why some memories could not be searched in full.
	Warning string
	// Appearances are by ID, for those of both lists that have any. They include this packet.
	Appearances map[int64]Appearances

	// Stored is the receipt if the signal was stored, and Dropped otherwise the
	// write gate's reason: "silence", "filler" or "repetition".
	Stored  *Receipt
	Dropped string
	// Filtered is Dropped, if that was plain before any model ran. For a Natural
	// signal the packet is then empty.
	Filtered string
	// Screened is the signal's modality, if it was looked at for that.
	Screened string
	// Transcript is what is said in the signal's recording, whether or not that was stored.
	Transcript string
	// Unit is the one that it joined, and Anchor the ID of any memory that it follows up.
	Unit, Anchor int64
	// Boundary is "pause" or "drift" if the signal began a new unit, "capacity"
	// or "explicit_turn" if it ended one, and otherwise empty. BoundaryScore is
	// above a half just when there is one.
	Boundary      string
	BoundaryScore float64
	// Evicted are the IDs that were forgotten to stay within [Options.Capacity].
	Evicted []int64

	// Effective are the knobs as homeostasis has moved them.
	Effective Knobs
	// Coherence is the cosine between the last memory and the few before it.
	Coherence float64
	// Consolidation is "none", "recommended" or "required".
	Consolidation string

	Embedding []float32
	// HydrateMS is the time to read working memory, and ProcessMS all but that and encoding.
	EncodeMS, ProcessMS, HydrateMS, TotalMS float64
}

// Process passes one signal of a stream through the control loop of its scope.
// The loop decides whether to store it and where its unit ends, and whether a
// memory should be raised. What it stored is on disk when Process returns, as is
// the loop's own state, so the same signals at the same times give the same
// packets however often the engine is reopened.
func (e *Engine) Process(ctx context.Context, s Signal) (Packet, error) {
	start := time.Now()
	p := &process{Engine: e, Signal: s, draft: newDraft(s.Note, new(Receipt))}
	err := e.use(ctx, Filter{Scope: s.Scope}, func(selection memory.Selection) error {
		p.selection = selection
		defer p.draft.release()
		for _, step := range []func(context.Context) error{p.admit, p.filter, p.perceive, p.encode, p.retrieve, p.commit} {
			if err := step(ctx); err != nil {
				return err
			}
			if p.Filtered != "" && p.Retention == Natural {
				p.Dropped, p.Effective, p.Consolidation = p.Filtered, e.knobs, consolidationNone
				return nil
			}
		}
		p.finish(ctx)
		p.recount(ctx)
		return nil
	})
	if err != nil {
		return Packet{}, err
	}
	p.TotalMS = millisecondsSince(start)
	p.ProcessMS = p.TotalMS - p.EncodeMS - p.HydrateMS
	return p.Packet, nil
}

// Flush closes the open units of exactly one scope, so that the next signal of
// each source begins a new one. It has nothing to store: that is done already.
func (e *Engine) Flush(ctx context.Context, scope Scope) error {
	return e.changeLoop(ctx, scope, (*operations.Loop).Flush)
}

// Reset is Flush, and also empties the scope's working memory and undoes what
// its loop has adapted to. It removes no memory.
func (e *Engine) Reset(ctx context.Context, scope Scope) error {
	e.scenes.reset(scope.String())
	return e.changeLoop(ctx, scope, (*operations.Loop).Reset)
}

func (e *Engine) changeLoop(ctx context.Context, scope Scope, change func(*operations.Loop)) error {
	return e.use(ctx, Filter{Scope: scope}, func(memory.Selection) error {
		if err := admitScope(scope.String()); err != nil {
			return err
		}
		return e.store.In(scope.String()).Update(ctx, func(tx *store.Tx) error {
			var loop operations.Loop
			if err := tx.Loop(scope.String(), &loop); err != nil {
				return err
			}
			change(&loop)
			return tx.SetLoop(scope.String(), &loop)
		})
	})
}

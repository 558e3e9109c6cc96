package cortext

import (
	"cmp"
	"context"
	"slices"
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
// Durable. One with a Key or with Replaces is stored like a Durable one.
type Signal struct {
	Note
	Retention Retention `json:"retention,omitempty"`
	// Embedding asks for the signal's embedding in the packet.
	Embedding bool `json:"include_embedding,omitempty"`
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

	// Stored is the receipt if the signal was stored, and Dropped otherwise the
	// write gate's reason: "silence", "filler" or "repetition".
	Stored  *Receipt
	Dropped string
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
	p := &process{Engine: e, Signal: s}
	err := e.use(ctx, Filter{Scope: s.Scope}, func(selection memory.Selection) error {
		p.selection = selection
		for _, step := range []func(context.Context) error{p.admit, p.encode, p.retrieve, p.commit} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		p.finish(ctx)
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
	return e.changeLoop(ctx, scope, (*operations.Loop).Reset)
}

func (e *Engine) changeLoop(ctx context.Context, scope Scope, change func(*operations.Loop)) error {
	return e.use(ctx, Filter{Scope: scope}, func(memory.Selection) error {
		if err := admitScope(scope.String()); err != nil {
			return err
		}
		return e.store.Update(ctx, func(tx *store.Tx) error {
			var loop operations.Loop
			if err := tx.Loop(scope.String(), &loop); err != nil {
				return err
			}
			change(&loop)
			return tx.SetLoop(scope.String(), &loop)
		})
	})
}

// A process is one signal on its way through the loop.
type process struct {
	*Engine
	Signal
	Packet
	selection memory.Selection

	draft  *draft
	enc    *encoder // nil for a blank signal, as is the vector
	vector memory.Vector
	recall *recall
	ranked []operations.Hit
	size   int // of the scope, before the signal
}

// deliberate reports whether the caller, and not the gate, decides that the signal is stored.
func (p *process) deliberate() bool { return p.Retention == Durable || p.Key != "" || p.Replaces != 0 }

func (p *process) admit(context.Context) error {
	p.Retention = cmp.Or(p.Retention, Natural)
	if !slices.Contains([]Retention{Natural, Durable, Boundary, Ephemeral}, p.Retention) {
		return memory.Invalid("the retention is %q, and must be %q, %q, %q or %q", p.Retention, Natural, Durable, Boundary, Ephemeral)
	}
	p.draft = newDraft(p.Note, new(Receipt))
	p.draft.Natural = p.Retention == Natural && !p.deliberate()
	if blank(p.Text) && !p.deliberate() {
		p.draft.Text = ""
		return admitLabels(&p.draft.Memory)
	}
	return p.draft.admit()
}

func (p *process) encode(ctx context.Context) (err error) {
	if blank(p.draft.Text) {
		return nil
	}
	if p.enc, err = p.encoder(ctx); err != nil {
		return err
	}
	start := time.Now()
	encoded, err := p.enc.Encode(ctx, []string{p.draft.Text})
	if err != nil {
		return err
	}
	embedding, _ := pooled(encoded[0])
	if p.Signal.Embedding {
		p.Packet.Embedding = embedding
	}
	p.draft.passages, p.vector = quantized(encoded[0]), memory.Quantize(embedding)
	p.EncodeMS = millisecondsSince(start)
	return nil
}

// retrieve searches a snapshot, so that no other writer waits for it.
func (p *process) retrieve(ctx context.Context) error {
	return p.store.View(ctx, func(tx *store.Tx) (err error) {
		if p.size, p.Consolidation, err = backlog(tx, p.draft.Scope); err != nil {
			return err
		}
		cue := operations.Cue(p.draft.Text)
		if cue == "" {
			return nil
		}
		q := &Query{Text: cue, Time: p.draft.Time, Asker: p.draft.Speaker, Top: p.knobs.Hits()}
		if p.recall, err = p.newRecall(p.enc, q, p.selection); err != nil {
			return err
		}
		p.ranked, err = p.recall.run(tx, func(wording string) (memory.Vector, error) {
			if wording == p.draft.Text || !p.recall.question.Asks() {
				return p.vector, nil
			}
			return p.enc.vector(ctx, wording)
		})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(p.ranked, func(h operations.Hit) bool { return p.recall.question.Told(p.recall.found[h.ID]) }); i >= 0 {
			p.ranked[i].Tells = true
		}
		return nil
	})
}

// commit steps the loop and stores the signal in one transaction. The state is
// read within it, so that processes that share a scope share one loop.
func (p *process) commit(ctx context.Context) error {
	transact := p.store.Update
	if p.Retention == Ephemeral {
		transact = p.store.View
	}
	return transact(ctx, func(tx *store.Tx) error {
		var loop operations.Loop
		if err := tx.Loop(p.draft.Scope, &loop); err != nil {
			return err
		}
		signal := p.signal(tx)
		held, recent, err := p.hydrate(tx, &loop, signal.Source)
		if err != nil {
			return err
		}
		if p.Retention == Ephemeral {
			p.adopt(loop.Glance(signal, p.ranked, p.knobs))
		} else if err := p.step(tx, &loop, signal, recent, held); err != nil {
			return err
		}
		for _, id := range loop.Working {
			if m := held[id]; m != nil {
				p.Working = append(p.Working, *m)
			}
		}
		p.Effective, p.Coherence = loop.Effective(p.knobs), loop.Coherence
		return nil
	})
}

func (p *process) signal(tx *store.Tx) operations.Signal {
	dated := p.draft.Record
	p.date(&dated)
	return operations.Signal{
		Heard:  operations.Heard{Memory: &dated.Memory, Vector: p.vector},
		Source: tx.Pseudonym(dated.Source), Voice: tx.Pseudonym(dated.Speaker),
		Keep: p.deliberate() && !blank(dated.Text), Close: p.Retention != Natural,
	}
}

// hydrate reads the memories that a loop refers to. Some may have been forgotten.
func (p *process) hydrate(tx *store.Tx, loop *operations.Loop, source int64) (held map[int64]*Memory, recent []operations.Heard, err error) {
	defer func(start time.Time) { p.HydrateMS = millisecondsSince(start) }(time.Now())
	ids := slices.Concat(loop.Working, loop.Recent(source))
	slices.Sort(ids)
	memories, err := tx.Memories(memory.Exactly(p.draft.Scope), slices.Compact(ids)...)
	if err != nil {
		return nil, nil, err
	}
	held = make(map[int64]*Memory, len(memories)+1)
	for i := range memories {
		held[memories[i].ID] = &memories[i]
	}
	vectors, err := tx.Openings(loop.Recent(source))
	for _, id := range loop.Recent(source) {
		if v, ok := vectors[id]; ok && held[id] != nil {
			recent = append(recent, operations.Heard{Memory: held[id], Vector: v})
		}
	}
	return held, recent, err
}

func (p *process) step(tx *store.Tx, loop *operations.Loop, signal operations.Signal, recent []operations.Heard, held map[int64]*Memory) error {
	if p.enc != nil {
		if err := p.enc.pin(tx); err != nil {
			return err
		}
	}
	d := loop.Step(signal, recent, p.ranked, p.knobs)
	p.adopt(d)
	if d.TakenUp != 0 {
		if err := p.feedback(tx, true, signal.Time, d.TakenUp); err != nil {
			return err
		}
	}
	if d.Dropped == "" {
		m, err := p.keep(tx, d)
		if err != nil {
			return err
		}
		held[m.ID] = m
		loop.Hold(m)
	}
	return tx.SetLoop(p.draft.Scope, loop)
}

// adopt puts a decision in the packet.
func (p *process) adopt(d operations.Decision) {
	p.Dropped, p.Boundary, p.BoundaryScore = d.Dropped, d.Boundary.Type, d.Boundary.Score
	p.ranked, p.ShouldInterrupt = d.Hits, d.Interrupt
}

// keep stores the signal, and returns its memory.
func (p *process) keep(tx *store.Tx, d operations.Decision) (*Memory, error) {
	p.draft.Unit = d.Unit
	if err := p.tryPut(tx, p.draft); err != nil {
		return nil, err
	}
	if p.Stored = p.draft.receipt; p.Stored.Replayed {
		return one(tx, memory.Selection{}, p.Stored.ID)
	}
	if p.Unit, p.Anchor = d.Unit, d.Anchor; d.Anchor != 0 {
		if err := tx.Tie(Link{From: d.Anchor, To: p.draft.ID, Kind: memory.Anchor}); err != nil {
			return nil, err
		}
	}
	return &p.draft.Memory, nil
}

// finish does what follows the commit. None of it can undo that, or fail the call.
func (p *process) finish(ctx context.Context) {
	if p.recall != nil {
		p.Retrieved = p.recall.hits(p.ranked)
	}
	r := p.draft.receipt
	if r.Private {
		p.Stored, p.Dropped = r, ""
	}
	if r.ID == 0 {
		return
	}
	p.reviseNew(ctx, []*draft{p.draft})
	if !r.Replayed {
		var err error
		if p.Evicted, err = p.evict(ctx, p.draft.Scope, p.size+1); err != nil {
			r.Warning = "stored, but the scope may be over its capacity: " + err.Error()
		}
	}
	if r.Warning != "" && p.Consolidation == consolidationNone {
		p.Consolidation = consolidationRecommended
	}

	// The packet was read before all that, and must not show what is no longer so.
	gone := func(m *Memory) bool {
		if m.ID == r.ID {
			m.SupersededBy = r.SupersededBy
		} else if m.SupersededBy == 0 && slices.Contains(r.Supersedes, m.ID) {
			m.SupersededBy = r.ID
		}
		return slices.Contains(p.Evicted, m.ID)
	}
	working := p.Working[:0]
	for _, m := range p.Working {
		if !gone(&m) {
			working = append(working, m)
		}
	}
	retrieved := p.Retrieved[:0]
	for i, h := range p.Retrieved {
		absent := gone(&h.Memory) || h.ID == r.ID
		if !absent {
			retrieved = append(retrieved, h)
		}
		if i == 0 && (absent || h.SupersededBy != 0) {
			p.ShouldInterrupt = false
		}
	}
	p.Working, p.Retrieved = working, retrieved
}

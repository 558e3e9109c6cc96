package cortext

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/detect"
	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A process is one signal on its way through the loop.
type process struct {
	*Engine
	Signal
	Packet
	selection memory.Selection

	draft  *draft
	enc    *encoder // nil for a blank signal, as is the vector
	vector memory.Vector
	sample *perception   // of a picture, or of a sound with no speech
	scene  *detect.Scene // to remember once the picture is stored
	recall *recall
	ranked []operations.Hit
	size   int   // of the scope, before the signal
	raised int64 // the memory whose interrupt was counted
}

// deliberate reports whether the caller, and not the gate, decides that the signal is stored.
func (p *process) deliberate() bool { return p.Retention == Durable || p.Key != "" || p.Replaces != 0 }

func (p *process) admit(context.Context) (err error) {
	p.Retention = cmp.Or(p.Retention, Natural)
	if !slices.Contains([]Retention{Natural, Durable, Boundary, Ephemeral}, p.Retention) {
		return memory.Invalid("the retention is %q, and must be %q, %q, %q or %q", p.Retention, Natural, Durable, Boundary, Ephemeral)
	}
	p.draft.Natural = p.Retention == Natural && !p.deliberate()
	if blank(p.Text) && p.Media == nil && !p.deliberate() {
		p.draft.Text = ""
		return admitLabels(&p.draft.Memory)
	}
	if err := p.draft.admit(); err != nil || p.Media == nil || p.draft.receipt.Private {
		return err
	}
	p.draft.Overheard = p.Overheard || p.Media.perceptible() && !p.deliberate()
	p.draft.specimen, err = p.open(p.Media)
	return err
}

// perceive reads the signal's media, unless the filter has dropped them.
func (p *process) perceive(ctx context.Context) (err error) {
	d, start := p.draft, time.Now()
	if d.specimen == nil || p.Filtered != "" {
		return nil
	}
	var seen perception
	if p.Retention == Ephemeral {
		seen, err = p.Engine.perceive(ctx, d.specimen, fromCache)
		d.Text, _ = seen.transcript(d.Text)
	} else {
		seen, err = p.behold(ctx, d)
	}
	if p.Transcript, _ = seen.transcript(""); p.Transcript == "" && seen.percept != nil {
		p.sample = &seen
	}
	if d.Modality == Audio && d.Text == "" && !d.Media.Kept() && !p.deliberate() {
		d.Media = nil // with neither words nor an original, nothing is left to store
	}
	if p.Signal.Embedding {
		p.Packet.Embedding = seen.vector
	}
	p.EncodeMS = millisecondsSince(start)
	return err
}

func (p *process) encode(ctx context.Context) error {
	if p.draft.Text == "" && p.draft.Media == nil && p.sample == nil {
		return nil
	}
	enc, err := p.likelyEncoder(ctx)
	if err != nil {
		return err
	}
	return p.encodeWith(ctx, enc)
}

func (p *process) encodeWith(ctx context.Context, enc *encoder) error {
	p.enc = enc
	start := time.Now()
	if p.draft.Text == "" {
		return p.enc.fill(ctx, []*draft{p.draft})
	}
	encoded, err := p.enc.Encode(ctx, []string{p.draft.Text})
	if err != nil {
		return err
	}
	embedding, _ := pooled(encoded[0])
	if p.Signal.Embedding && !p.Media.perceptible() {
		p.Packet.Embedding = embedding
	}
	p.draft.passages, p.vector = p.enc.quantized(encoded[0]), p.enc.quantize(embedding)
	p.EncodeMS += millisecondsSince(start)
	return nil
}

// retrieve searches a snapshot, so that no other writer waits for it.
func (p *process) retrieve(ctx context.Context) error {
	return p.store.Holding(p.selection).View(ctx, func(tx *store.Tx) (err error) {
		if p.enc != nil {
			current, err := p.encoderFor(ctx, tx.Model())
			if err == nil && current != p.enc { // the store has been converted
				err = p.encodeWith(ctx, current)
			}
			if err != nil {
				return err
			}
		}
		if p.size, p.Consolidation, err = backlog(tx, p.draft.Scope); err != nil {
			return err
		}
		cue := operations.Cue(p.draft.Text)
		if cue == "" && p.sample == nil {
			return nil
		}
		q := &Query{Text: cue, Time: p.draft.Time, Asker: p.draft.Speaker, Top: p.knobs.Hits()}
		if p.recall, err = p.newRecall(p.enc, q, p.sample, p.selection); err != nil {
			return err
		}
		asks := p.recall.question.Asks()
		if p.recall.unprompted = !asks && p.Retention != Ephemeral; asks {
			p.recall.top, p.recall.floor = max(q.Top, operations.AnswerDepth), 0
		}
		p.ranked, err = p.recall.run(ctx, tx, func(wording string) (memory.Vector, error) {
			if wording == p.draft.Text || !asks {
				return p.vector, nil
			}
			return p.enc.vector(ctx, wording)
		})
		if err == nil {
			p.ranked, err = p.recall.tell(tx, p.ranked)
		}
		if err != nil {
			return err
		}
		return p.recall.locate(tx, p.ranked)
	})
}

// commit steps the loop and stores the signal in one transaction. The state is
// read within it, so that processes that share a scope share one loop.
func (p *process) commit(ctx context.Context) error {
	shard := p.store.Holding(p.selection)
	transact := shard.Update
	if p.Retention == Ephemeral {
		transact = shard.View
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
		return p.count(tx, loop.Working)
	})
}

func (p *process) signal(tx *store.Tx) operations.Signal {
	dated := p.draft.Record
	p.date(&dated)
	return operations.Signal{
		Heard:  operations.Heard{Memory: &dated.Memory, Vector: p.vector},
		Source: tx.Pseudonym(dated.Source), Voice: tx.Pseudonym(dated.Speaker),
		Keep: p.deliberate() && !p.draft.receipt.Private, Close: p.Retention != Natural,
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
	if _, err := p.draft.settle(tx); err != nil || p.draft.receipt.Forgotten {
		p.Stored = p.draft.receipt
		return err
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
	p.Dropped, p.Boundary, p.BoundaryScore = cmp.Or(p.Filtered, d.Dropped), d.Boundary.Type, d.Boundary.Score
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
	p.Unit = d.Unit
	return &p.draft.Memory, p.tie(tx, d.Anchor)
}

// tie anchors the signal to a memory, unless that is forgotten or in another
// scope. A change to a change is tied to the subject of both.
func (p *process) tie(tx *store.Tx, id int64) error {
	if id == 0 {
		return nil
	}
	earlier := writtenBefore(p.draft.Scope, p.draft.ID)
	found, err := tx.Memories(earlier, id)
	if err != nil || len(found) == 0 {
		return err
	}
	p.Anchor = id
	if subject, err := subjectOf(tx, earlier, &found[0]); err != nil {
		return err
	} else if subject != 0 {
		p.Anchor = subject
	}
	return tx.Tie(Link{From: p.Anchor, To: p.draft.ID, Kind: memory.Anchor})
}

// finish does what follows the commit. None of it can undo that, or fail the call.
func (p *process) finish(ctx context.Context) {
	if p.scene != nil {
		p.scenes.set(p.camera(), *p.scene)
	}
	if p.recall != nil {
		p.Retrieved, p.Warning = p.recall.hits(p.ranked), p.recall.warning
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
		if p.Evicted, err = p.evict(ctx, &p.draft.Memory, p.size+1); err != nil {
			r.Warning = fault.Warning(ctx, "stored, but the scope may be over its capacity", err)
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

package store

import (
	"slices"
	"sync"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// maxTails bounds the segments that a view holds in memory only. There is one
// for each write that it has followed since the indexer last ran.
const maxTails = 64

// The caches hold the vectors of some 80,000 passages, of which a search reads a
// few, and of 350,000 pictures or sounds, of which it reads all that are selected.
const passageCacheBytes, mediaCacheBytes = 32 << 20, 256 << 20

// A view is the index of one state of a shard.
type view struct {
	index.View
	state  state
	stored int // how many of the segments are in the database
}

// maxViews bounds the shards whose views are kept.
const maxViews = 4096

// A viewCache keeps the latest view of each shard. Each transaction reads its shard's
// state anyway, so that seeing another process's write costs no further query.
type viewCache struct {
	mu    sync.Mutex
	slots map[string]*viewSlot
}

type viewSlot struct {
	mu     sync.Mutex
	latest *view
}

// lock returns the slot of a shard, locked.
func (c *viewCache) lock(shard string) *viewSlot {
	c.mu.Lock()
	slot := c.slots[shard]
	if slot == nil {
		if c.slots == nil {
			c.slots = map[string]*viewSlot{}
		}
		for other := range c.slots { // in no order, so that no pattern of use always misses
			if len(c.slots) < maxViews {
				break
			}
			delete(c.slots, other)
		}
		slot = new(viewSlot)
		c.slots[shard] = slot
	}
	c.mu.Unlock()
	slot.mu.Lock()
	return slot
}

// view returns the index as the transaction sees it.
func (tx *Tx) view() (*view, error) {
	if tx.spansShards() {
		return tx.jointView()
	}
	slot := tx.views.lock(tx.shard)
	defer slot.mu.Unlock()
	now, old := tx.state, slot.latest
	if old != nil && old.state == now {
		return old, nil
	}
	if old != nil && !now.follows(old.state) {
		old = nil
	}
	v, err := tx.newView(old)
	if err == nil && (old == nil || now.layout > old.state.layout || now.layout == old.state.layout && now.lastID >= old.state.lastID) {
		slot.latest = v
	}
	return v, err
}

// jointView puts the views of all shards side by side.
func (tx *Tx) jointView() (*view, error) {
	shards, err := tx.shards()
	if err != nil {
		return nil, err
	}
	joint := &view{state: state{salt: tx.state.salt, era: tx.state.era}}
	for _, shard := range shards {
		v, err := shard.view()
		if err != nil {
			return nil, err
		}
		joint.Segments = append(joint.Segments, v.Segments...)
		joint.state.epoch += v.state.epoch
	}
	if len(joint.Segments) > index.MaxSegments {
		return nil, memory.Invalid("the store has too many top-level scopes to search them all at once: name one")
	}
	slot := tx.views.lock("")
	defer slot.mu.Unlock()
	if old := slot.latest; old != nil && old.state == joint.state {
		joint.Vectors, joint.Media = old.Vectors, old.Media
	} else {
		joint.emptyCaches()
		slot.latest = joint
	}
	return joint, nil
}

func (v *view) emptyCaches() {
	v.Vectors, v.Media = &index.VectorCache{Limit: passageCacheBytes}, &index.VectorCache{Limit: mediaCacheBytes}
}

// newView builds the transaction's view, with what still holds of an old one.
func (tx *Tx) newView(old *view) (*view, error) {
	if old == nil {
		old = &view{state: state{layout: -1, epoch: -1}}
	}
	v := &view{state: tx.state, View: index.View{Vectors: old.Vectors, Media: old.Media}}
	if old.state.epoch != v.state.epoch {
		v.emptyCaches()
	}

	after := old.state.lastID
	if old.state.layout == v.state.layout && after <= v.state.lastID && len(old.Segments) < old.stored+maxTails {
		v.Segments, v.stored = slices.Clip(old.Segments), old.stored
	} else {
		spans, err := tx.spans()
		if err != nil {
			return nil, err
		}
		if v.Segments, err = tx.open(spans, old.Segments[:old.stored]); err != nil {
			return nil, err
		}
		after, v.stored = lastOf(spans), len(spans)
	}
	for after < v.state.lastID {
		tail, err := tx.nextSpan(after)
		if err != nil {
			return nil, err
		}
		if tail.passages == 0 {
			return nil, errBadVector(v.state.lastID)
		}
		segment, err := tx.build(tail)
		if err != nil {
			return nil, err
		}
		if after = tail.last; segment != nil {
			v.Segments = append(v.Segments, segment)
		}
	}
	return v, nil
}

// open returns the segments of the spans, opening those that are not yet open.
func (tx *Tx) open(spans []span, open []*index.Segment) (segments []*index.Segment, err error) {
	byID := make(map[int64]*index.Segment, len(open))
	for _, segment := range open {
		byID[segment.ID()] = segment
	}
	segments = make([]*index.Segment, len(spans))
	for i, s := range spans {
		if segments[i] = byID[s.id]; segments[i] == nil {
			if segments[i], err = index.Open(source{tx}, s.id); err != nil {
				return nil, err
			}
		}
	}
	return segments, nil
}

// Release lets go of the index's cached blocks and vectors. Searches read again those that they touch.
func (s *Store) Release() {
	s.views.mu.Lock()
	defer s.views.mu.Unlock()
	s.views.slots = nil
}

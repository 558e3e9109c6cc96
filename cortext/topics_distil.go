package cortext

import (
	"context"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// stepDistilled is how many memories one step distils: a few hundredths of a second's work.
const stepDistilled = 512

// distil records the topics of the memories that are new since the last pass.
// A memory's mentions depend on nothing else, so many small passes equal one large one.
func (p *pass) distil(ctx context.Context) (distilled int, err error) {
	list := p.since((*store.Tx).Distilled)
	err = p.inSteps(ctx, "distilling", stepDistilled, list, func(ids []int64) error {
		var mentions []memory.Mention
		err := p.shard.View(ctx, func(tx *store.Tx) (err error) { // so that no writer waits for the reading
			mentions, err = findMentions(tx, ids)
			return err
		})
		if err != nil {
			return err
		}
		distilled += len(ids)
		return p.shard.Tidy(ctx, func(tx *store.Tx) error {
			if err := tx.AddMentions(mentions); err != nil {
				return err
			}
			return tx.SetDistilled(p.scope, ids[len(ids)-1])
		})
	})
	return distilled, err
}

func findMentions(tx *store.Tx, ids []int64) (mentions []memory.Mention, err error) {
	for page := range slices.Chunk(ids, pageOfRows) {
		memories, err := tx.Memories(memory.Selection{}, page...)
		if err != nil {
			return nil, err
		}
		mentions = append(mentions, mentionsOf(tx, memories...)...)
	}
	return mentions, nil
}

func mentionsOf(tx *store.Tx, memories ...Memory) (mentions []memory.Mention) {
	for _, m := range memories {
		for place, mention := range operations.Mentions(&m, func(key string) int64 { return tx.Topic(m.Scope, key) }) {
			mention.Place = place
			mentions = append(mentions, mention)
		}
	}
	return mentions
}

// viewDistilled runs read on a snapshot in which the filter's memories, s, have their
// mentions. A read-only engine cannot keep those that it finds, and finds them each time.
func (e *Engine) viewDistilled(ctx context.Context, f Filter, s memory.Selection, read func(*store.Tx) error) error {
	scope := f.Scope.String()
	if f.Inherit && scope != memory.Root {
		scope, _, _ = strings.Cut(scope, "/") // a pass covers a scope with all below it
	}
	if !e.options.ReadOnly {
		p := &pass{Engine: e}
		if _, err := p.byShard(ctx, scope, p.distil); err != nil {
			return err
		}
		return e.store.Holding(s).View(ctx, read)
	}
	return e.store.Holding(s).View(ctx, func(tx *store.Tx) error {
		last, err := tx.Distilled(scope)
		if err != nil {
			return err
		}
		ids, err := tx.Unmentioning(tx.Stated(s), last) // passes over the scopes below may have seen the rest
		if err != nil {
			return err
		}
		mentions, err := findMentions(tx, ids)
		if err != nil {
			return err
		}
		return tx.Supposing(s, mentions, func() error { return read(tx) })
	})
}

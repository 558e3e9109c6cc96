package cortext

import (
	"context"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// stepDistilled is how many memories one step distils: a few hundredths of a second's work.
const stepDistilled = 256

// distil records the topics of the memories that are new since the last pass.
// A memory's mentions depend on nothing else, so many small passes equal one large one.
func (p *pass) distil(ctx context.Context) (distilled int, err error) {
	list := func(tx *store.Tx) ([]int64, error) {
		last, err := tx.Distilled(p.scope)
		if err != nil {
			return nil, err
		}
		return tx.After(tx.Stated(p.selection), last)
	}
	err = p.inSteps(ctx, "distilling", stepDistilled, list, func(ids []int64) error {
		distilled += len(ids)
		return p.store.Tidy(ctx, func(tx *store.Tx) error {
			if err := distil(tx, ids...); err != nil {
				return err
			}
			return tx.SetDistilled(p.scope, ids[len(ids)-1])
		})
	})
	return distilled, err
}

func distil(tx *store.Tx, ids ...int64) error {
	memories, err := tx.Memories(memory.Selection{}, ids...)
	if err != nil {
		return err
	}
	var mentions []memory.Mention
	for _, m := range memories {
		mentions = append(mentions, operations.Mentions(&m, func(key string) int64 { return tx.Topic(m.Scope, key) })...)
	}
	return tx.SetMentions(ids, mentions)
}

// catchUpTopics distils what a read with the filter will see.
func (e *Engine) catchUpTopics(ctx context.Context, f Filter) error {
	p := &pass{Engine: e, scope: f.Scope.String(), selection: Filter{Scope: f.Scope}.Selection()}
	for above := range memory.Lineage(p.scope) {
		if f.Inherit && p.scope != memory.Root { // a mark covers a scope with all below it, so it has to be the topmost
			p.scope, p.selection = above, Filter{Scope: ScopeOf(above)}.Selection()
			break
		}
	}
	_, err := p.distil(ctx)
	return err
}

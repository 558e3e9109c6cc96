package cortext

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// An Alias says that a Name and an Other mean the same in a Scope and those
// below it. It is kept as the memory ID, of the kind "alias", and so is exported,
// imported and forgotten like any other.
type Alias = memory.Alias

// AddAlias makes either of two names find both, in recall and in topics. If the
// scope has that alias already, it returns that one.
func (e *Engine) AddAlias(ctx context.Context, scope Scope, name, other string) (Alias, error) {
	a := Alias{Scope: scope.String()}
	err := e.use(ctx, Filter{Scope: scope}, func(memory.Selection) error {
		var nameErr, otherErr error
		a.Name, nameErr = admitName(name)
		a.Other, otherErr = admitName(other)
		if err := cmp.Or(nameErr, otherErr, admitScope(a.Scope)); err != nil {
			return err
		}
		if strings.EqualFold(a.Name, a.Other) {
			return memory.Invalid("the two names are the same")
		}
		d := newDraft(Note{
			Text: fmt.Sprintf("%s is also called %s.", a.Name, a.Other), Scope: scope,
			Kind: memory.KindAlias, Meta: Meta{"name": a.Name, "other": a.Other},
		}, new(Receipt))
		d.Unrevised = false
		return e.write(ctx, []*draft{d}, func(tx *store.Tx, d *draft) error {
			known, err := tx.Aliases(memory.Exactly(a.Scope))
			if i := slices.IndexFunc(known, func(k Alias) bool { return joins(k, a.Name, a.Other) }); i >= 0 {
				a = known[i]
				return err
			}
			if len(known) >= maxAliases {
				return memory.Invalid("scope %s has %d aliases, which is the limit", a.Scope, len(known))
			}
			e.date(&d.Record)
			err = cmp.Or(err, insert(tx, d))
			a.ID = d.ID
			return err
		}, func([]*draft) {})
	})
	return a, err
}

func admitName(name string) (string, error) {
	public, err := publicInput("name", name, maxNameBytes, false)
	switch {
	case err != nil:
		return "", err
	case public != name:
		return "", memory.Invalid("a name cannot be private")
	case words.Append(nil, name) == nil:
		return "", memory.Invalid("a name needs a letter or a digit")
	}
	return strs.OneLine(name), nil
}

// joins reports whether an alias has all of the names.
func joins(a Alias, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return !operations.HasName([]string{a.Name, a.Other}, strs.OneLine(name))
	})
}

// Aliases returns those of the filter's scopes, the oldest first.
func (e *Engine) Aliases(ctx context.Context, f Filter) (aliases []Alias, err error) {
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		aliases, err = tx.Aliases(s)
		return err
	})
	return append([]Alias{}, aliases...), err
}

// RemoveAlias forgets the aliases of exactly one scope that join a name to
// another, or to any if other is empty. It fails with [ErrNotFound] if there is none.
func (e *Engine) RemoveAlias(ctx context.Context, scope Scope, name, other string) (Forgotten, error) {
	return e.forget(ctx, Filter{Scope: scope}, nil, func(tx *store.Tx, _ memory.Selection) (ids []int64, err error) {
		aliases, err := tx.Aliases(memory.Exactly(scope.String()))
		for _, a := range aliases {
			if joins(a, name, cmp.Or(other, name)) {
				ids = append(ids, a.ID)
			}
		}
		if err == nil && ids == nil {
			err = fmt.Errorf("the alias in scope %s: %w", scope, ErrNotFound)
		}
		return ids, err
	})
}

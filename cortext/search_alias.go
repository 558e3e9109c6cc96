package cortext

import (
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// rankPool ranks what a request has found, together with what it finds under the other names of those in the query.
func (r *recall) rankPool(tx *store.Tx, request index.Request, pool *memory.Pool, embed func(string) (memory.Vector, error)) (operations.Ranking, error) {
	aliases, err := tx.Aliases(r.selection)
	if len(aliases) == 0 {
		return operations.Rank(r.question, pool), err
	}
	searches := []operations.Search{{Question: r.question, Pool: pool}}
	for _, other := range operations.Rewordings(aliases, r.Text) {
		q := r.question.Reworded(other.Text)
		request.Selection, request.Terms = r.selection.With(memory.Facet{Field: memory.UnderScope, Value: other.Scope}), q.Terms
		request.Vector = func(terms []memory.Term) (memory.Vector, error) {
			v, err := embed(q.Wording(terms))
			return q.Weaken(v), err
		}
		if pool, err = tx.Search(request, r.Exact); err != nil {
			return nil, err
		}
		if len(pool.Candidates) > 0 {
			searches = append(searches, operations.Search{Question: q, Pool: pool})
		}
	}
	return operations.RankTogether(searches).WithoutAliases(r.question, aliases), nil
}

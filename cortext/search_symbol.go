package cortext

import (
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// define puts first the definitions of the symbol that the query names, if it names one.
func (r *recall) define(tx *store.Tx, hits []operations.Hit) ([]operations.Hit, error) {
	if !tx.HasDocuments() || r.unprompted || r.omitted != nil {
		return hits, nil
	}
	for _, symbol := range operations.SymbolsIn(r.Text) {
		pool, err := tx.Search(index.Request{
			Selection: r.selection.With(memory.Facet{Field: memory.Defining, Value: symbol.Name}),
			Terms:     r.question.Terms, Vector: func([]memory.Term) (memory.Vector, error) { return r.vector, nil },
			Hits: r.top, ByWords: true, ByVector: len(r.vector.Code) > 0,
		}, false)
		if err != nil {
			return nil, err
		}
		definitions := operations.Rank(r.question, pool)
		if err := r.fetch(tx, operations.IDs(definitions)...); err != nil {
			return nil, err
		}
		if ahead := symbol.Ahead(definitions, r.found, hits); ahead != nil {
			return ahead[:min(len(ahead), r.top)], nil
		}
	}
	return hits, nil
}

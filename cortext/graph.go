package cortext

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
)

// A Node is a topic with the current memories that mention it, and the entities that those also name.
type Node struct {
	Topic
	// IDs are those of its memories, in order.
	IDs []int64 `json:"ids"`
	// Neighbours are people, places and things, those that share the most memories first.
	Neighbours []Neighbour `json:"neighbours"`
}

// A Neighbour is an entity, with the IDs of the memories that tie it to a [Node].
type Neighbour struct {
	Topic
	IDs []int64 `json:"ids"`
}

// Graph returns a topic's nodes. If there is none, the error is [ErrNotFound].
func (e *Engine) Graph(ctx context.Context, q TopicQuery) (nodes []Node, err error) {
	err = e.readNamed(ctx, q, func(r *topicReader, t *topic) (err error) {
		if t.Kind == operations.ProfilePage || t.Kind == operations.LatestPage {
			return memory.Invalid("the %s page is no entity, and has no graph", t.Kind)
		}
		node := Node{Topic: t.Topic, IDs: idsOf(t.current)}
		slices.Sort(node.IDs)
		node.Neighbours, err = r.neighbours(t, node.IDs, cmp.Or(q.Limit, defaultLines))
		nodes = append(nodes, node)
		return err
	})
	return nodes, err
}

func (r *topicReader) neighbours(of *topic, ids []int64, limit int) ([]Neighbour, error) {
	mentions, err := r.tx.MentionsBy(ids)
	if err != nil {
		return nil, err
	}
	// Most mentions are of nouns, which are entities only through an alias.
	byNumber := r.allAliased()
	entities := slices.Collect(maps.Keys(byNumber))
	for _, m := range mentions {
		if m.Role < memory.AsNoun {
			entities = append(entities, m.Topic)
		}
	}
	tallies, err := r.tx.TalliesOf(r.selection, entities)
	if err != nil {
		return nil, err
	}
	all := r.tallied(tallies, byNumber)
	shared := map[*topic][]int64{}
	for _, m := range slices.Backward(mentions) {
		if t := byNumber[m.Topic]; !slices.Contains(of.numbers, m.Topic) {
			shared[t] = append(shared[t], m.ID)
		}
	}
	all = slices.DeleteFunc(all, func(t *topic) bool {
		shared[t] = slices.Compact(shared[t])
		return shared[t] == nil || t.kind() == "" || t.kind() == operations.ThemePage
	})
	slices.SortStableFunc(all, func(a, b *topic) int { return len(shared[b]) - len(shared[a]) })
	neighbours := []Neighbour{}
	for _, t := range all[:min(len(all), limit)] {
		if err := r.load(t); err != nil {
			return nil, err
		}
		neighbours = append(neighbours, Neighbour{t.Topic, shared[t]})
	}
	return neighbours, nil
}

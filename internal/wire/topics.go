package wire

import (
	"context"

	"github.com/cortext/cortext/cortext"
)

// Topics is the request of topics.
type Topics struct {
	Limit int `json:"limit,omitempty"`
	Filter
}

func topics(ctx context.Context, e *cortext.Engine, r *Topics) (cortext.TopicList, error) {
	return e.Topics(ctx, r.Filter.Filter, r.Limit)
}

// ByName is the request of topic and graph.
type ByName struct {
	Name string `json:"name"`
	Topics
}

func (r *ByName) query() cortext.TopicQuery {
	return cortext.TopicQuery{Name: r.Name, Filter: r.Filter.Filter, Limit: r.Limit}
}

// TopicPages is the reply of topic.
type TopicPages struct {
	Pages []cortext.TopicPage `json:"pages"`
}

func topic(ctx context.Context, e *cortext.Engine, r *ByName) (TopicPages, error) {
	pages, err := e.Topic(ctx, r.query())
	return TopicPages{pages}, err
}

// Nodes is the reply of graph.
type Nodes struct {
	Nodes []cortext.Node `json:"nodes"`
}

func graph(ctx context.Context, e *cortext.Engine, r *ByName) (Nodes, error) {
	nodes, err := e.Graph(ctx, r.query())
	return Nodes{nodes}, err
}

// Aliases is the reply of aliases.
type Aliases struct {
	Aliases []cortext.Alias `json:"aliases"`
}

func aliases(ctx context.Context, e *cortext.Engine, f *Filter) (Aliases, error) {
	found, err := e.Aliases(ctx, f.Filter)
	return Aliases{found}, err
}

// Names is the request of add_alias and remove_alias.
type Names struct {
	Name  string `json:"name"`
	Other string `json:"other,omitempty"`
	InScope
}

func (*Names) settle(m Message) error { return refuseEmpty(m.JSON) }

func addAlias(ctx context.Context, e *cortext.Engine, r *Names) (cortext.Alias, error) {
	return e.AddAlias(ctx, r.Scope, r.Name, r.Other)
}

func removeAlias(ctx context.Context, e *cortext.Engine, r *Names) (cortext.Forgotten, error) {
	return e.RemoveAlias(ctx, r.Scope, r.Name, r.Other)
}

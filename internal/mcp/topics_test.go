package mcp

import (
	"testing"

	"github.com/cortext/cortext/cortext"
)

func TestTopics(t *testing.T) {
	e := engineWith(t, cortext.Note{Text: "We decided to keep the cache in Redis.", Scope: shop}, cortext.Note{Text: "Dr Patel is my GP."})
	c := connect(t, loaderOf(t, e), Options{Scope: shop, ReadOnly: true})
	c.works("topics", arguments{}, `"name":"Redis"`)
	c.works("topics", arguments{"name": "profile"}, `"section":"Decisions","text":"We decided to keep the cache in Redis."`, `#1"`)
	c.fails("topics", arguments{"name": "Dr Patel"}, "not found")
}

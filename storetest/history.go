package storetest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

// testAgainstFile plays one seeded history, of nearly every call, on the back
// end and on SQLite. All that comes back must be the same, scores included.
func testAgainstFile(t *testing.T, address string, seed uint64) {
	// Much longer, and searches become approximate, in a way that depends on when the indexer ran.
	const steps = 90
	got, want := newPlayer(t, address, seed), newPlayer(t, cortext.InMemory, seed)
	for step := range steps {
		for _, p := range []*player{got, want} {
			p.log.Reset()
			p.write()
			p.read()
		}
		if got.log.String() != want.log.String() {
			t.Fatalf("step %d: %s", step, difference(got.log.String(), want.log.String()))
		}
	}
}

// A player makes random calls, and logs what they return.
type player struct {
	*cortext.Engine
	*rand.Rand
	ctx context.Context
	now time.Time
	ids []int64
	log strings.Builder
}

func newPlayer(t *testing.T, address string, seed uint64) *player {
	p := &player{Rand: rand.New(rand.NewPCG(seed, 0)), ctx: t.Context(), now: time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC), ids: []int64{1}}
	p.Engine = open(t, address, cortext.Options{Now: func() time.Time { return p.now }})
	return p
}

// accidental finds what differs between two stores by chance, or between two runs.
var accidental = regexp.MustCompile(`"(uid|\w*_ms|ms|\w*MS|file_bytes)":("\w*"|[\d.e-]+),?`)

func (p *player) note(result any, err error) {
	encoded, _ := json.Marshal(result)
	fmt.Fprintf(&p.log, "%T %s %v\n", result, accidental.ReplaceAll(encoded, nil), err)
}

func pick[T any](p *player, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *player) scope() cortext.Scope {
	return cortext.ScopeOf(pick(p, "a", "a", "a/b", "a/B", "a/b/c", "a-b", "Z"))
}

// id returns a recent one, which may be gone or in another scope.
func (p *player) id() int64 { return pick(p, p.ids[max(len(p.ids)-12, 0):]...) }

func (p *player) subject() string {
	return pick(p, "The vet appointment", "Anna's flight to Lisbon", "My dentist visit", "The deploy", "Ben's piano lesson")
}

func (p *player) day() string { return pick(p, "Monday", "Tuesday", "Friday", "July 14") }

func (p *player) meta() cortext.Meta {
	return pick(p, nil, nil, cortext.Meta{"n": pick[any](p, 3, "3", 2.5, true, nil, []any{1, "é"}, map[string]any{"a": "<b>"})}, cortext.Meta{"path": pick[any](p, "x/y", "x/yz", 7)})
}

func (p *player) draft() cortext.Note {
	return cortext.Note{
		Text:  p.subject() + pick(p, " is on ", " was moved to ", " is now on ") + p.day() + "." + strings.Repeat(" Bring the blue folder.", pick(p, 0, 0, 0, 0, 1, 40)),
		Scope: p.scope(), Key: pick(p, "", "", "", "k", "K"), Time: p.now.Add(-time.Duration(pick(p, 0, 0, 1, 50)) * time.Hour),
		Speaker: pick(p, "", "anna", "Ben", "assistant", "Assistant"), Session: pick(p, "", "s1", "s2"), Kind: pick(p, "", "", "rule", "Todo"),
		Tags: pick(p, nil, []string{"x"}, []string{"Y", "x"}, []string{"é"}), Meta: p.meta(),
	}
}

func (p *player) filter() cortext.Filter {
	return pick(p,
		cortext.Filter{Scope: p.scope()}, cortext.Filter{Scope: p.scope(), Inherit: true}, cortext.Filter{Scope: p.scope(), Meta: p.meta()},
		cortext.Filter{Scope: cortext.ScopeOf("a"), Tags: []string{"x"}, Since: p.now.Add(-30 * time.Hour)},
		cortext.Filter{Scope: cortext.ScopeOf("a"), Kind: "rule"}, cortext.Filter{Scope: cortext.ScopeOf("a"), Path: "x/y"})
}

func (p *player) document() cortext.Document {
	var content cortext.Content
	for line := range pick(p, 1, 2, 12) {
		content.Pieces = append(content.Pieces, cortext.Piece{Text: p.subject() + " is listed for " + p.day(), Place: cortext.Place{Line: line + 1}, Symbols: pick(p, nil, []string{"Deploy"})})
	}
	content.Time = p.now
	return cortext.Document{
		Path: pick(p, "/x/one.md", "/x/Two.md"), Stamp: cortext.Stamp{Folder: "/x", Version: p.now.String()},
		Read: func(context.Context) (cortext.Content, error) { return content, nil },
	}
}

var everywhere = in("/")

func (p *player) write() {
	p.now = p.now.Add(pick(p, 0, time.Second, time.Minute, 5*time.Hour))
	switch p.IntN(20) {
	case 0:
		p.note(p.Forget(p.ctx, everywhere, p.id()))
	case 1:
		p.note(nil, p.Feedback(p.ctx, everywhere, pick(p, cortext.Useful, cortext.Wrong), p.id(), p.id()))
	case 2:
		if history, _ := p.History(p.ctx, everywhere, p.id()); len(history.Edges) > 0 {
			p.note(nil, p.Unlink(p.ctx, everywhere, history.Edges[0].Old, history.Edges[0].New))
		}
	case 3:
		_, err := p.Consolidate(p.ctx, pick(p, cortext.Scope{}, p.scope()), time.Time{}) // its counts depend on the indexer
		p.note(nil, err)
	case 4:
		p.note(p.Index(p.ctx, p.scope(), []cortext.Document{p.document()}))
	case 5:
		p.note(p.AddAlias(p.ctx, p.scope(), "Anna", pick(p, "Annie", "my sister")))
	case 6, 7, 8:
		p.note(p.Process(p.ctx, cortext.Signal{Note: p.draft()}))
	default:
		receipts, err := p.RememberAll(p.ctx, []cortext.Note{p.draft(), p.draft()}[:pick(p, 1, 2)])
		p.note(receipts, err)
		p.ids = append(p.ids, receipts[0].ID)
	}
}

func (p *player) read() {
	question, browsed := "When is "+p.subject()+"?", pick(p, everywhere, p.filter(), p.filter())
	switch p.IntN(12) {
	case 0:
		p.note(p.List(p.ctx, browsed, "", 15))
	case 1:
		p.note(p.Facets(p.ctx, browsed))
		p.note(p.Stats(p.ctx, browsed))
	case 2:
		p.note(p.History(p.ctx, everywhere, p.id()))
		p.note(p.Links(p.ctx, everywhere, p.id()))
		p.note(p.Timeline(p.ctx, everywhere, p.id(), 2))
	case 3:
		p.note(p.Topics(p.ctx, pick(p, everywhere, cortext.Filter{Scope: p.scope()}), 10))
		p.note(p.Aliases(p.ctx, browsed))
	case 4:
		p.note(p.Topic(p.ctx, cortext.TopicQuery{Name: "Anna", Filter: cortext.Filter{Scope: p.scope()}, Limit: 10}))
		p.note(p.Stamps(p.ctx, p.scope(), "/x"))
	case 5:
		p.note(p.Ask(p.ctx, cortext.Question{Text: question, Filter: p.filter()}))
	case 6:
		p.note(p.Context(p.ctx, pick(p, cortext.Prompt{Text: question, Filter: p.filter()}, cortext.Prompt{Digest: true, Filter: p.filter()})))
	default:
		p.note(p.Recall(p.ctx, cortext.Query{Text: pick(p, question, question, "Deploy"), Filter: p.filter(), Top: 5, Exact: p.IntN(4) == 0, Around: p.IntN(2)}))
	}
}

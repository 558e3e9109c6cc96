package cortext

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/cortext/cortext/store"
)

// tiny sizes make a segment of every few memories, and so reach every kind of merge.
var tiny = store.Sizes{Tail: 2, Full: 40}

// dice make up notes and filters. They draw on small stocks, so that values
// collide, and the stocks hold what SQL, JSON paths and prefixes might trip on.
type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 0))} }

func oneOf[T any](d dice, stock ...T) T { return stock[d.IntN(len(stock))] }

// oneIn returns v once in n times, and otherwise the zero value.
func oneIn[T any](d dice, n int, v T) (zero T) {
	if d.IntN(n) == 0 {
		return v
	}
	return zero
}

// coin returns a word that no other text holds.
func (d dice) coin() string {
	word := []byte("zq")
	for range 6 {
		word = append(word, "bcdfghklmnprtv"[d.IntN(14)], "aiou"[d.IntN(4)])
	}
	return string(word)
}

// prose returns a text of so many everyday words.
func (d dice) prose(words int) string {
	stock := strings.Fields("the a garden train letter doctor violin harbour paint bread winter invoice meeting uncle river ladder bought found keeps near under.")
	text := make([]string, words)
	for i := range text {
		text[i] = oneOf(d, stock...)
	}
	return strings.Join(text, " ")
}

// dawn is when the histories of the tests begin.
var dawn = time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)

func (d dice) time() time.Time {
	zone := oneOf(d, time.UTC, time.FixedZone("", 19800), time.FixedZone("", -8*3600))
	return dawn.Add(time.Duration(d.IntN(40)-20)*time.Hour + oneIn(d, 4, time.Microsecond)).In(zone)
}

func (d dice) scope() Scope {
	return oneOf(d, Scope{}, ScopeOf("work"), ScopeOf("work"), ScopeOf("work"), ScopeOf("work/acme"), ScopeOf("work/acme/x"), ScopeOf("work/b"), ScopeOf("workshop"))
}

func (d dice) label() string   { return oneOf(d, "a", "A", "%", "3", "a\x00b", "é'\"") }
func (d dice) speaker() string { return oneOf(d, "Ann", "Ben", Assistant) }

func (d dice) path() string {
	return oneOf(d, "src", "src/", "src/a.go", "src/a.go.bak", "srcs/a.go", "/", "/etc/x", "s_c/a", "src//a", "src/\x00/a")
}

func (d dice) meta() Meta {
	key := oneOf(d, "n", "n", "", "a.b", `q"\`, "$[0]", "<é>\n", "n\x00x", "path")
	return Meta{key: oneOf[any](d, "3", json.Number("3"), json.Number("1.50"), json.Number("9007199254740993"), true, nil, "", "<\x00\u2028\"",
		[]any{"<", json.Number("1")}, map[string]any{"b": "é\\", "a": nil})}
}

func (d dice) note(text string) Note {
	return Note{
		Text: text, NoRevise: true, Scope: d.scope(), Key: oneIn(d, 2, oneOf(d, "k", "k", "K", "k\x00")), Time: oneOf(d, time.Time{}, d.time(), d.time()),
		Source: oneIn(d, 3, d.label()), Speaker: oneIn(d, 2, d.speaker()), Session: oneIn(d, 3, d.label()), Kind: oneIn(d, 3, d.label()),
		Tags: oneOf(d, nil, []string{d.label()}, []string{"z", d.label()}), Meta: oneOf(d, nil, d.meta(), d.meta(), Meta{"path": d.path()}),
	}
}

// filter returns one with a condition or two, often such as like meets.
func (d dice) filter(like Memory) Filter {
	f := Filter{Scope: oneOf(d, d.scope(), ScopeOf("/")), Inherit: d.IntN(3) == 0}
	for range d.IntN(3) {
		oneOf(d,
			func() { f.Kind = d.label() }, func() { f.Source = d.label() }, func() { f.Session = d.label() },
			func() { f.Speaker = d.speaker() }, func() { f.Modality = oneOf(d, "text", "audio") },
			func() { f.Tags = oneOf(d, like.Tags, []string{d.label()}) }, func() { f.Path = d.path() },
			func() { f.Meta = like.Meta }, func() { f.Meta = like.Meta }, func() { f.Meta = d.meta() },
			func() { f.Since = like.Time }, func() { f.Until = like.Time.Add(oneIn(d, 2, 9*time.Hour)) },
		)()
	}
	return f
}

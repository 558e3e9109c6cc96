package cortext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cortext/cortext/store"
)

func TestNothingCrossesAScope(t *testing.T) {
	// None lies below another, but each sorts or matches as if it might.
	scopes := []string{"work", "workshop", "work-x", "work.x", "work0", "work x", "work ", "Work", "wor", "wor_", "w%", "w*", "work\\x", "wörk", "x/work", "'work'"}
	e, ctx := open(t, Options{sizes: tiny}), t.Context()
	ids := map[string][]int64{}
	for _, text := range []string{"The meeting is on Monday.", "The meeting is on Tuesday.", "Correction: the meeting was moved to Friday."} {
		for _, scope := range scopes {
			// The same key and the same words, which the judge reads too.
			r := remember(t, e, Note{Text: text, Scope: ScopeOf(scope), Key: map[bool]string{true: "k"}[len(ids[scope]) < 2]})
			if r.Replayed || slices.ContainsFunc(r.Supersedes, func(id int64) bool { return !slices.Contains(ids[scope], id) }) {
				t.Errorf("%q got %+v, and holds %v", scope, r, ids[scope])
			}
			ids[scope] = append(ids[scope], r.ID)
		}
	}

	for n, scope := range scopes {
		f := Filter{Scope: ScopeOf(scope), Inherit: n%2 == 0}
		for _, exact := range []bool{false, true} {
			result, err := e.Recall(ctx, Query{Text: "meeting", Filter: f, Top: MaxTop, MinScore: new(0.0), Exact: exact})
			if err != nil || len(result.Hits) != 3 || slices.ContainsFunc(result.Hits, func(h Hit) bool { return h.Scope != scope || h.Count != 0 }) {
				t.Errorf("%q recalls %+v, error %v", scope, result.Hits, err)
			}
		}
		var export bytes.Buffer
		page, listErr := e.List(ctx, f, "", 0)
		timeline, timelineErr := e.Timeline(ctx, f, ids[scope][1], 10)
		facets, facetsErr := e.Facets(ctx, f)
		stats, statsErr := e.Stats(ctx, f)
		err := errors.Join(listErr, timelineErr, facetsErr, statsErr, e.Export(ctx, f, &export))
		got := fmt.Sprint(len(page.Memories), len(timeline), facets["scope"], stats.Memories, stats.FileBytes, bytes.Count(export.Bytes(), []byte("\n")))
		if want := fmt.Sprint(3, 3, []Count{{Value: scope, Count: 3}}, 3, 0, 3); got != want || err != nil {
			t.Errorf("%q counts %s, want %s, error %v", scope, got, want, err)
		}
		for _, other := range slices.Delete(slices.Clone(scopes), n, n+1) {
			id := ids[other][0]
			for i, err := range []error{
				errOf(e.Get(ctx, f, id)), errOf(e.Timeline(ctx, f, id, 1)), errOf(e.History(ctx, f, id)), errOf(e.Forget(ctx, f, id)),
				e.Unlink(ctx, f, id, ids[other][1]), errOf(e.Remember(ctx, Note{Text: "a", Scope: f.Scope, Replaces: id})),
			} {
				if !errors.Is(err, ErrNotFound) {
					t.Errorf("call %d in %q on a memory of %q: got error %v", i, scope, other, err)
				}
			}
		}
	}
	for _, scope := range scopes {
		report, err := e.ForgetAll(ctx, Filter{Scope: ScopeOf(scope)}, nil)
		if err != nil || !slices.Equal(report.IDs, ids[scope]) || len(report.Copies) > 0 {
			t.Errorf("forgetting %q: got %+v, error %v", scope, report, err)
		}
	}
}

func TestBadScopesAreRefusedByEveryCall(t *testing.T) {
	e := open(t, Options{})
	for _, scope := range []string{"", "work/", "/work", "work//x", "work/..", ".", " ", "a\x00b"} {
		for name, err := range calls(t.Context(), e, Filter{Scope: ScopeOf(scope)}) {
			if !errors.Is(err, ErrInvalid) {
				t.Errorf("%s in %q: got error %v", name, scope, err)
			}
		}
	}
}

// The scope is small enough for vector search to be exact, however it is indexed.
func TestNeitherSegmentsNorOtherScopesChangeARanking(t *testing.T) {
	for seed := range 2 * effort {
		answers := func(sizes store.Sizes, crowd int) (lines []string) {
			e, d, others := open(t, Options{sizes: sizes}), newDice(seed), newDice(-1)
			note := func(d dice, scope string) Note {
				return Note{
					Text: d.prose(3 + d.IntN(9) + oneIn(d, 20, 150)), Scope: ScopeOf(scope), NoRevise: true, Time: d.time(),
					Key: oneIn(d, 8, "k"), Speaker: oneOf(d, "Ann", "Ben"), Session: oneOf(d, "", "1", "2"),
				}
			}
			for range 60 {
				notes := []Note{note(d, "work")}
				for range oneIn(others, 8, crowd) {
					notes = append(notes, note(others, oneOf(others, "workshop", "home")))
				}
				rememberAll(t, e, notes)
			}
			for range 20 {
				result, err := e.Recall(t.Context(), Query{
					Text: d.prose(3) + oneOf(d, "", " Ann", " yesterday"), Filter: Filter{Scope: ScopeOf("work")}, Time: dawn, Top: 20, MinScore: new(0.0),
				})
				if err != nil || len(result.Hits) != 20 {
					t.Fatalf("got %d hits, error %v", len(result.Hits), err)
				}
				for _, h := range result.Hits {
					lines = append(lines, fmt.Sprintf("%v %.60s", h.Score, h.Text))
				}
			}
			return lines
		}
		want := answers(store.Sizes{Tail: 1000}, 0)
		for name, got := range map[string][]string{"tiny segments": answers(tiny, 0), "other scopes": answers(store.Sizes{}, 40)} {
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("seed %d, with %s, hit %d: got %s, want %s", seed, name, i, got[i], want[i])
				}
			}
		}
	}
}

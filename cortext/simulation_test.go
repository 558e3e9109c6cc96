package cortext

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// A simulation does the same to an engine and to a reference, and compares all that they answer.
type simulation struct {
	*testing.T
	dice
	engine  *Engine
	ref     reference
	path    string
	now     time.Time
	texts   []string // each ends in a word of its own
	sent    []Note
	exports [][]byte
}

func TestEngineMatchesReference(t *testing.T) {
	for seed := range 6 * effort {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := &simulation{T: t, dice: newDice(seed), path: newPath(t), now: dawn, ref: reference{stated: map[[2]int64]Edge{}}}
			s.engine = openAt(t, s.path, s.options())
			for range 30 {
				s.texts = append(s.texts, s.prose(5+oneIn(s.dice, 8, 150))+oneIn(s.dice, 8, "\x00")+" "+s.coin())
			}
			for range 150 {
				// The clock stands still, moves on, and sometimes steps back.
				s.now = s.now.Add(time.Duration(s.IntN(4)-1) * 10 * time.Minute)
				oneOf(s.dice, s.write, s.write, s.write, s.write, s.write, s.unlink, s.forget, s.upkeep)()
				s.list(Filter{Scope: ScopeOf("/")}, maxPage)
				f := s.filter(s.anyRow().Memory)
				s.list(f, 1+s.IntN(20))
				s.sum(f)
				s.lookUp(f)
				s.recall(f)
			}
			s.roundTrip()
		})
	}
}

func (s *simulation) options() Options {
	return Options{sizes: tiny, Now: func() time.Time { return s.now }}
}

// same compares as JSON, which also tells the zones of times apart.
func (s *simulation) same(what string, got, want any, err error) {
	s.Helper()
	if got, want := asJSON(got), asJSON(want); err != nil || got != want && got+want != "[]null" {
		s.Fatalf("%s: error %v\n got %s\nwant %s", what, err, got, want)
	}
}

func (s *simulation) anyRow() *row {
	if len(s.ref.rows) == 0 {
		return &row{Memory: Memory{ID: 1}}
	}
	return oneOf(s.dice, s.ref.rows...)
}

func memoriesOf(rows []*row) (memories []Memory) {
	for _, r := range rows {
		memories = append(memories, r.Memory)
	}
	return memories
}

func idsOfRows(rows []*row) (ids []int64) {
	for _, r := range rows {
		ids = append(ids, r.ID)
	}
	slices.Sort(ids)
	return ids
}

func (s *simulation) write() {
	notes := make([]Note, 1+oneIn(s.dice, 4, s.IntN(8)))
	for i := range notes {
		n := s.note(oneOf(s.dice, s.texts...))
		if len(s.sent) > 0 && s.IntN(3) == 0 { // a recent note again, perhaps with one change
			fresh := n
			n = oneOf(s.dice, s.sent[max(len(s.sent)-4, 0):]...)
			oneOf(s.dice, func() {}, func() { n.Time = fresh.Time }, func() { n.Time = fresh.Time }, func() { n.Text = fresh.Text })()
		}
		if old := s.anyRow(); s.IntN(5) == 0 {
			n.Replaces, n.Scope = old.ID, oneOf(s.dice, n.Scope, ScopeOf(cmp.Or(old.Scope, "work")))
		}
		notes[i], s.sent = n, append(s.sent, n)
	}
	receipts, _ := s.engine.RememberAll(s.Context(), notes)
	for i, got := range receipts {
		known := s.ref.live()
		id, replayed, err := s.ref.write(notes[i], s.now)
		if got.ID != id || got.Replayed != replayed || !errors.Is(got.Err, err) {
			s.Fatalf("remember %s: got %+v, want ID %d, replayed %t, error %v", asJSON(notes[i]), got, id, replayed, err)
		}
		var supersedes []int64
		for _, e := range s.ref.live() {
			if e.New == id && !slices.Contains(known, e) {
				supersedes = append(supersedes, e.Old)
			}
		}
		slices.Sort(got.Supersedes)
		if s.same("supersedes", got.Supersedes, supersedes, nil); err == nil {
			s.same("superseded by", got.SupersededBy, s.ref.byID(id).SupersededBy, nil)
		}
	}
	for _, r := range s.ref.where(func(r *row) bool { return r.ID > s.ref.lastID-int64(2*len(notes)) }) {
		if stored, err := s.engine.Get(s.Context(), Filter{Scope: ScopeOf("/")}, r.ID); err == nil {
			r.UID = stored[0].UID // random, so the reference has to be told
		}
	}
}

func (s *simulation) unlink() {
	if edges := s.ref.edges(); len(edges) > 0 {
		e, all := oneOf(s.dice, edges...), Filter{Scope: ScopeOf("/")}
		s.same("unlink backwards", errors.Is(s.engine.Unlink(s.Context(), all, e.New, e.Old), ErrNotFound), true, nil)
		s.same("unlink", nil, nil, s.engine.Unlink(s.Context(), all, e.Old, e.New))
		s.ref.unlink(e)
	}
}

func (s *simulation) forget() {
	f := s.filter(s.anyRow().Memory)
	gone := s.ref.selected(f)
	var got Forgotten
	var err error
	if len(gone) > 6 || wholeByDefault(f).Selection().IsAll() {
		s.Shuffle(len(gone), func(i, j int) { gone[i], gone[j] = gone[j], gone[i] })
		gone = gone[:min(len(gone), 1+s.IntN(3))]
		got, err = s.engine.Forget(s.Context(), f, idsOfRows(gone)...)
		if len(gone) == 0 {
			requireRefusal(s.T, err, "forget needs IDs")
			return
		}
	} else {
		got, err = s.engine.ForgetAll(s.Context(), f, func(count int) bool { return count == len(gone) })
	}
	superseded := s.ref.where(func(r *row) bool { return r.SupersededBy != 0 })
	for _, id := range idsOfRows(gone) {
		s.ref.forget(s.ref.byID(id))
	}
	restored := s.ref.where(func(r *row) bool { return r.SupersededBy == 0 && slices.Contains(superseded, r) })
	copies := slices.DeleteFunc(s.ref.selected(Filter{Scope: f.Scope, Inherit: f.Inherit}), func(r *row) bool {
		return !slices.ContainsFunc(gone, func(g *row) bool { return g.Text == r.Text })
	})
	s.same("forgotten", got.IDs, idsOfRows(gone), err)
	s.same("restored", got.Restored, idsOfRows(restored), nil)
	s.same("copies", got.Copies, idsOfRows(copies), nil)
}

// upkeep does something that must change no answer.
func (s *simulation) upkeep() {
	oneOf(s.dice, s.roundTrip, func() {
		s.same("repair", nil, nil, s.engine.Reindex(s.Context(), ""))
	}, func() {
		s.same("compact", nil, nil, errOf(s.engine.store.Compact(s.Context())))
	}, func() {
		requireSound(s.T, s.engine)
		s.same("close", nil, nil, s.engine.Close())
		s.engine = openAt(s.T, s.path, s.options())
	})()
}

func (s *simulation) roundTrip() {
	export := exportOf(s.T, s.engine)
	// A clock that has stepped back would take the latest memories for future ones.
	fresh := open(s.T, Options{Now: func() time.Time { return dawn.AddDate(1, 0, 0) }})
	for _, want := range []Imported{{Added: len(s.ref.rows)}, {Known: len(s.ref.rows)}} {
		got, err := fresh.Import(s.Context(), bytes.NewReader(export), nil)
		s.same("import", got, want, err)
		s.same("export of the import", strings.Split(string(exportOf(s.T, fresh)), "\n"), strings.Split(string(export), "\n"), nil)
	}
	s.exports = append(s.exports, export)
	got, err := s.engine.Import(s.Context(), bytes.NewReader(oneOf(s.dice, s.exports...)), nil)
	s.same("added from an old export", got.Added+got.Refused, 0, err)
	s.same("an old export changed nothing", bytes.Equal(exportOf(s.T, s.engine), export), true, nil)
}

func (s *simulation) list(f Filter, limit int) {
	want := memoriesOf(s.ref.selected(f))
	slices.Reverse(want)
	for cursor := ""; ; want = want[limit:] {
		page, err := s.engine.List(s.Context(), f, cursor, limit)
		s.same("list "+asJSON(f), page.Memories, want[:min(limit, len(want))], err)
		s.same("there is a next page", page.Next != "", len(want) > limit, nil)
		if cursor = page.Next; cursor == "" {
			return
		}
	}
}

func (s *simulation) sum(f Filter) {
	want := map[string][]Count{"scope": {}, "source": {}, "speaker": {}, "session": {}, "kind": {}, "tag": {}}
	count := func(name string, values ...string) {
		for _, value := range values {
			if i := slices.IndexFunc(want[name], func(c Count) bool { return c.Value == value }); i >= 0 {
				want[name][i].Count++
			} else if value != "" {
				want[name] = append(want[name], Count{Value: value, Count: 1})
			}
		}
		slices.SortFunc(want[name], func(a, b Count) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value)) })
	}
	var totals Stats
	for _, r := range s.ref.selected(f) {
		for name, value := range map[string]string{"scope": r.Scope, "source": r.Source, "speaker": r.Speaker, "session": r.Session, "kind": r.Kind} {
			count(name, value)
		}
		count("tag", r.Tags...)
		totals.Memories++
		totals.Superseded += min(r.SupersededBy, 1)
		totals.TextBytes += int64(len(r.Text))
		totals.Earliest, totals.Latest = cmp.Or(totals.Earliest, r.Time.UTC()), r.Time.UTC()
	}
	totals.Scopes, totals.Unrevised = int64(len(want["scope"])), totals.Memories
	facets, err := s.engine.Facets(s.Context(), f)
	s.same("facets", facets, want, err)
	f.Scope = ScopeOf(f.Scope.String())
	stats, err := s.engine.Stats(s.Context(), f)
	s.same("stats", stats.Totals, totals.Totals, err)
}

// lookUp asks about one ID, which may have been forgotten or lie outside the filter.
func (s *simulation) lookUp(f Filter) {
	rows, id, around := s.ref.selected(f), 1+s.Int64N(s.ref.lastID+1), s.IntN(4)
	got, getErr := s.engine.Get(s.Context(), f, id)
	timeline, timelineErr := s.engine.Timeline(s.Context(), f, id, around)
	history, historyErr := s.engine.History(s.Context(), f, id)
	at := slices.Index(rows, s.ref.byID(id))
	if at < 0 {
		for _, err := range []error{getErr, timelineErr, historyErr} {
			s.same(fmt.Sprint("not found, rather than ", err), errors.Is(err, ErrNotFound), true, nil)
		}
		return
	}
	s.same("get", got, memoriesOf(rows[at:at+1]), getErr)
	s.same("timeline", timeline, memoriesOf(rows[max(at-around, 0):min(at+around+1, len(rows))]), timelineErr)
	edges := s.ref.lineage(id)
	s.same("edges", history.Edges, edges, historyErr)
	s.same("history", history.Memories, memoriesOf(s.ref.where(func(r *row) bool {
		return r.ID == id || slices.ContainsFunc(edges, func(e Edge) bool { return e.Old == r.ID || e.New == r.ID })
	})), nil)
}

func (s *simulation) recall(f Filter) {
	text := oneOf(s.dice, s.texts...)
	q := Query{
		Text: text[strings.LastIndex(text, " "):], Filter: f, Top: MaxTop, MinScore: new(0.0),
		Mode: oneOf(s.dice, "", ByWords, ByVectors), Exact: s.IntN(2) == 0, AsOf: oneIn(s.dice, 3, s.time()),
	}
	said := func(r *row) bool { return q.AsOf.IsZero() || !r.Time.After(q.AsOf) }
	selected := s.ref.where(func(r *row) bool { return selects(f, r.Memory) && said(r) })
	result, err := s.engine.Recall(s.Context(), q)
	s.same("recall", nil, nil, err)
	for i, hit := range result.Hits {
		r := s.ref.byID(hit.ID)
		s.same(fmt.Sprintf("%s selects hit %d", asJSON(q), hit.ID), slices.Contains(selected, r), true, nil)
		want := r.Memory
		if want.SupersededBy != 0 && !said(s.ref.byID(want.SupersededBy)) {
			want.SupersededBy = 0
		}
		s.same("hit", hit.Memory, want, nil)
		for _, lower := range result.Hits[i+1:] {
			if lower.ID == hit.ID || lower.ID == hit.SupersededBy || lower.Score > hit.Score {
				s.Fatalf("%s ranks\n%s above\n%s", asJSON(q), asJSON(hit), asJSON(lower))
			}
		}
	}
	// With no floor and room for all, vectors find everything. Identical texts stand for each other.
	for _, r := range selected {
		if (q.Mode != ByWords || r.Text == text) && !slices.ContainsFunc(result.Hits, func(h Hit) bool {
			return h.Text == r.Text && h.Scope == r.Scope && h.Speaker == r.Speaker
		}) {
			s.Fatalf("%s misses %s", asJSON(q), asJSON(r.Memory))
		}
	}
}

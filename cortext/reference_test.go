package cortext

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A reference is what a store promises, kept in a slice and searched by brute
// force. It shares no logic with the engine.
type reference struct {
	rows   []*row // in order of ID
	lastID int64
	// stated are the edges that callers made or undid. Those of keys are derived.
	stated map[[2]int64]Edge
}

type row struct {
	Memory
	given    time.Time // what the writer said the time was, or else Time
	restated time.Time
}

func inTime(a, b *row) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }

func (r *row) mayFollow(old *row) bool { return r.Speaker != Assistant || old.Speaker == Assistant }

func (ref *reference) where(keep func(*row) bool) []*row {
	rows := slices.DeleteFunc(slices.Clone(ref.rows), func(r *row) bool { return !keep(r) })
	slices.SortFunc(rows, inTime)
	return rows
}

func (ref *reference) byID(id int64) *row {
	return first(ref.where(func(r *row) bool { return r.ID == id }))
}

func first(rows []*row) *row { return append(rows, nil)[0] }

func last(rows []*row) *row { return append([]*row{nil}, rows...)[len(rows)] }

func (ref *reference) versions(of *row, keep func(*row) bool) []*row {
	return ref.where(func(r *row) bool { return of.Key != "" && r.Key == of.Key && r.Scope == of.Scope && keep(r) })
}

func (ref *reference) heir(of *row) *row {
	return first(ref.versions(of, func(r *row) bool { return inTime(of, r) < 0 && r.mayFollow(of) }))
}

// edges returns every edge, undone ones too, in order.
func (ref *reference) edges() []Edge {
	all := map[[2]int64]Edge{}
	for _, r := range ref.rows {
		if heir := ref.heir(r); heir != nil {
			all[[2]int64{r.ID, heir.ID}] = Edge{Old: r.ID, New: heir.ID, Origin: "key", Confidence: 1}
		}
	}
	maps.Copy(all, ref.stated)
	return slices.SortedFunc(maps.Values(all), func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New)) })
}

func (ref *reference) live() []Edge {
	return slices.DeleteFunc(ref.edges(), func(e Edge) bool { return e.Undone })
}

// settle sets SupersededBy after a change.
func (ref *reference) settle() {
	for _, r := range ref.rows {
		r.SupersededBy = 0
	}
	for _, e := range ref.live() {
		if old := ref.byID(e.Old); old.SupersededBy == 0 || inTime(ref.byID(e.New), ref.byID(old.SupersededBy)) < 0 {
			old.SupersededBy = e.New
		}
	}
}

// write returns the ID that a note gets and whether it is a replay, or the error that refuses it.
func (ref *reference) write(n Note, now time.Time) (id int64, replayed bool, err error) {
	defer ref.settle()
	r := &row{given: n.Time, Memory: Memory{
		ID: ref.lastID + 1, Key: n.Key, Scope: n.Scope.String(), Time: n.Time, Source: n.Source, Speaker: n.Speaker,
		Session: n.Session, Kind: n.Kind, Tags: n.Tags, Meta: n.Meta, Modality: "text", Text: n.Text,
	}}
	latest, replaced := last(ref.versions(r, func(*row) bool { return true })), ref.byID(n.Replaces)
	if n.Time.IsZero() || n.Time.After(now) {
		if r.Time = now; !n.Time.IsZero() {
			r.Time = now.In(n.Time.Location())
		}
		for _, old := range ref.rows { // a clock that has stepped back does not reorder a scope
			if n.Time.IsZero() && old.Scope == r.Scope && old.Time.After(r.Time) {
				r.Time = old.Time.In(now.Location())
			}
		}
		for _, old := range []*row{latest, replaced} {
			if old != nil && old.Time.After(r.Time) {
				r.Time = old.Time
			}
		}
	}
	switch {
	case n.Replaces != 0 && (replaced == nil || replaced.Scope != r.Scope):
		return 0, false, ErrNotFound
	case replaced != nil && (replaced.Time.After(r.Time) || !r.mayFollow(replaced)):
		return 0, false, ErrInvalid
	}

	same := func(old *row) bool {
		m := old.Memory
		m.ID, m.UID, m.Time, m.SupersededBy = r.ID, r.UID, r.Time, 0
		return reflect.DeepEqual(m, r.Memory)
	}
	var stored *row
	if i := slices.IndexFunc(ref.rows, func(old *row) bool { return old.given.Equal(n.Time) && same(old) }); i >= 0 {
		stored = ref.rows[i]
	}
	restates := stored == nil && latest != nil && latest.SupersededBy == 0 && same(latest)
	if restates {
		stored = latest
	}
	if replayed = stored != nil && (replaced == nil || inTime(replaced, stored) <= 0); !replayed {
		before := last(ref.versions(r, func(old *row) bool { return inTime(old, r) < 0 }))
		if before != nil && !r.mayFollow(before) {
			return 0, false, ErrInvalid
		}
		stored = r
		ref.insert(r)
	} else if restates && r.Time.After(latest.Time) && r.Time.After(latest.restated) {
		latest.restated = r.Time
	}
	if replaced != nil && replaced != stored {
		ref.state(Edge{Old: replaced.ID, New: stored.ID, Origin: "caller", Confidence: 1})
	}
	return stored.ID, replayed, nil
}

func (ref *reference) insert(r *row) {
	if ref.lastID++; r.given.IsZero() {
		r.given = r.Time
	}
	r.ID, ref.rows = ref.lastID, append(ref.rows, r)
	before := last(ref.versions(r, func(old *row) bool { return inTime(old, r) < 0 }))
	if before != nil && before.restated.After(r.Time) {
		again := &row{Memory: before.Memory}
		again.Time, before.restated = before.restated, time.Time{}
		ref.insert(again)
	}
}

// state records an edge, unless there is something on record about its ends.
func (ref *reference) state(e Edge) {
	if _, ok := ref.stated[[2]int64{e.Old, e.New}]; !ok {
		ref.stated[[2]int64{e.Old, e.New}] = e
	}
}

func (ref *reference) unlink(e Edge) {
	e.Undone = true
	ref.stated[[2]int64{e.Old, e.New}] = e
	ref.settle()
}

// forget removes one memory, and joins what lay on either side of it.
func (ref *reference) forget(gone *row) {
	forebears := ref.where(func(r *row) bool { return ref.heir(r) == gone })
	edges := slices.DeleteFunc(ref.edges(), func(e Edge) bool { return e.Old != gone.ID && e.New != gone.ID })
	ref.rows = slices.DeleteFunc(ref.rows, func(r *row) bool { return r == gone })
	for _, in := range edges {
		delete(ref.stated, [2]int64{in.Old, in.New})
		for _, out := range edges {
			if in.New == gone.ID && out.Old == gone.ID && !in.Undone && !out.Undone && (in.Origin != "key" || out.Origin != "key") {
				ref.state(Edge{Old: in.Old, New: out.New, Origin: "caller", Confidence: 1})
			}
		}
	}
	for _, r := range forebears {
		heir := ref.heir(r)
		if heir != nil && slices.ContainsFunc(edges, func(e Edge) bool { return e.Undone && (e.Old == r.ID || e.New == heir.ID) }) {
			ref.state(Edge{Old: r.ID, New: heir.ID, Origin: "key", Confidence: 1, Undone: true})
		}
	}
	ref.settle()
}

// lineage returns the live edges that lead to a memory or from it.
func (ref *reference) lineage(id int64) []Edge {
	earlier, later, edges := map[int64]bool{id: true}, map[int64]bool{id: true}, ref.live()
	for range edges {
		for _, e := range edges {
			earlier[e.Old], later[e.New] = earlier[e.Old] || earlier[e.New], later[e.New] || later[e.Old]
		}
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return !earlier[e.New] && !later[e.Old] })
}

func (ref *reference) selected(f Filter) []*row {
	return ref.where(func(r *row) bool { return selects(f, r.Memory) })
}

func selects(f Filter, m Memory) bool {
	within := func(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	is := func(want, got string) bool { return want == "" || want == got }
	shown := func(v any) any {
		if _, ok := v.(string); ok {
			return v
		}
		return asJSON(v)
	}
	for key, want := range f.Meta {
		if got, ok := m.Meta[key]; !ok || shown(got) != shown(want) {
			return false
		}
	}
	scope := f.Scope.String()
	path, hasPath := m.Meta["path"].(string)
	return (scope == "/" || within(m.Scope, scope) || f.Inherit && within(scope, m.Scope)) &&
		is(f.Kind, m.Kind) && is(f.Source, m.Source) && is(f.Speaker, m.Speaker) && is(f.Session, m.Session) && is(f.Modality, m.Modality) &&
		!slices.ContainsFunc(f.Tags, func(tag string) bool { return !slices.Contains(m.Tags, tag) }) &&
		!m.Time.Before(f.Since) && (f.Until.IsZero() || m.Time.Before(f.Until)) &&
		(f.Path == "" || hasPath && within(path, strings.TrimSuffix(f.Path, "/")))
}

func asJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

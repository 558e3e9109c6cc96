package cortext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// How many memories a page reads, the latest or the worthiest first.
const (
	profileMemories = 2000
	memoriesPerLine = 10 // since many turns state nothing, and many notes repeat
)

// A draftPage gathers the lines of a page.
type draftPage struct {
	statements []operations.Statement
	beneath    map[int64][]operations.Statement // by the ID of their correction
}

// page reads a topic's lines from its memories.
func (r *topicReader) page(t *topic, limit int) (TopicPage, error) {
	page := TopicPage{Topic: t.Topic, Lines: []Line{}, Warning: r.warning}
	var d draftPage
	var err error
	switch t.Kind {
	case operations.LatestPage:
		d, err = r.latestStatements(limit)
	case operations.ProfilePage:
		d, err = r.profileStatements(t)
	default:
		read := min(len(t.current), limit*memoriesPerLine)
		page.More = len(t.current) - read
		if d.statements, err = r.about(t, idsOf(t.current[:read])); err == nil {
			var outdated []operations.Statement
			outdated, err = r.about(t, t.outdated[:min(len(t.outdated), limit)])
			err = cmp.Or(err, r.correct(&d, outdated))
		}
	}
	if err != nil {
		return page, err
	}

	seen, lines := map[[2]string]bool{}, map[string]int{}
	for _, s := range d.statements {
		line := Line{Quote: quoteOf(s)}
		for _, old := range d.beneath[s.ID] {
			line.Outdated, line.PartlyCorrects = append(line.Outdated, quoteOf(old)), append(line.PartlyCorrects, old.ID)
		}
		line.PartlyCorrects = slices.Compact(line.PartlyCorrects)
		if t.Kind == operations.ProfilePage {
			line.Section = s.Section
		}
		switch said := [2]string{s.Speaker, strings.ToLower(line.Text)}; {
		case seen[said] && line.Outdated == nil:
		case lines[line.Section] == limit:
			page.More++
		default:
			page.Lines, seen[said] = append(page.Lines, line), true
			lines[line.Section]++
			delete(d.beneath, s.ID)
		}
	}
	if t.Kind == operations.LatestPage {
		page.More = 0 // it has not counted them
	}
	sections := operations.Sections()
	slices.SortFunc(page.Lines, func(a, b Line) int {
		return cmp.Or(slices.Index(sections, a.Section)-slices.Index(sections, b.Section), b.Time.Compare(a.Time), cmp.Compare(b.ID, a.ID), a.place.Start-b.place.Start)
	})
	return page, nil
}

func quoteOf(s operations.Statement) Quote {
	return Quote{
		ID: s.ID, Time: s.Time, Speaker: s.Speaker, Text: s.Words(), Overheard: s.Overheard, Undated: s.Undated(),
		place: pages.Quote{UID: s.UID, Start: s.Start, End: s.End},
	}
}

// about returns what each of some memories says of a topic.
func (r *topicReader) about(t *topic, ids []int64) (statements []operations.Statement, err error) {
	memories, err := r.tx.Memories(r.selection, ids...)
	for i := range memories {
		if s, found := operations.About(operations.Statements(&memories[i]), r.isSubject(t)); found {
			statements = append(statements, s)
		}
	}
	return statements, err
}

// statementsOf returns all that some memories state, the current apart from the outdated.
func statementsOf(memories []Memory) (current, outdated []operations.Statement) {
	for i := range memories {
		if m := &memories[i]; m.SupersededBy == 0 {
			current = append(current, operations.Statements(m)...)
		} else {
			outdated = append(outdated, operations.Statements(m)...)
		}
	}
	return current, outdated
}

func (r *topicReader) latestStatements(limit int) (d draftPage, err error) {
	memories, err := r.tx.Beyond(r.selection, endOfTime, store.Earlier, limit*memoriesPerLine)
	current, outdated := statementsOf(memories)
	d.statements = current
	return d, cmp.Or(err, r.correct(&d, outdated))
}

func (r *topicReader) profileStatements(t *topic) (d draftPage, err error) {
	if err := r.load(t); err != nil {
		return d, err
	}
	ids := append(idsOf(t.current[:min(len(t.current), profileMemories)]), t.outdated[:min(len(t.outdated), profileMemories)]...)
	memories, err := r.tx.Memories(r.selection, ids...)
	if err != nil {
		return d, err
	}
	slices.SortFunc(memories, func(a, b Memory) int { return memory.Chronological(b, a) })
	var all, outdated []operations.Statement
	for i := range memories {
		all = append(all, operations.Statements(&memories[i])...) // one that is outdated itself has still ended what it ended
	}
	for _, s := range operations.Profile(all) {
		if s.SupersededBy == 0 {
			d.statements = append(d.statements, s)
		} else {
			outdated = append(outdated, s)
		}
	}
	// What was written down has its place before what was said in passing.
	slices.SortStableFunc(d.statements, func(a, b operations.Statement) int {
		return cmp.Compare(rankOf(a.Memory), rankOf(b.Memory))
	})
	return d, r.correct(&d, outdated)
}

func rankOf(m *Memory) int {
	if operations.IsNote(m) {
		return 0
	}
	return 1
}

// correct puts in the place of each outdated note what now holds, which need not
// name the topic: "She takes 3 mg now". A note that says more than its correction stays beneath it.
func (r *topicReader) correct(d *draftPage, outdated []operations.Statement) error {
	d.beneath = map[int64][]operations.Statement{}
	for _, old := range outdated {
		if !operations.IsNote(old.Memory) {
			continue
		}
		next, current, err := correctionsOf(r.tx, r.selection, old.Memory, forEver)
		if err != nil {
			return err
		}
		if current == nil {
			continue // the filter hides its correction, and alone it would mislead
		}
		if !slices.ContainsFunc(d.statements, func(s operations.Statement) bool { return s.ID == current.ID }) {
			s, found := operations.InPlaceOf(old, current)
			if !found {
				continue
			}
			later := slices.IndexFunc(d.statements, func(o operations.Statement) bool { return o.Importance < s.Importance || o.Time.Before(s.Time) })
			if later < 0 {
				later = len(d.statements)
			}
			d.statements = slices.Insert(d.statements, later, s)
		}
		if operations.SaysMore(old.Memory, next, r.aliases) {
			d.beneath[current.ID] = append(d.beneath[current.ID], old)
		}
	}
	return nil
}

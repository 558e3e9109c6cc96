package cortext

import (
	"context"
	"fmt"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/operations"
)

// A file has more room than a terminal: so many topics of each kind, and lines to a page.
const exportedTopics, exportedLines = 30, 200

// WrittenPages lists the paths that [Engine.ExportMarkdown] has written and removed.
type WrittenPages struct {
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	Warning string   `json:"warning,omitempty"`
}

// ExportMarkdown writes MEMORY.md into a folder, with each scope's profile, and the
// other pages into "topics" within it. With no scope it covers the whole store. The
// pages are always in the memories' own words, for [Engine.ImportMarkdown] to read back.
//
// It removes the pages that it wrote before and that are no longer wanted. It
// changes nothing if somebody else's file is in the way, or a page has edits that the store lacks.
func (e *Engine) ExportMarkdown(ctx context.Context, f Filter, dir string) (report WrittenPages, err error) {
	if dir == "" {
		return report, memory.Invalid("the folder is not named")
	}
	f = wholeByDefault(f)
	x := &markdown{files: map[string][]byte{}, names: pages.Namer{}}
	err = e.readTopics(ctx, f, 0, func(r *topicReader) error {
		report.Warning = r.warning
		return x.addScope(r, f.Scope)
	})
	if err != nil {
		return report, err
	}
	x.files[pages.Index] = x.indexOf(f.Scope, 0).Bytes()

	own, err := pages.ReadFolder(dir)
	if err != nil {
		return report, err
	}
	pending, err := e.importPages(ctx, Filter{}, own, true)
	if err != nil {
		return report, err
	}
	for _, c := range pending.Changes {
		switch c.Outcome {
		case LineDeleted:
		case LineOutdated:
			return report, memory.Invalid("%s has an edit on line %d that would be lost, to a memory that is no longer current: undo it, or delete that file", c.Path, c.Line)
		default:
			return report, memory.Invalid("%s has an edit on line %d that would be lost: import the folder first, or delete that file", c.Path, c.Line)
		}
	}
	written, removed, err := pages.WriteFolder(dir, own, x.files)
	report.Written, report.Removed = append([]string{}, written...), append([]string{}, removed...)
	return report, err
}

// markdown is an export in the making.
type markdown struct {
	index *pages.Writer
	files map[string][]byte
	names pages.Namer
}

func (x *markdown) indexOf(scope Scope, edition int64) *pages.Writer {
	if x.index == nil {
		home := strings.TrimPrefix(scope.String(), memory.Root)
		if home == "" {
			home = memory.Personal
		}
		x.index = pages.NewWriter(pages.Index, "Memory", home, edition)
		x.index.Remark(`Change a line to correct that memory, or add a line for a new one, and then import this folder. Deleting a line deletes nothing.`)
	}
	return x.index
}

func (x *markdown) addScope(r *topicReader, asked Scope) error {
	topics, err := r.list(exportedTopics)
	if err != nil {
		return err
	}
	edition, err := r.tx.Edition()
	if err != nil {
		return err
	}
	index := x.indexOf(asked, edition)
	index.Heading(2, r.scope, r.scope, "")
	group := ""
	for _, t := range topics {
		page, err := r.page(t, exportedLines)
		switch {
		case err != nil:
			return err
		case t.Kind == operations.ProfilePage:
			writeLines(index, page)
			continue
		case len(page.Lines) == 0:
			continue
		case group != groupOf(t.Kind):
			group = groupOf(t.Kind)
			index.Heading(3, group, r.scope, "")
		}
		words := []string{string(t.Kind)}
		if t.Kind != operations.LatestPage {
			words = append(words, t.Name)
		}
		if r.scope != memory.Personal {
			words = append(words, "in", r.scope)
		}
		name, count := x.names.Name(words...), ""
		if t.Memories > 0 {
			count = fmt.Sprintf("(%d)", t.Memories)
		}
		index.Link(t.Name, name, count)
		w := pages.NewWriter(name, t.Name, r.scope, edition)
		if t.Aliases != nil {
			w.Remark("Also called " + strings.Join(t.Aliases, ", ") + ".")
		}
		writeLines(w, page)
		x.files[name] = w.Bytes()
	}
	return nil
}

func groupOf(kind TopicKind) string {
	return map[TopicKind]string{
		operations.LatestPage: "Recent", operations.PersonPage: "People", operations.PlacePage: "Places",
		operations.ThingPage: "Things", operations.ThemePage: "Themes",
	}[kind]
}

func writeLines(w *pages.Writer, page TopicPage) {
	section := ""
	for _, l := range page.Lines {
		if l.Section != section {
			section = l.Section
			w.Heading(3, section, page.Scope, operations.KindIn(section))
		}
		w.Line(l.ID, l.place, l.Text, l.Citation())
		for _, old := range l.Outdated {
			w.Beneath(old.ID, old.place, old.Text, old.Citation())
		}
	}
	if page.More > 0 {
		w.Remark(fmt.Sprintf("And %d more.", page.More))
	}
}

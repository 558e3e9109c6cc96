package cortext

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/llm"
)

// maxWorded bounds the requests of one call, which finds a page in each scope.
const maxWorded = 4

// A WordedLine is a sentence by a language model, with the IDs of the memories
// that it cites, and a [Line.Citation] for each that the model had no part in.
type WordedLine struct {
	Text     string  `json:"text"`
	IDs      []int64 `json:"ids"`
	Citation string  `json:"citation"`
}

// wordPages returns the first few pages, each worded or else with a warning.
func (e *Engine) wordPages(ctx context.Context, pages []TopicPage) []TopicPage {
	pages = pages[:min(len(pages), maxWorded)]
	for i := range pages {
		page := &pages[i]
		var sources []llm.Source
		citations := map[int64]string{}
		for _, l := range page.Lines {
			citations[l.ID] = l.Citation()
			for _, id := range l.PartlyCorrects { // which the model is not shown, lest it word what is outdated
				citations[l.ID] += fmt.Sprintf(", corrects part of #%d", id)
			}
			sources = append(sources, sourceOf(&Memory{ID: l.ID, Time: l.Time, Speaker: l.Speaker, Overheard: l.Overheard}, l.Text))
		}
		lines, warning := e.word(ctx, "Write a short page about the subject, with related facts together.", page.Name, sources)
		if warning != "" {
			page.Warning = strings.TrimPrefix(page.Warning+"; "+warning, "; ")
		}
		for _, line := range lines {
			cited := make([]string, len(line.IDs))
			for n, id := range line.IDs {
				cited[n] = citations[id]
			}
			page.Worded = append(page.Worded, WordedLine{line.Text, line.IDs, strings.Join(cited, "; ")})
		}
	}
	return pages
}

func (p TopicPage) quotesTheSame(other TopicPage) bool {
	return p.Scope == other.Scope && p.Name == other.Name &&
		slices.EqualFunc(p.Lines, other.Lines, func(a, b Line) bool {
			return a.ID == b.ID && a.Text == b.Text && slices.Equal(a.PartlyCorrects, b.PartlyCorrects)
		})
}

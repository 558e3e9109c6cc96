package cortext

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// The number of topics of each kind in a list, and of lines on a page or in a section of a profile.
const (
	defaultTopics = 12
	defaultLines  = 40
)

// A TopicKind is "profile", "latest", "person", "place", "thing" or "theme".
type TopicKind = operations.TopicKind

// A Topic is something that has a page. It belongs to exactly one scope.
type Topic struct {
	Name  string    `json:"name"`
	Kind  TopicKind `json:"kind"`
	Scope string    `json:"scope"`
	// Aliases are its other names.
	Aliases []string `json:"aliases,omitempty"`
	// Memories counts the current ones that bear on it. It is 0 for the profile and the latest.
	Memories int `json:"memories,omitempty"`
}

// A TopicList is the result of [Engine.Topics].
type TopicList struct {
	// Topics are in order of scope, then of kind, and then the weightiest first.
	Topics []Topic `json:"topics"`
	// Warning says why some statements may be out of date.
	Warning string `json:"warning,omitempty"`
	// DistilMS is the part of TotalMS that went on memories which no pass had seen.
	DistilMS float64 `json:"distil_ms"`
	TotalMS  float64 `json:"total_ms"`
}

// A TopicPage is what is currently known of a topic, in the memories' own words.
type TopicPage struct {
	Topic
	// Lines are the newest first, within their sections.
	Lines []Line `json:"lines"`
	// More counts the memories that found no room.
	More int `json:"more,omitempty"`
	// Worded is the page in a language model's words, if one is configured and did well.
	Worded  []WordedLine `json:"worded,omitempty"`
	Warning string       `json:"warning,omitempty"`
}

// A Quote is some words of a memory.
type Quote struct {
	ID        int64     `json:"id"`
	Time      time.Time `json:"time"`
	Speaker   string    `json:"speaker,omitempty"`
	Text      string    `json:"text"`
	Overheard bool      `json:"overheard,omitempty"`
	// Undated says that Time is a guess.
	Undated bool `json:"undated,omitempty"`

	place pages.Quote
}

// A Line quotes a current memory.
type Line struct {
	Quote
	// Section is, in a profile, "Preferences", "Decisions", "Projects", "About others" or "Noted by an assistant".
	Section string `json:"section,omitempty"`
	// Outdated quotes the notes that this one corrects only in part, the latest
	// first. They belong beneath it, and the rest of what they say still holds.
	Outdated []Quote `json:"outdated,omitempty"`
	// PartlyCorrects lists the IDs of those.
	PartlyCorrects []int64 `json:"partly_corrects,omitempty"`
}

// Citation returns who said it and when, its marks and its ID: "Tom, 2026-03-04, overheard, #12".
func (q Quote) Citation() string {
	var parts []string
	passesForCitation := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),#", r) }
	if speaker := strings.Join(strings.FieldsFunc(q.Speaker, passesForCitation), " "); speaker != "" {
		parts = append(parts, speaker)
	}
	if parts = append(parts, q.Time.Format(time.DateOnly)); q.Undated {
		parts = append(parts, "date guessed")
	}
	if q.Overheard {
		parts = append(parts, "overheard")
	}
	return strings.Join(append(parts, fmt.Sprint("#", q.ID)), ", ")
}

// Topics lists the pages of the selected memories: for each scope its profile, its
// latest statements, and up to limit (12 if zero) each of people, places, things and
// themes. Like [Engine.Topic] and [Engine.Graph], it first distils any
// memories that [Engine.Consolidate] has not.
func (e *Engine) Topics(ctx context.Context, f Filter, limit int) (TopicList, error) {
	start, list := time.Now(), TopicList{Topics: []Topic{}}
	err := e.readTopics(ctx, f, limit, func(r *topicReader) error {
		list.Warning, list.DistilMS = r.warning, r.distilMS
		found, err := r.list(cmp.Or(limit, defaultTopics))
		for _, t := range found {
			list.Topics = append(list.Topics, t.Topic)
		}
		return err
	})
	list.TotalMS = millisecondsSince(start)
	return list, err
}

// A TopicQuery asks for one topic, in each selected scope that has it.
type TopicQuery struct {
	// Name may be in any letter case. A page may also be "profile" or "latest".
	Name string
	Filter
	// Limit is the most lines of a page or of a profile's section, or the most neighbours in a graph: 40 if zero.
	Limit int
	// Verbatim keeps to the memories' own words, even if [Options.LLM] is set.
	Verbatim bool
}

// Topic returns a topic's pages. If there is none, the error is [ErrNotFound].
// An LLM words them anew on every call, and its words are never stored.
func (e *Engine) Topic(ctx context.Context, q TopicQuery) ([]TopicPage, error) {
	pages, err := e.quotePages(ctx, q)
	if err != nil || q.Verbatim || !e.options.LLM.On() {
		return pages, err
	}
	worded := e.wordPages(ctx, pages)
	// That took long enough for a memory to be corrected or forgotten.
	if pages, err = e.quotePages(ctx, q); err != nil {
		return nil, err
	}
	for i, page := range pages {
		if j := slices.IndexFunc(worded, page.quotesTheSame); j >= 0 {
			pages[i] = worded[j]
		}
	}
	return pages, nil
}

func (e *Engine) quotePages(ctx context.Context, q TopicQuery) (pages []TopicPage, err error) {
	err = e.readNamed(ctx, q, func(r *topicReader, t *topic) error {
		page, err := r.page(t, cmp.Or(q.Limit, defaultLines))
		pages = append(pages, page)
		return err
	})
	return pages, err
}

// readTopics calls read for each scope that has selected memories, all in one snapshot.
func (e *Engine) readTopics(ctx context.Context, f Filter, limit int, read func(*topicReader) error) error {
	if err := admitLimit(limit); err != nil {
		return err
	}
	return e.use(ctx, f, func(s memory.Selection) error {
		start := time.Now()
		return e.viewDistilled(ctx, f, s, func(tx *store.Tx) (err error) {
			shared := topicReader{tx: tx, knobs: e.knobs, now: e.options.Now(), distilMS: millisecondsSince(start)}
			s := tx.Stated(s)
			if shared.aliases, err = tx.Aliases(s); err != nil {
				return err
			}
			unrevised, err := tx.Unrevised(s)
			if err != nil {
				return err
			}
			if len(unrevised) > 0 {
				shared.warning = fmt.Sprintf("corrections have yet to be looked for in %d of the memories; consolidate does that", len(unrevised))
			}
			scopes, err := tx.Scopes(s)
			for i := 0; err == nil && i < len(scopes); i++ {
				r := shared
				r.scope, r.selection = scopes[i], s.With(memory.Facet{Field: memory.InScope, Value: scopes[i]})
				err = read(&r)
			}
			return err
		})
	})
}

// readNamed calls read for the topic with a name in each scope that has one.
func (e *Engine) readNamed(ctx context.Context, q TopicQuery, read func(*topicReader, *topic) error) error {
	name, err := publicInput("name", q.Name, maxLabelBytes, false)
	if err != nil {
		return err
	}
	missing := fmt.Errorf("the topic in scope %s: %w", q.Scope, ErrNotFound)
	err = e.readTopics(ctx, q.Filter, q.Limit, func(r *topicReader) error {
		t, err := r.find(strs.OneLine(name))
		if t == nil || err != nil {
			return err
		}
		missing = nil
		return read(r, t)
	})
	return cmp.Or(err, missing)
}

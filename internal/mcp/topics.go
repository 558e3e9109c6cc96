package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/cortext/cortext/cortext"
)

// Bounds on the result of topics, beside pageBytes.
const topicsOfKind, topicsListed, topicLines = 8, 60, 20

type topicsArguments struct {
	Name string `json:"name"`
}

// pages is the result of topics.
type pages struct {
	Note    string      `json:"note"`
	Scope   string      `json:"scope"`
	Topics  []shownPage `json:"topics"`
	Warning string      `json:"warning,omitempty"`
}

// A shownPage has lines only if it was asked for by name.
type shownPage struct {
	Name     string            `json:"name"`
	Kind     cortext.TopicKind `json:"kind"`
	Scope    string            `json:"scope,omitempty"` // unless it is the result's
	Memories int               `json:"memories,omitempty"`
	Lines    []shownLine       `json:"lines,omitempty"`
	More     int               `json:"more,omitempty"`
}

type shownLine struct {
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
	From    string `json:"from"`
	// Outdated are the notes that it corrects only in part, each with where it is from.
	Outdated []string `json:"partly_outdated_by_this,omitempty"`
}

func showLine(line cortext.Line) (shown shownLine, size int) {
	line.Speaker = shortened(line.Speaker, labelBytes)
	shown, size = shownLine{Section: line.Section, Text: line.Text, From: line.Citation()}, len(line.Text)
	for _, old := range line.Outdated {
		old.Speaker = shortened(old.Speaker, labelBytes)
		shown.Outdated, size = append(shown.Outdated, fmt.Sprintf("%s (%s)", old.Text, old.Citation())), size+len(old.Text)
	}
	return shown, size
}

func (t *tools) topics(ctx context.Context, e *cortext.Engine, in topicsArguments) (pages, error) {
	l := t.newListing()
	result := pages{Note: l.Note, Scope: l.Scope, Topics: []shownPage{}}
	if in.Name == "" {
		list, err := e.Topics(ctx, t.readable(), topicsOfKind)
		for _, topic := range list.Topics[:min(len(list.Topics), topicsListed)] {
			result.Topics = append(result.Topics, t.titleOf(topic))
		}
		result.Warning = list.Warning
		return result, err
	}
	found, err := e.Topic(ctx, cortext.TopicQuery{Name: in.Name, Filter: t.readable(), Limit: topicLines, Verbatim: true})
	if errors.Is(err, cortext.ErrNotFound) {
		return result, fmt.Errorf("%w. Call topics with no name for a list, or use recall", err)
	}
	found = few(found)
	for _, page := range found {
		shown, room := t.titleOf(page.Topic), pageBytes/len(found)
		shown.More, result.Warning = page.More, page.Warning
		for _, line := range page.Lines {
			if l, size := showLine(line); size > room {
				shown.More++
			} else {
				shown.Lines, room = append(shown.Lines, l), room-size
			}
		}
		result.Topics = append(result.Topics, shown)
	}
	return result, err
}

func (t *tools) titleOf(topic cortext.Topic) shownPage {
	page := shownPage{Name: shortened(topic.Name, labelBytes), Kind: topic.Kind, Memories: topic.Memories}
	if topic.Scope != t.Scope.String() {
		page.Scope = shortened(topic.Scope, labelBytes)
	}
	return page
}

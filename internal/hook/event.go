package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/history"
	"github.com/cortext/cortext/internal/project"
)

// The events of Claude Code that the hook answers.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	postToolUse  = "PostToolUse"
	stop         = "Stop"
	sessionEnd   = "SessionEnd"
)

// maxEventBytes bounds an event. Reading that much takes a good part of the hook's time.
const maxEventBytes = 32 << 20

// A Subscription is an event to register the hook for, with the tools that it applies to.
type Subscription struct{ Name, Matcher string }

// Events returns what the hook needs to hear.
func Events() []Subscription {
	return []Subscription{
		{Name: sessionStart}, {Name: promptSubmit}, {postToolUse, "Edit|MultiEdit|Write|NotebookEdit|Bash"}, {Name: stop}, {Name: sessionEnd},
	}
}

// An event is what Claude Code sends. A tool's output has no field here, and so is never kept.
type event struct {
	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Dir     string          `json:"cwd"`
	Source  string          `json:"source"`
	Prompt  string          `json:"prompt"`
	Answer  string          `json:"last_assistant_message"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
}

// readEvent returns as soon as the object is whole, whether or not the input then ends.
func readEvent(in io.Reader) (e event, err error) {
	limited := &io.LimitedReader{R: in, N: maxEventBytes}
	switch err := json.NewDecoder(limited).Decode(&e); {
	case err != nil && limited.N == 0:
		return e, fmt.Errorf("the event is longer than %d bytes", maxEventBytes)
	case err != nil:
		return e, fmt.Errorf("read the event: %w", err)
	case e.Name == "" || strings.TrimSpace(e.Session) == "":
		return e, errors.New("the event has no hook_event_name or no session_id")
	}
	return e, nil
}

func (e event) scope() (cortext.Scope, error) {
	if e.Dir == "" {
		return project.Here()
	}
	return project.Settle(e.Dir), nil
}

// note returns what is to be remembered of an event, if anything.
func (h Hook) note(e event) (n cortext.Note, ok bool) {
	turn, kind := history.Turn{Scope: h.Scope, Source: history.ClaudeCode, Session: e.Session, Speaker: cortext.Assistant}, ""
	switch e.Name {
	case promptSubmit:
		turn.Speaker, turn.Text = history.User, e.Prompt
	case stop:
		turn.Text = e.Answer
	case postToolUse:
		turn.Text, kind = describe(e, h.Exclusions)
	}
	n, reason := turn.Note()
	n.Kind = cmp.Or(kind, n.Kind)
	return n, reason == ""
}

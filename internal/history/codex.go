package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
)

// A rollout is what its earlier lines say about the later ones.
type rollout struct {
	id, cwd string
	// delegated says that an agent wrote its prompts, and internal that it is a review or the like.
	delegated, internal bool
	// A rollout may begin with a copy of its parent's: up to an ordinal, or all
	// stamped in one burst, of which copiedAt is the latest time.
	firstOwn int64
	copiedAt time.Time
	// The items sent to the model repeat the events, with text injected. They are
	// held back, and used only if the rollout turns out to have no events.
	hasEvents bool
	held      []Turn
}

const (
	// longestCopyPause is far longer than it takes to copy a line, and shorter than anyone takes to type.
	longestCopyPause = time.Second
	// mostHeld is more items than ever precede a rollout's first event.
	mostHeld = 16
)

func isCodexType(kind string) bool {
	return slices.Contains([]string{"session_meta", "event_msg", "response_item", "turn_context"}, kind)
}

// codex reads one line of a Codex rollout.
func (r *reader) codex(o object) {
	r.format = Codex
	c, kind, payload, at := &r.rollout, o["type"].Str, o["payload"].Map(), timeOf(o["timestamp"])
	if c.copies(kind, payload, at) || o["ordinal"].Exists() && o["ordinal"].Int() < c.firstOwn {
		r.skip(Repeat)
		return
	}
	if kind == "turn_context" {
		c.cwd = strings.Clone(cmp.Or(payload["cwd"].Str, c.cwd))
	}
	role, content := "", payload["message"]
	switch item := payload["item"]; kind + " " + payload["type"].Str {
	case "event_msg user_message", "event_msg agent_message":
		role = payload["type"].Str
	case "event_msg item_completed":
		role, content = item.Get("type").Str, item.Get("content")
	case "response_item message":
		role, content = payload["role"].Str, payload["content"]
	}
	t := Turn{Session: c.id, Speaker: cortext.Assistant, Time: at}
	switch role {
	case "user_message", "UserMessage", "user":
		if !c.delegated {
			t.Speaker = User
		}
	case "agent_message", "AgentMessage", "assistant":
	default:
		r.skip(Record)
		return
	}
	t.Text, _ = textOf(content)
	if _, request, ok := strings.Cut(t.Text, "## My request for Codex:"); ok && t.Speaker == User {
		t.Text = request // an editor has put its open files before it
	}
	switch {
	case c.internal:
		r.skip(Subagent)
	case kind == "event_msg":
		for range c.held {
			r.skip(Repeat)
		}
		c.hasEvents, c.held = true, nil
		r.addIn(c.cwd, t)
	case c.hasEvents:
		r.skip(Repeat)
	default:
		if c.held = append(c.held, t); len(c.held) > mostHeld {
			r.endRollout()
		}
	}
}

// copies reads headers, and reports whether a line is part of a fork's copy of its parent.
func (c *rollout) copies(kind string, payload object, at time.Time) bool {
	id, turn := payload["id"].Str, payload["turn_id"].Str
	switch {
	case kind == "session_meta" && c.id == "":
		subagent := payload["source"].Get("subagent")
		c.id, c.cwd, c.firstOwn = strings.Clone(id), strings.Clone(payload["cwd"].Str), payload["subagent_history_start_ordinal"].Int()
		c.delegated = subagent.Exists() || payload["parent_thread_id"].Str != ""
		c.internal = subagent.Exists() && !subagent.Get("thread_spawn").Exists()
		return false
	case kind == "session_meta" && id != c.id && c.firstOwn == 0:
	case c.copiedAt.IsZero():
		return false
	// IDs are UUIDs of version 7, which sort by time.
	case kind == "session_meta", at.Sub(c.copiedAt) > longestCopyPause, isUUID7(turn) && isUUID7(c.id) && turn > c.id:
		c.copiedAt = time.Time{}
		return false
	}
	c.copiedAt = at
	return true
}

func isUUID7(id string) bool { return len(id) == 36 && id[14] == '7' }

// endRollout adds the items that no event has made needless.
func (r *reader) endRollout() {
	for _, t := range r.rollout.held {
		r.addIn(r.rollout.cwd, t)
	}
	r.rollout.held = nil
}

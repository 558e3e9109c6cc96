package history

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// A node is a message in a tree of edits and retries.
type node struct {
	parent  string
	time    time.Time
	message object // empty for a root
}

// branch returns the messages from the root to a leaf, and counts the others.
// If there is no such leaf it takes the newest, of which order settles ties.
func (r *reader) branch(nodes map[string]node, order []string, leaf string) (path []node) {
	if _, ok := nodes[leaf]; !ok {
		isParent := map[string]bool{}
		for _, n := range nodes {
			isParent[n.parent] = true
		}
		for _, id := range order {
			if !isParent[id] && !nodes[id].time.Before(nodes[leaf].time) {
				leaf = id
			}
		}
	}
	for n, ok := nodes[leaf]; ok; n, ok = nodes[leaf] {
		delete(nodes, leaf) // which also ends a cycle
		if leaf = n.parent; len(n.message) > 0 {
			path = append(path, n)
		}
	}
	for _, n := range nodes {
		if len(n.message) > 0 {
			r.skip(Branch)
		}
	}
	slices.Reverse(path)
	return path
}

// chatGPT reads one conversation of a ChatGPT export.
func (r *reader) chatGPT(o object) {
	r.begin(ChatGPT, first(o, "conversation_id", "id").Str, timeOf(o["create_time"]))
	nodes, order := map[string]node{}, []string{}
	for id, v := range o["mapping"].ForEach {
		message := v.Get("message").Map()
		nodes[id.Str], order = node{v.Get("parent").Str, timeOf(message["create_time"]), message}, append(order, id.Str)
	}
	for _, n := range r.branch(nodes, order, o["current_node"].Str) {
		m := n.message
		speaker, reason := speakerOf(m["author"].Get("role").Str)
		switch kind, to := m["content"].Get("content_type").Str, m["recipient"].Str; {
		case o["is_do_not_remember"].Bool():
			r.skip(OptedOut)
		case reason != "":
			r.skip(reason)
		case m["metadata"].Get("is_visually_hidden_from_conversation").Bool():
			r.skip(Injected)
		case kind != "text" && kind != "multimodal_text", to != "" && to != "all":
			r.skip(Tool)
		default:
			text, _ := textOf(m["content"].Get("parts"))
			r.add(Turn{Speaker: speaker, Text: withoutCitations(text), Time: n.time})
		}
	}
}

// marks are what ChatGPT's page draws as a citation or as a linked name.
var marks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\ue200[^\ue200\ue201]*\ue201") })

func withoutCitations(text string) string {
	if !strings.Contains(text, "\ue200") {
		return text
	}
	return marks().ReplaceAllStringFunc(text, func(mark string) string {
		if entity, ok := strings.CutPrefix(mark, "\ue200entity\ue202"); ok {
			return gjson.Get(entity, "1").Str // ["city", "Lisbon", ...]
		}
		return ""
	})
}

// claudeAI reads one conversation of a Claude.ai export.
func (r *reader) claudeAI(o object) {
	r.begin(ClaudeAI, o["uuid"].Str, timeOf(o["created_at"]))
	nodes, order, path := map[string]node{}, []string{}, []node{}
	linked := false
	for _, v := range o["chat_messages"].Array() {
		m := v.Map()
		n := node{m["parent_message_uuid"].Str, timeOf(m["created_at"]), m}
		if _, known := nodes[n.parent]; known && n.parent != "" {
			linked = true
		} else if n.parent == "" && len(order) > 0 { // older messages name no parent
			n.parent = order[len(order)-1]
		}
		nodes[m["uuid"].Str], order, path = n, append(order, m["uuid"].Str), append(path, n)
	}
	if linked {
		path = r.branch(nodes, order, o["current_leaf_message_uuid"].Str)
	}
	for _, n := range path {
		content := n.message["content"]
		if len(content.Array()) == 0 {
			content = n.message["text"] // otherwise it has placeholders for the other blocks
		}
		r.addContent(n.message["sender"].Str, content, Turn{Time: n.time})
	}
}

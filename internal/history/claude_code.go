package history

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/cortext"
)

// claudeCode reads one line of a Claude Code transcript.
func (r *reader) claudeCode(o object) {
	r.format = ClaudeCode
	speaker, origin, body := User, o["origin"], o["message"].Map()
	switch kind := o["type"].Str; {
	case kind == "assistant":
		speaker = cortext.Assistant
	case kind == "attachment" && o["attachment"].Get("type").Str == "queued_command": // typed while the agent worked
		origin, body = o["attachment"].Get("origin"), object{"content": o["attachment"].Get("prompt")}
	case kind != "user":
		r.skip(Record)
		return
	}
	text, reason := textOf(body["content"])
	switch by := origin.Get("kind").Str; {
	case o["isSidechain"].Bool():
		reason = Subagent
	case o["isMeta"].Bool(), o["isCompactSummary"].Bool(), o["isApiErrorMessage"].Bool(), body["model"].Str == "<synthetic>", by != "" && by != "human":
		reason = Injected
	case reason == "" && r.seen(o["uuid"].Str, text):
		reason = Repeat
	}
	if reason != "" {
		r.skip(reason)
		return
	}
	// What a fork has copied belongs to its parent, where it may be stored or forgotten already.
	session := cmp.Or(o["forkedFrom"].Get("sessionId").Str, o["sessionId"].Str)
	r.addIn(o["cwd"].Str, Turn{Session: session, Speaker: speaker, Text: text, Time: timeOf(o["timestamp"])})
}

// seen reports whether a message has come before, as it does when a resumed session writes its past again.
func (r *reader) seen(id, text string) bool {
	hash := xxhash.Sum64String(id) ^ xxhash.Sum64String(text)
	count(&r.messageIDs, hash, 1)
	return id != "" && r.messageIDs[hash] > 1
}

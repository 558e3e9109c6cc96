package history

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cortext/cortext/cortext"
)

// The names that lists of messages give their fields, the likelier first.
var (
	listFields    = []string{"messages", "turns", "conversation", "conversations", "history"}
	speakerFields = []string{"speaker", "role", "author", "sender", "from", "user", "username"}
	textFields    = []string{"content", "text", "message", "value", "body", "parts"}
	timeFields    = []string{"timestamp", "time", "created_at", "createdAt", "create_time", "date", "datetime", "ts"}
	sessionFields = []string{"session", "session_id", "sessionId", "conversation_id", "conversationId", "thread_id"}
)

// speakerOf gives the usual roles their speakers, and says why other roles have none. A name stays as it is.
func speakerOf(name string) (string, Reason) {
	switch name = strings.TrimSpace(name); strings.ToLower(name) {
	case "user", "human", "you", "me":
		return User, ""
	case "assistant", "ai", "bot", "model", "gpt", "chatgpt", "gemini", "copilot", "codex":
		return cortext.Assistant, ""
	case "system", "developer":
		return "", Injected
	case "tool", "function":
		return "", Tool
	}
	return name, ""
}

// nameOf returns who said a message. The name beside a role counts only for a person.
func nameOf(o object) string {
	who := first(o, speakerFields...)
	if who.IsObject() {
		o = who.Map()
		who = first(o, "role", "name", "username")
	}
	role, _ := speakerOf(o["role"].Str)
	switch {
	case role == cortext.Assistant:
		return role
	case role == User && !o["speaker"].Exists(), !who.Exists():
		return cmp.Or(o["name"].Str, who.Str)
	}
	return who.String()
}

// isMessage takes a bare name for a speaker only beside a text, since much else has a name and a value.
func isMessage(o object) bool {
	return first(o, speakerFields...).Exists() && first(o, textFields...).Exists() || o["name"].Exists() && first(o, "text", "message").Exists()
}

// messages reads a conversation that is an object with a list of messages.
func (r *reader) messages(o object) {
	r.begin(r.format, cmp.Or(first(o, sessionFields...).String(), first(o, "id", "uuid").String()), timeOf(first(o, timeFields...)))
	for _, v := range first(o, listFields...).Array() {
		if m := v.Map(); isMessage(m) {
			r.message(m)
		} else {
			r.skip(Record)
		}
	}
}

func (r *reader) message(o object) {
	r.format = Messages
	t := Turn{Session: first(o, sessionFields...).String(), Time: timeOf(first(o, timeFields...))}
	if scope := o["scope"]; scope.Exists() && r.Scope.IsZero() {
		t.Scope = cortext.ScopeOf(strings.Clone(scope.String()))
	}
	r.addContent(nameOf(o), first(o, textFields...), t)
}

// addContent adds a turn, given its role or name and its content.
func (r *reader) addContent(name string, content gjson.Result, t Turn) {
	var noSpeaker, noText Reason
	t.Speaker, noSpeaker = speakerOf(name)
	t.Text, noText = textOf(content)
	if reason := cmp.Or(noSpeaker, noText); reason != "" {
		r.skip(reason)
		return
	}
	r.add(t)
}

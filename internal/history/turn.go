// Package history makes memories of conversations. A [Turn] becomes the same
// note whether a hook hears it or an [Importer] reads it in a transcript later,
// which is how each is stored once.
package history

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
)

// User is the speaker of what a person says to an agent.
const User = "user"

// The sources of turns, which are also the names of their formats.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	ChatGPT    = "chatgpt"
	ClaudeAI   = "claude-ai"
	Messages   = "messages"
	Transcript = "transcript"
)

// A longer turn is a pasted log, and loses its middle. A hook has less than a second to encode one.
const (
	longestLive = 32 << 10
	longestTurn = 1 << 20
)

// A Turn is one message of a conversation.
type Turn struct {
	Scope   cortext.Scope
	Source  string
	Session string
	// Speaker is [User], [cortext.Assistant] or a name.
	Speaker string
	Text    string
	// Time may be zero for a turn that is said just now.
	Time time.Time

	imported bool
	undated  bool
}

// Note returns the note to store, or else the reason why there is none. The
// note holds no secret, so it may be spooled or logged.
func (t Turn) Note() (cortext.Note, Reason) {
	text := strings.ToValidUTF8(t.Text, "\uFFFD")
	if strings.TrimSpace(text) == "" {
		return cortext.Note{}, Empty
	}
	if text = withoutInjected(text); text == "" {
		return cortext.Note{}, Injected
	}
	if text = strings.TrimSpace(cortext.Redact(text)); text == "" {
		return cortext.Note{}, Private
	}
	if reason := t.junk(text); reason != "" {
		return cortext.Note{}, reason
	}
	longest := longestLive
	if t.imported {
		longest = longestTurn
	}
	return cortext.Note{
		Text: shorten(text, longest), Key: t.key(text), Scope: t.Scope, Time: t.Time, Source: t.Source, Speaker: t.Speaker,
		Session: t.Session, Captured: true, Occurrence: cortext.Live, Undated: t.undated,
	}, ""
}

const keyPrefix = "turn/"

// key names a speaker's words in a conversation, however they are spaced. It is
// made of redacted text, since a short password could be guessed from a hash.
func (t Turn) key(redacted string) string {
	h, where := sha256.New(), cortext.Redact(t.Session)
	if (t.Source == Messages || t.Source == Transcript) && !t.undated {
		where = t.Time.UTC().String() // no hook hears these, and their sessions are named for files, which move
	}
	fmt.Fprintf(h, "%q%q", where, cortext.Redact(t.Speaker))
	for word := range strings.FieldsSeq(redacted) {
		_, _ = io.WriteString(h, word+" ") // a hash cannot fail
	}
	return fmt.Sprintf("%s%x", keyPrefix, h.Sum(nil)[:12])
}

// shorten keeps both ends of a long text: a request comes before or after what is pasted.
func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	head, tail := text[:longest/2], text[len(text)-longest/2:]
	head = head[:cmp.Or(strings.LastIndexAny(head, " \n")+1, len(head))]
	tail = tail[strings.IndexAny(tail, " \n")+1:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-len(head)-len(tail), tail), "")
}

// Package history makes memories of conversations. A [Turn] becomes the same
// note whether a hook hears it or an [Importer] reads it in a transcript later,
// which is how each is stored once.
package history

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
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

// A longer turn is a pasted log, and loses its middle. A hook has less than a second to encode one, or to redact one.
const (
	longestLive = 16 << 10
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
	filed    bool // its session is named for its file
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
	if text = strings.TrimSpace(redact(text)); text == "" {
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
		Session: t.Session, Kind: t.kind(text), Captured: true, Occurrence: cortext.Live, Undated: t.undated,
	}, ""
}

// redact reads only the ends of a turn that is longer than any is kept. It drops
// a margin at each cut, since a secret that is cut in two no longer looks like one.
func redact(text string) string {
	const (
		kept   = longestLive/2 - 64 // which leaves room for the mark
		margin = 8 << 10            // more than a private key
		read   = 8 * kept
	)
	if text = prose.Public(text); len(text) <= longestTurn {
		return cortext.Redact(text)
	}
	head, tail := cortext.Redact(text[:read]), cortext.Redact(text[len(text)-read:])
	keep := func(end string) int { return min(max(len(end)-margin, 0), kept) }
	return joinEnds(head[:keep(head)], tail[len(tail)-keep(tail):], len(text))
}

// kind marks the rules that a person gives a coding agent, which a digest then finds however old they are.
func (t Turn) kind(text string) string {
	if (t.Source == ClaudeCode || t.Source == Codex) && t.Speaker == User && prose.LaysDownRule(text) {
		return memory.KindRule
	}
	return ""
}

// key names a speaker's words in a conversation, however they are spaced. It is
// made of redacted text, since a short password could be guessed from a hash.
func (t Turn) key(redacted string) string {
	where := cortext.Redact(t.Session)
	switch {
	case (t.Source == Messages || t.Source == Transcript) && !t.undated:
		where = t.Time.UTC().String() // no hook hears these, and their sessions are named for files, which move
	case t.filed:
		return memory.PlacedKey(t.hash("", redacted), t.hash(where, ""))
	}
	return memory.TurnPrefix + t.hash(where, redacted)
}

func (t Turn) hash(where, redacted string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q%q", where, cortext.Redact(t.Speaker))
	for word := range strings.FieldsSeq(redacted) {
		_, _ = io.WriteString(h, word+" ") // a hash cannot fail
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// shorten keeps both ends of a long text: a request comes before or after what is pasted.
func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return joinEnds(text[:longest/2], text[len(text)-longest/2:], len(text))
}

// joinEnds joins the whole words at the ends of a text of some size.
func joinEnds(head, tail string, size int) string {
	head = head[:cmp.Or(strings.LastIndexAny(head, " \n")+1, len(head))]
	tail = tail[strings.IndexAny(tail, " \n")+1:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, size-len(head)-len(tail), tail), "")
}

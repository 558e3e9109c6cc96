package history

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/project"
)

func TestWhatATurnBecomes(t *testing.T) {
	for text, want := range map[string]string{
		" Use tabs.\n": "Use tabs.",
		"A<cortext-memory n=\"1\">x</cortext-memory> b<cortext-memory>y</cortext-memory> c": "A b c",
		"Fix it.\n<cortext-memory n=\"1\">cut sh":                                           "Fix it.",
		"Why is <cortext-memory> in my prompt?":                                             "Why is <cortext-memory> in my prompt?",
		"<cortext-memory>x</cortext-memory>":                                                string(Injected),
		"[Request interrupted by user]":                                                     string(Injected),
		"<private>x</private>":                                                              string(Private),
		"/compact now":                                                                      string(Command),
		"ok, thanks":                                                                        string(Filler),
		"Continue.":                                                                         string(Filler),
		"yes":                                                                               "yes",
		"no":                                                                                "no",
		"Let me drive.":                                                                     "Let me drive.",
	} {
		if n, reason := (Turn{Speaker: User, Text: text}).Note(); n.Text+string(reason) != want {
			t.Errorf("%q: got %q and %q, want %q", text, n.Text, reason, want)
		}
	}
}

func TestAKeyRevealsNothingOfASecret(t *testing.T) {
	a, _ := Turn{Text: "Use DB_PASSWORD=" + "summer1"}.Note()
	b, _ := Turn{Text: "Use DB_PASSWORD=" + "winter22"}.Note()
	if a.Key != b.Key || a.Text != b.Text {
		t.Errorf("%+v differs from %+v", a, b)
	}
}

func TestALongTurnKeepsItsEndsAndItsKey(t *testing.T) {
	turn := Turn{Speaker: User, Text: "Look: " + strings.Repeat("é", longestLive) + " Why?"}
	live, _ := turn.Note()
	turn.imported = true
	whole, _ := turn.Note()
	if !strings.HasPrefix(live.Text, "Look:") || !strings.HasSuffix(live.Text, "Why?") || len(live.Text) > longestLive+50 || !utf8.ValidString(live.Text) ||
		whole.Text != turn.Text || whole.Key != live.Key {
		t.Errorf("got %.100q", live.Text)
	}
}

// A chat is heard by a hook, and written to a transcript by another clock.
type chat struct {
	*testing.T
	engine     *cortext.Engine
	cwd, path  string
	transcript []byte
}

func newChat(t *testing.T) *chat {
	return &chat{T: t, engine: newEngine(t), cwd: t.TempDir(), path: filepath.Join(t.TempDir(), "s.jsonl")}
}

func (c *chat) hook(text string) cortext.Receipt {
	n, _ := Turn{Scope: project.Scope(c.cwd), Source: ClaudeCode, Session: "s", Speaker: User, Text: text}.Note()
	receipt, err := c.engine.Remember(c.Context(), n)
	must(c, err)
	return receipt
}

func (c *chat) log(text string) {
	line, err := json.Marshal(map[string]any{
		"type": "user", "sessionId": "s", "cwd": c.cwd, "timestamp": time.Now(), "message": map[string]string{"content": text},
	})
	must(c, err)
	c.transcript = fmt.Appendf(c.transcript, "%s\n", line)
	write(c, c.path, c.transcript)
}

func TestEachTurnIsStoredOnce(t *testing.T) {
	for seed := range uint64(8) {
		c, dice := newChat(t), rand.New(rand.NewPCG(seed, 0))
		hookOrNot := func(text string) {
			if dice.IntN(3) == 0 {
				c.hook(text)
			}
		}
		var want []string
		for range 12 {
			text := []string{"Use tabs.", "Use spaces.", "Run the tests."}[dice.IntN(3)]
			want = append(want, text)
			// The hook may fire twice, and an import may come before it, after it or in its place.
			c.log(text + "\n")
			if dice.IntN(2) == 0 {
				c.hook(text)
			} else {
				importPath(t, c.engine, c.path)
			}
			hookOrNot(text)
		}
		var got []string
		report := importPath(t, c.engine, c.path)
		for _, m := range stored(t, c.engine) {
			got = append(got, m.Text)
		}
		if want = slices.Compact(want); report.Added != 0 || !slices.Equal(got, want) {
			t.Errorf("seed %d: added %d, got %q, want %q", seed, report.Added, got, want)
		}
	}
}

func TestAForgottenTurnStaysForgotten(t *testing.T) {
	c := newChat(t)
	c.log("My salary is 90k.")
	_, err := c.engine.Forget(t.Context(), cortext.Filter{Scope: project.Scope(c.cwd)}, c.hook("My salary is 90k.").ID)
	must(t, err)
	if r := importPath(t, c.engine, c.path); r.Forgotten != 1 || !c.hook("My salary is 90k.").Forgotten || len(stored(t, c.engine)) > 0 {
		t.Errorf("got %+v", r)
	}
	c.cwd, c.transcript = filepath.Join(t.TempDir(), "deleted worktree"), nil
	if c.log("My salary is 90k."); importPath(t, c.engine, c.path).Added != 0 {
		t.Error("it came back in another scope")
	}
}

func TestADeletedWorktreeKeepsTheScopeThatItsHooksUsed(t *testing.T) {
	c := newChat(t)
	c.hook("Use tabs.")
	c.cwd = filepath.Join(t.TempDir(), "gone")
	c.log("Use tabs.")
	if r := importPath(t, c.engine, c.path); r.Added != 0 || r.Known != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestARenamedTranscriptBringsNothingBack(t *testing.T) {
	e, dir, talk := newEngine(t), t.TempDir(), []byte("Ann: I took my tablets.\nBen: My salary is 90k.\n")
	importPath(t, e, write(t, filepath.Join(dir, "monday.txt"), talk))
	_, err := e.Forget(t.Context(), cortext.Filter{}, 2)
	must(t, err)
	if r := importPath(t, e, write(t, filepath.Join(dir, "renamed.txt"), talk)); r.Added != 0 || r.Forgotten != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAHugeTurnKeepsItsEndsAndNoPartOfASecret(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(strings.Repeat("Qz9", 21)+"\n", 50) + "-----END PRIVATE KEY-----\n"
	log := strings.Repeat(key+strings.Repeat("a line of the log\n", 50), 500)
	turn := Turn{Source: ClaudeCode, Session: "s", Speaker: User, Text: "Why? <private>" + log + "quokka</private>" + log + "Use port 6543."}
	live, _ := turn.Note()
	turn.imported = true
	if imported, _ := turn.Note(); imported.Key != live.Key || imported.Text != live.Text {
		t.Error("a hook and an import differ")
	}
	if text := live.Text; !strings.HasPrefix(text, "Why?") || !strings.HasSuffix(text, "6543.") || strings.Contains(text, "Qz9") || strings.Contains(text, "quokka") {
		t.Errorf("got %.400q", text)
	}
}

func TestARuleForAnAgentHasItsKind(t *testing.T) {
	for source, want := range map[string]string{ClaudeCode: "rule", ChatGPT: ""} {
		if n, _ := (Turn{Source: source, Session: "s", Speaker: User, Text: "Never push to main."}).Note(); n.Kind != want {
			t.Errorf("%s: the kind is %q", source, n.Kind)
		}
	}
}

package hook

import (
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/cortext"
)

const (
	startEvent  = `{"hook_event_name": "SessionStart", "session_id": "s1", "source": "startup"}`
	promptEvent = `{"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "Deploy with DB_PASSWORD=summer2024 today."}`
)

func newHook(t *testing.T) Hook { return Hook{Store: filepath.Join(t.TempDir(), "memory.db")} }

func run(t *testing.T, h Hook, in io.Reader) string {
	t.Helper()
	var out strings.Builder
	h.Run(t.Context(), in, &out)
	return out.String()
}

func requireFailure(t *testing.T, h Hook, want string) {
	t.Helper()
	if failures := Failures(h.Store); len(failures) != 1 || !strings.Contains(failures[0].Message, want) {
		t.Fatalf("the log holds %v, want %q", failures, want)
	}
}

func TestALockedStoreLeavesTheNoteWaiting(t *testing.T) {
	h := newHook(t)
	engine, err := cortext.Open(t.Context(), h.Store, h.Options)
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	db, err := sql.Open("sqlite3", h.Store+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	tx, err := db.BeginTx(t.Context(), nil)
	if err = errors.Join(err, engine.Prepare(t.Context(), cortext.Text)); err != nil {
		t.Fatal(err)
	}

	if out := run(t, h, strings.NewReader(promptEvent)); out != "" {
		t.Errorf("printed %q", out)
	}
	requireFailure(t, h, "UserPromptSubmit: gave up after")
	if count, err := cortext.SpoolOf(h.Store).Len(); count != 1 || errors.Join(err, tx.Rollback()) != nil {
		t.Fatalf("%d notes wait, error %v", count, err)
	}
	_, err = engine.Drain(t.Context(), time.Time{})
	if stats, _ := engine.Stats(t.Context(), cortext.Filter{}); stats.Memories != 1 || err != nil {
		t.Errorf("%d memories, error %v", stats.Memories, err)
	}
}

func TestInputThatNeverEnds(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	if _, err := readEvent(io.MultiReader(strings.NewReader(startEvent), silent)); err != nil {
		t.Error(err)
	}
	h := newHook(t)
	run(t, h, io.MultiReader(strings.NewReader(promptEvent[:40]), silent))
	requireFailure(t, h, "while reading the event")

	if _, err := readEvent(strings.NewReader(strings.Repeat(" ", maxEventBytes) + startEvent)); err == nil || !strings.Contains(err.Error(), "longer than") {
		t.Errorf("error %v", err)
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) {
	panic("DB_PASSWORD=summer2024\n<private>quokka</private>")
}

func TestAPanicIsLoggedWithoutItsSecrets(t *testing.T) {
	h := newHook(t)
	run(t, h, panicking{})
	if log, _ := os.ReadFile(LogPath(h.Store)); !strings.HasSuffix(string(log), " hook: panic: DB_PASSWORD=[REDACTED]\n") {
		t.Errorf("the log holds %q", log)
	}
}

func TestTheLogIsBounded(t *testing.T) {
	store, long := newHook(t).Store, errors.New(strings.Repeat("x ", longestFailure))
	for range 4 * logBytes / longestFailure {
		logFailure(store, stop, long)
	}
	if n := len(Failures(store)); n < logBytes/longestFailure/2 || n > 2*logBytes/longestFailure {
		t.Errorf("%d failures are kept", n)
	}
}

func TestIdleConversationsAreSwept(t *testing.T) {
	store, long := newHook(t).Store, time.Now().Add(-conversationLife-time.Hour)
	idle, _ := loadConversation(store, "../idle")
	recent, _ := loadConversation(store, "recent")
	if err := errors.Join(idle.save(nil), recent.save([]int64{7}), os.Chtimes(idle.path, long, long)); err != nil {
		t.Fatal(err)
	}
	sweepConversations(store)
	_, found := loadConversation(store, "../idle")
	if recent, _ = loadConversation(store, "recent"); found || len(recent.Injected) != 1 {
		t.Errorf("the idle one is there: %t; the recent one is %+v", found, recent)
	}
}
